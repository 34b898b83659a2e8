"""Reading what a caller sent, and saying in plain words what is wrong with it."""

import re
from typing import Any, TypeVar, cast

import msgspec
from msgspec import inspect

from ...domain.core.fields import Shape, shape_of
from ...domain.core.refusals import Malformed, suggest
from ...domain.core.validation_messages import demand

T = TypeVar("T")

DEEPEST = 16


def parse_json(data: bytes) -> Any:
    try:
        value = msgspec.json.decode(data.removeprefix(b"\xef\xbb\xbf"))
    except RecursionError:
        raise Malformed(f"The JSON nests more than {DEEPEST} deep.") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        cause = str(error).removeprefix("JSON is malformed: ") if data.strip() else "it is empty"
        raise Malformed(f"The body is not JSON: {cause}.") from None
    if data.count(b"{") + data.count(b"[") > DEEPEST and _deeper(value, DEEPEST):
        raise Malformed(f"The JSON nests more than {DEEPEST} deep.")
    return value


def _deeper(value: Any, room: int) -> bool:
    if type(value) not in (dict, list):
        return False
    items: Any = cast("Any", value).values() if type(value) is dict else value
    return room == 0 or any(_deeper(item, room - 1) for item in items)


def read(value: Any, kind: type[T], *, strict: bool = True) -> T:
    """Plain data as a typed value. Without `strict`, text may stand for numbers, as in a URL."""
    try:
        return msgspec.convert(value, kind, strict=strict)
    except msgspec.ValidationError as error:
        raise Malformed(_explain(str(error), kind)) from None


def _explain(message: str, kind: Any) -> str:
    what, _, where = message.partition(" - at ") if message.endswith("`") else (message, "", "")
    path = where.rpartition("$")[2].rstrip("`")
    place = path.lstrip(".").replace("[...]", "") or "The body"
    shape = _shape_at(kind, path, key="`key`" in where)
    type = shape.type
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", what, re.S):
        known = [f.name for f in type.fields] if isinstance(type, inspect.StructType) else []
        within = f" in {place}" if path else ""
        return f"There is no field {unknown[1][:80]}{within}.{suggest(unknown[1], known)}"
    if missing := re.fullmatch(r"Object missing required field `(.*)`", what):
        return f"{f'{place}.' if path else ''}{missing[1]} is missing."
    if (bad := re.fullmatch(r"Invalid enum value '?(.*?)'?", what, re.S)) and (
        known := _values(type)
    ):
        return f"{place} cannot be {bad[1][:80]}: it is one of {', '.join(known)}."
    if "matching regex" in what and "'^[^" not in what:  # a form, not a ban on some characters
        return f"{place} is written as {shape.description}."
    return f"{place} {demand(what)}."


def _shape_at(kind: Any, path: str, *, key: bool) -> Shape:
    shape = shape_of(inspect.type_info(kind))
    for step in re.findall(r"\.(\w+)|\[", path):
        match shape.type:
            case inspect.StructType(fields=fields) if found := [
                f for f in fields if f.name == step
            ]:
                shape = shape_of(found[0].type)
            case inspect.DictType(value_type=inner) | inspect.CollectionType(item_type=inner):
                shape = shape_of(inner)
            case _:
                break
    type = shape.type
    return shape_of(type.key_type) if key and isinstance(type, inspect.DictType) else shape


def _values(type: inspect.Type) -> list[str]:
    if isinstance(type, inspect.UnionType):
        return [value for option in type.types for value in _values(option)]
    return [str(value) for value in type.values] if isinstance(type, inspect.LiteralType) else []
