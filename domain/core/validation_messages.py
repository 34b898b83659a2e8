"""Why msgspec refused a value, in a player's words.

msgspec gives its reason only as English prose, which may change between releases. So once it has
refused, the value is walked beside its type to find the first fault. Accepted values skip all this.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, repeat
from typing import Any, Literal, cast

import msgspec
from msgspec import inspect

from .fields import shape_of
from .refusals import suggest
from .values import Value

MOST_CHECKED = 5000  # values, so that a huge body cannot hold up the writer
LONGEST_QUOTE = 80

Path = tuple[str | int, ...]  # fields, keys and list positions, from the outside in

_SCALARS: dict[type[inspect.Type], type] = {
    inspect.NoneType: type(None),
    inspect.BoolType: bool,
    inspect.IntType: int,
    inspect.FloatType: float,
    inspect.StrType: str,
}
_NOUNS: dict[type, str] = {
    type(None): "null",
    bool: "true or false",
    int: "a whole number",
    float: "a decimal number",
    str: "text",
    list: "a list",
    dict: "an object",
}


class Fault(Value):
    """Where a value is wrong, and the rest of the sentence that says how."""

    path: Path
    problem: str

    def sentence(self) -> str:
        return f"{_place(self.path) or 'The body'} {self.problem}."


class UnknownField(Fault):
    """A field that the object at `path` does not have. `problem` is the field's name."""

    known: tuple[str, ...]

    def sentence(self) -> str:
        within = f" in {_place(self.path)}" if self.path else ""
        name = self.problem
        return f"There is no field {_quote(name)}{within}.{suggest(name, self.known)}"


def find_fault(value: Any, kind: Any, *, strict: bool = True, str_keys: bool = False) -> Fault:
    """The first fault in a value that `msgspec.convert` refused, given the same arguments."""
    checks = _Walk(strict, str_keys).check(value, _type_info(kind), ())
    found = next(filter(None, islice(checks, MOST_CHECKED)), None)
    return found or Fault((), "holds too many values, or one that is not allowed")


_type_info = cache(inspect.type_info)


@dataclass(frozen=True)
class _Walk:
    """Its methods yield for every value that they visit: a fault, or None if it is sound."""

    strict: bool
    str_keys: bool

    def check(self, value: Any, declared: inspect.Type, path: Path) -> Iterator[Fault | None]:
        options = list(_options(declared))
        # Where text may stand for a number, it still stays text if the type allows that.
        fitting = [option for option in options if _fits(value, option, strict=True)]
        fitting = fitting or [o for o in options if _fits(value, o, strict=self.strict)]
        if not fitting:
            yield Fault(path, _wrong_kind(value, options))
            return
        problem = _beyond_limits(value, fitting[0], declared)
        yield Fault(path, problem) if problem else None
        match fitting[0]:
            case inspect.StructType():
                yield from self._struct(value, cast("list[inspect.StructType]", fitting), path)
            case inspect.DictType(key_type=key_type, value_type=value_type):
                keys = _Walk(self.strict and not self.str_keys, self.str_keys)
                for key, item in value.items():
                    yield from keys.check(key, key_type, (*path, "a key"))
                    yield from self.check(item, value_type, (*path, _quote(key)))
            case inspect.CollectionType(item_type=item_type):
                yield from self._items(value, repeat(item_type), path)
            case inspect.TupleType(item_types=item_types):
                yield from self._items(value, iter(item_types), path)
            case _:
                pass

    def _items(
        self, items: Any, types: Iterator[inspect.Type], path: Path
    ) -> Iterator[Fault | None]:
        for index, (item, declared) in enumerate(zip(items, types, strict=False)):
            yield from self.check(item, declared, (*path, index))

    def _struct(
        self, value: Mapping[Any, Any], options: Sequence[inspect.StructType], path: Path
    ) -> Iterator[Fault | None]:
        """`options` are one struct, or several that a tag tells apart."""
        tag_field = options[0].tag_field
        if tag_field and tag_field in value:
            tags = inspect.LiteralType(cast("Any", tuple(option.tag for option in options)))
            yield from self.check(value[tag_field], tags, (*path, tag_field))
        elif tag_field and len(options) > 1:
            yield Fault((*path, tag_field), "is missing")
        struct = next((o for o in options if o.tag == value.get(tag_field)), options[0])
        fields = {field.encode_name: field for field in struct.fields}
        for name, item in value.items():
            if name in fields:
                yield from self.check(item, fields[name].type, (*path, name))
            elif struct.forbid_unknown_fields and name != tag_field:
                yield UnknownField(path, str(name), tuple(fields))
            else:
                yield None
        for name, field in fields.items():
            if field.required and name not in value:
                yield Fault((*path, name), "is missing")


