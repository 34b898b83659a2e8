"""Reading the fields that a command declares, with their hints for shorthand and forms."""

from functools import cache
from typing import Any, cast

import msgspec
from msgspec import inspect

from .values import Kind, Reading, Value


class Shape(Value):
    """A type with its annotations gathered up and its `| None` set aside."""

    type: inspect.Type
    description: str = ""
    word: str | None = None
    reserved: bool = False
    names: Kind | None = None
    counted_by: str | None = None
    nested: bool = False
    spellings: dict[str, Any] = {}
    after: tuple[str, ...] = ()
    typed_as: str | None = None
    read: tuple[Reading, ...] = ()


class Field(Value):
    name: str
    shape: Shape
    required: bool
    default: Any


def shape_of(type: inspect.Type) -> Shape:
    hints: dict[str, Any] = {}
    while isinstance(type, inspect.Metadata | inspect.UnionType):
        if isinstance(type, inspect.Metadata):
            hints = {**(cast("Any", type).extra_json_schema or {}), **hints}
            type = type.type
            continue
        options = [t for t in type.types if not isinstance(t, inspect.NoneType)]
        if len(options) > 1:
            type = inspect.UnionType(tuple(options))
            break
        type = options[0]
    return Shape(
        type,
        hints.get("description", ""),
        hints.get("x-word"),
        hints.get("x-reserved", False),
        hints.get("x-names"),
        hints.get("x-counted_by"),
        hints.get("x-nested", False),
        hints.get("x-spellings", {}),
        tuple(hints.get("x-after", ())),
        hints.get("x-typed-as"),
        tuple(hints.get("x-read", ())),
    )


@cache
def fields_of(struct: type[msgspec.Struct]) -> tuple[Field, ...]:
    info = inspect.type_info(struct)
    assert isinstance(info, inspect.StructType)
    return tuple(Field(f.name, shape_of(f.type), f.required, _default(f)) for f in info.fields)


def _default(field: inspect.Field) -> Any:
    return field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
