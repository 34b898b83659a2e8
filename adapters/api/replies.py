"""Replies as the service's own structs, read leniently so that a later release can add to them."""

from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar, cast

from msgspec import inspect

from ...domain.core.commands import Command
from ...domain.core.events import Event, Message
from ...domain.core.fields import shape_of
from ...domain.core.state import Identity
from ...projections.sheets import Overview
from ...services.engine.codec import codec_of, is_playable
from .problems import Problem, problem

T = TypeVar("T")


class State(Overview):
    """A campaign at one moment. `table` is the game's own part, such as Seln Alora's foes."""

    table: Any


class _Unknown:
    __slots__ = ()
    fields: dict[str, Any]

    def type(self) -> str:
        return self.fields["type"]


class UnknownEvent(_Unknown, Event, tag="unknown"):  # pyright: ignore[reportIncompatibleMethodOverride]
    """An event of a type or a version that this release does not know, as it came."""

    fields: dict[str, Any]


class UnknownCommand(_Unknown, Command, tag="unknown"):  # pyright: ignore[reportIncompatibleMethodOverride]
    """A command that this release does not know, as it came. It can be sent on as it is."""

    fields: dict[str, Any]


class Reader:
    """Reads a reply. Unknown fields are dropped, and unknown values are passed through."""

    def __init__(self, system: str | None = None) -> None:
        self._codec = codec_of(system) if system and is_playable(system) else None

    def read(self, value: Any, kind: type[T]) -> T:
        try:
            if kind is State:
                table = self.read(value, self._codec.game.table_sheet) if self._codec else value
                value = value | {"table": table}
            return self._read(value, _info(kind))
        except _MISFITS as error:
            detail = f"The reply is no {kind.__name__} ({error}): is that a kiledger server?"
            raise Problem(problem(502, "not_kiledger", detail)) from None

    def _read(self, value: Any, type: inspect.Type) -> Any:
        if value is None:
            return None
        match shape_of(type).type:
            case inspect.StructType() as struct:
                return self._struct(value, struct)
            case inspect.UnionType(types=options):
                fitting = (option for option in options if _fits(value, shape_of(option).type))
                return self._read(value, next(fitting, inspect.AnyType()))
            case inspect.ListType(item_type=item):
                return [self._read(each, item) for each in value]
            case inspect.VarTupleType(item_type=item):
                return tuple(self._read(each, item) for each in value)
            case inspect.TupleType(item_types=items):
                return tuple(map(self._read, value, items))
            case inspect.DictType(key_type=key, value_type=item):
                return {_key(k, key): self._read(each, item) for k, each in value.items()}
            case inspect.EnumType(cls=enum):
                return next((member for member in enum if member.value == value), value)
            case _:
                return value

    def _struct(self, value: Any, struct: inspect.StructType) -> Any:
        kind, codec = cast("Any", struct).cls, self._codec
        if kind is Event:
            return self._message(value, codec.events if codec else {}) or UnknownEvent(value)
        if kind is Command:
            known = codec.stored_commands if codec else {}
            return self._message(value, known) or UnknownCommand(value)
        return self._fill(value, _info(codec.game.sheet) if kind is Identity and codec else struct)

    def _message(self, value: Any, known: Mapping[str, type[Message]]) -> Message | None:
        try:
            struct = _info(known[value["type"]])
            versions = [f.default for f in struct.fields if f.name == "version"]
            return self._fill(value, struct) if versions in ([], [value.get("version")]) else None
        except _MISFITS:
            return None

    def _fill(self, value: Any, struct: Any) -> Any:
        given = (field for field in struct.fields if field.encode_name in value)
        types = ((f, _info(Command) if shape_of(f.type).nested else f.type) for f in given)
        return struct.cls(**{f.name: self._read(value[f.encode_name], type) for f, type in types})


_MISFITS = (AttributeError, KeyError, TypeError, ValueError)


@cache
def _info(kind: Any) -> Any:
    return inspect.type_info(kind)


def _fits(value: Any, type: inspect.Type) -> bool:
    """Whether this is the option of a union to read a JSON object or array as."""
    if isinstance(type, inspect.StructType):
        return isinstance(value, dict) and cast("Any", value).get(type.tag_field) == type.tag
    if isinstance(type, inspect.DictType):
        return isinstance(value, dict)
    return isinstance(value, list) and isinstance(type, inspect.CollectionType | inspect.TupleType)


def _key(key: str, type: inspect.Type) -> str | int:
    """JSON writes every key as text."""
    match shape_of(type).type:
        case inspect.IntType() | inspect.LiteralType(values=(int(), *_)):
            return int(key)
        case _:
            return key
