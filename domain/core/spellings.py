"""Taking a choice in any case, and by any spelling that its field declares."""

from functools import cache
from typing import Any

from msgspec import inspect

from .fields import shape_of
from .names import loose_key

MOST_RESPELT = 100  # items of one list or object, so that a huge body cannot hold up the writer

_type_info = cache(inspect.type_info)


def respelt(value: Any, kind: Any) -> Any:
    """Plain data with each choice as its type has it. Anything else is left for validation."""
    return _respelt(value, _type_info(kind))


def _respelt(value: Any, declared: inspect.Type) -> Any:
    given = value.__class__
    if given in (str, int):
        return _choices(declared).get(_key(value), value)
    if given not in (list, dict) or len(value) > MOST_RESPELT:
        return value
    match shape_of(declared).type:
        case inspect.StructType(fields=fields) if given is dict:
            types = {field.encode_name: field.type for field in fields}
            return {k: _respelt(v, types[k]) if k in types else v for k, v in value.items()}
        case inspect.DictType(key_type=keys, value_type=values) if given is dict:
            pairs = {_respelt(k, keys): _respelt(v, values) for k, v in value.items()}
            return pairs if len(pairs) == len(value) else value  # else one key is given twice
        case inspect.CollectionType(item_type=items) if given is list:
            return [_respelt(item, items) for item in value]
        case _:
            return value


def _choices(declared: inspect.Type) -> dict[str, Any]:
    shape = shape_of(declared)
    options = shape.type.types if isinstance(shape.type, inspect.UnionType) else ()
    if any(isinstance(shape_of(option).type, inspect.StrType) for option in options):
        return {}
    found = {key: value for option in options for key, value in _choices(option).items()}
    values: Any = getattr(shape.type, "values", ())
    if isinstance(shape.type, inspect.EnumType):
        values = [member.value for member in shape.type.cls]
    found |= {_key(value): value for value in values if isinstance(value, str)}
    return found | {_key(spelling): value for spelling, value in shape.spellings.items()}


def _key(value: str | int) -> str:
    return loose_key(value[:80]) if isinstance(value, str) else str(value)
