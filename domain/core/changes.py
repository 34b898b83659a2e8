"""The difference between two states, as values before and after."""

from collections.abc import Iterable, Iterator
from typing import Any, cast

import msgspec
from msgspec import UNSET

from .values import Value, plain


class Change(Value):
    """One value in the JSON of a state. An absent side means that the key is not there."""

    path: tuple[str, ...]
    before: Any = UNSET
    after: Any = UNSET


def diff(before: Any, after: Any, path: tuple[str, ...] = ()) -> Iterator[Change]:
    if isinstance(before, dict) and isinstance(after, dict):
        old, new = cast("dict[str, Any]", before), cast("dict[str, Any]", after)
        for key in old | new:
            yield from diff(old.get(key, UNSET), new.get(key, UNSET), (*path, key))
    elif before != after:
        yield Change(path, before, after)


def value_at(document: Any, path: tuple[str, ...]) -> Any:
    """`UNSET` for a path that leads nowhere."""
    for key in path:
        is_object = isinstance(document, dict)
        document = cast("dict[str, Any]", document).get(key, UNSET) if is_object else UNSET
    return document


def patch(document: Any, changes: Iterable[Change]) -> Any:
    """Apply changes to plain JSON, in place. Raises `KeyError` for a path that leads nowhere."""
    root = {"": document}
    for change in changes:
        *parents, last = ("", *change.path)
        holder: Any = root
        for key in parents:
            holder = holder[key]
        if change.after is UNSET:
            holder.pop(last, None)
        else:
            holder[last] = change.after
    return root.get("", UNSET)


def merged(ours: Any, base: Any, theirs: Any) -> Any:
    """A struct: `ours`, with each value that differs between `base` and `theirs` as in `theirs`."""
    if base in (ours, theirs) or None in (ours, base, theirs):
        return ours if base == theirs else theirs
    document = _merged(plain(ours), plain(base), plain(theirs))
    return msgspec.convert(document, theirs.__class__, str_keys=True)


def _merged(ours: Any, base: Any, theirs: Any) -> Any:
    if base == theirs:
        return ours
    sides: tuple[Any, ...] = ours, base, theirs
    if rows := _by_name(theirs):
        own, old = _by_name(ours), _by_name(base)
        return [_merged(own.get(name, row), old.get(name), row) for name, row in rows.items()]
    if not all(isinstance(side, dict) for side in sides):
        return theirs
    values = {key: _merged(*(side.get(key, UNSET) for side in sides)) for key in ours | theirs}
    return {key: value for key, value in values.items() if value is not UNSET}


def _by_name(value: Any) -> dict[str, Any]:
    """A list of things with different names, such as a Chain's links. Empty for anything else."""
    rows = cast("list[Any]", value) if isinstance(value, list) else []
    named = {value_at(row, ("name",)): row for row in rows}
    return named if len(named) == len(rows) and UNSET not in named else {}
