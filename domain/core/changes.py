"""The difference between two states, as values before and after."""

from collections.abc import Iterable, Iterator
from typing import Any, cast

from msgspec import UNSET

from .values import Value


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
