"""What turns one JSON document into another, as RFC 6902 has it."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any, Literal, NotRequired, TypedDict


class Operation(TypedDict):
    """One step of a JSON Patch."""

    op: Literal["add", "remove", "replace"]
    path: str
    value: NotRequired[Any]


def patch(before: Any, after: Any, path: str = "") -> Iterator[Operation]:
    kinds = {before.__class__, after.__class__}
    if kinds == {dict}:
        yield from _of_objects(before, after, path)
    elif kinds == {list}:
        yield from _of_arrays(before, after, path)
    elif not _same(before, after):
        yield {"op": "replace", "path": path, "value": after}


def _same(before: Any, after: Any) -> bool:
    return before is after or (type(before) is type(after) and before == after)


def _of_objects(before: dict[str, Any], after: dict[str, Any], path: str) -> Iterator[Operation]:
    for key in before | after:
        at = f"{path}/{key.replace('~', '~0').replace('/', '~1')}"
        if key not in after:
            yield {"op": "remove", "path": at}
        elif key not in before:
            yield {"op": "add", "path": at, "value": after[key]}
        elif not _same(before[key], after[key]):
            yield from patch(before[key], after[key], at)


def _of_arrays(before: list[Any], after: list[Any], path: str) -> Iterator[Operation]:
    """The lists' common ending is skipped, so that removing a foe does not rewrite the rest."""
    from_the_end = zip(reversed(before), reversed(after), strict=False)
    shared = sum(1 for _ in takewhile(lambda pair: _same(*pair), from_the_end))
    old, new = before[: len(before) - shared], after[: len(after) - shared]
    for index, pair in enumerate(zip(old, new, strict=False)):
        if not _same(*pair):
            yield from patch(*pair, f"{path}/{index}")
    for index in range(len(old), len(new)):
        yield {"op": "add", "path": f"{path}/{index}", "value": new[index]}
    for _ in range(len(new), len(old)):
        yield {"op": "remove", "path": f"{path}/{len(new)}"}
