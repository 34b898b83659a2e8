"""Turning the names in a command into ids."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect
from msgspec.structs import replace

from .fields import Shape, fields_of, shape_of
from .values import Kind

S = TypeVar("S", bound=msgspec.Struct)
Lookup = Callable[[Kind, str], str]
_Step = Callable[[Any, Lookup], Any]


def resolve(value: S, lookup: Lookup) -> S:
    """`value` with an id wherever it names a character, a member or a thing, at any depth."""
    ids = {
        name: step(given, lookup)
        for name, step in _steps(type(value))
        if (given := getattr(value, name))
    }
    return replace(value, **ids) if ids else value


@cache
def _steps(struct: type[msgspec.Struct]) -> list[tuple[str, _Step]]:
    return [(field.name, step) for field in fields_of(struct) if (step := _step(field.shape))]


def _step(shape: Shape) -> _Step | None:
    match shape.type, shape.names:
        case inspect.StrType(), kind if kind:
            return lambda name, lookup: lookup(kind, name)
        case inspect.StructType(cls=struct), _ if _steps(struct):
            return resolve
        case inspect.VarTupleType(item_type=item), _ if step := _step(shape_of(item)):
            return lambda items, lookup: tuple(step(each, lookup) for each in items)
        case _:
            return None
