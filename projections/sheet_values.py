"""A sheet as a tree of values, each at a path, and the values that differ between two."""

from collections.abc import Iterator
from typing import Any, cast

from ..domain.core.changes import Change
from ..domain.core.values import plain

Path = tuple[str, ...]
_Json = dict[str, Any]


def tree(value: object) -> Any:
    """Its JSON, with each list of records made an object, so that every value in one has a path."""
    return _keyed(plain(value))


def _keyed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _keyed(item) for key, item in cast("_Json", value).items()}
    items: list[Any] = value
    if isinstance(value, list) and any(isinstance(item, dict) for item in items):
        return {_key(item, place): _keyed(item) for place, item in enumerate(items, 1)}
    return items


def _key(record: Any, place: int) -> str:
    """A record goes by its id or its name, if it starts with one; else by its place, from 1."""
    fields: _Json = record or {}
    field, value = next(iter(fields.items()), (None, None))
    return str(value if field in ("id", "name") else place)


def at(values: Any, path: Path) -> Any:
    """The value at a path, or None if there is none."""
    for key in path:
        values = cast("_Json", values).get(key) if isinstance(values, dict) else None
    return values


def differences(before: Any, after: Any, path: Path = ()) -> Iterator[Change]:
    """Each value that differs. What is absent counts as None."""
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        old, new = cast("_Json", before), cast("_Json", after)
        for key in old | new:
            yield from differences(old.get(key), new.get(key), (*path, key))
    else:
        yield Change(path, before, after)


def leaves(values: Any, path: Path = ()) -> Iterator[Path]:
    """The path of each value that has none under it."""
    if values and isinstance(values, dict):
        for key, value in cast("_Json", values).items():
            yield from leaves(value, (*path, key))
    else:
        yield path


def changed_paths(before: Any, after: Any) -> Iterator[Path]:
    """The paths that differ, with all those under a value that came or went."""
    for change in differences(before, after):
        yield from {*leaves(change.before, change.path), *leaves(change.after, change.path)}