def _options(declared: inspect.Type) -> Iterator[inspect.Type]:
    """The bare types that a declaration allows."""
    match declared:
        case inspect.Metadata(type=inner):
            yield from _options(inner)
        case inspect.UnionType(types=types):
            for inner in types:
                yield from _options(inner)
        case inspect.EnumType(cls=members):
            yield inspect.LiteralType(tuple(member.value for member in members))
        case _:
            yield declared


def _python_type(option: inspect.Type) -> Any:
    """What plain data of this type is, apart from its limits and contents."""
    match option:
        case inspect.StructType() | inspect.DictType():
            return dict
        case inspect.CollectionType() | inspect.TupleType():
            return list
        case inspect.LiteralType(values=values):
            return cast("Any", Literal)[values]
        case _:
            return _SCALARS.get(type(option), Any)


def _fits(value: Any, option: inspect.Type, *, strict: bool) -> bool:
    try:
        msgspec.convert(value, _python_type(option), strict=strict)
    except msgspec.ValidationError:
        return False
    return True


def _wrong_kind(value: Any, options: Sequence[inspect.Type]) -> str:
    choices = [v for o in options if isinstance(o, inspect.LiteralType) for v in o.values]
    kinds = dict.fromkeys(_python_type(o) for o in options if not isinstance(o, inspect.NoneType))
    wanted = [_NOUNS[kind] for kind in kinds if kind in _NOUNS]
    if choices:
        wanted.append(f"one of {', '.join(map(str, choices))}")
    allowed = " or ".join(wanted) or "null"
    if type(value) in map(type, choices):
        return f"cannot be {_quote(value)}: it is {allowed}"
    return f"must be {allowed}, not {_NOUNS.get(value.__class__, value.__class__.__name__)}"


def _beyond_limits(value: Any, option: inspect.Type, declared: inspect.Type) -> str | None:
    match option:
        case inspect.IntType() | inspect.FloatType():
            return _out_of_range(msgspec.convert(value, _python_type(option), strict=False), option)
        case inspect.StrType(min_length=least, max_length=most, pattern=pattern):
            wrong_length = _wrong_length(len(value), least, most, "characters")
            return wrong_length or _wrong_form(value, pattern, declared)
        case inspect.CollectionType() | inspect.DictType():
            return _wrong_length(len(value), option.min_length, option.max_length, "items")
        case inspect.TupleType(item_types=types) if len(value) != len(types):
            return f"must have {len(types)} items"
        case _:
            return None


def _out_of_range(number: float, limits: inspect.IntType | inspect.FloatType) -> str | None:
    if limits.ge is not None and not number >= limits.ge:
        return f"must be at least {limits.ge:,}"
    if limits.gt is not None and not number > limits.gt:
        return f"must be more than {limits.gt:,}"
    if limits.le is not None and not number <= limits.le:
        return f"must be at most {limits.le:,}"
    if limits.lt is not None and not number < limits.lt:
        return f"must be less than {limits.lt:,}"
    if limits.multiple_of and number % limits.multiple_of:
        return f"must be a multiple of {limits.multiple_of:,}"
    return None


def _wrong_length(length: int, least: int | None, most: int | None, units: str) -> str | None:
    if least and length < least:
        return "cannot be empty" if least == 1 else f"must have at least {least:,} {units}"
    if most is not None and length > most:
        return f"must have at most {most:,} {units}"
    return None


def _wrong_form(text: str, pattern: str | None, declared: inspect.Type) -> str | None:
    if pattern is None or re.search(pattern, text):
        return None
    if not text.isprintable():
        return "holds a character that cannot be shown, such as a control character"
    form = shape_of(declared).description
    return f"is written as {form}" if form else f"cannot be {_quote(text)}"


def _place(path: Path) -> str:
    """A path in words, from the inside out: "value in item 1 of bonuses"."""
    words = [f"item {s + 1} of" if isinstance(s, int) else f"{s} in" for s in reversed(path)]
    return " ".join(words).rpartition(" ")[0]


def _quote(value: object) -> str:
    """A caller's own value, short and safe to print."""
    text = str(value)[:LONGEST_QUOTE]
    return text if text.strip() and text.isprintable() else repr(text)
