"""Following a roll back to the entries that made it what it was."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from ..domain.core.entries import Record
from ..domain.core.events import Factor
from .sheet_values import Path


class Move(NamedTuple):
    """An entry that changed a factor's value."""

    entry: int
    before: Any
    after: Any


Recall = Callable[[int], Record]


def reader(factor: Factor) -> Callable[[Path], bool]:
    """A test of whether a factor may read the value at a path. With no `paths`, it may read any."""
    patterns = (re.escape(f"{path}.").replace(r"\*", ".*") for path in factor.paths)
    start = re.compile("|".join(patterns))
    return lambda path: bool(start.match(f"{'.'.join(path)}."))


def causes(factor: Factor, moves: Iterable[Move], roll: int, recall: Recall) -> Iterator[int]:
    """The entries behind a factor of entry `roll`. `moves` come newest first, and few are read."""
    if factor.lacks:
        return islice((n for n in _losses(moves) if _stood(recall(n), roll)), 1)
    return _gains(factor, moves, roll, recall)


def _stood(record: Record, roll: int) -> bool:
    return not (record.voided_by and record.voided_by < roll)


def _losses(moves: Iterable[Move]) -> Iterator[int]:
    for entry, before, after in moves:
        if isinstance(after, frozenset):
            if before and before - after:
                yield entry
        elif after:
            return
        elif before:
            yield entry


def _gains(factor: Factor, moves: Iterable[Move], roll: int, recall: Recall) -> Iterator[int]:
    """The entries that gave a factor. If a void gave it back, the one that first gave it too."""
    past_a_void = False
    for entry, _, left_any in moves:
        if not (left_any or past_a_void):
            return
        record = recall(entry)
        if not _stood(record, roll):
            if past_a_void or factor.stacks:
                continue
            return
        if not left_any:
            return
        yield entry
        if record.entry.is_void:
            past_a_void = True
        elif not factor.stacks:
            return
