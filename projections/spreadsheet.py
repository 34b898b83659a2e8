"""The audit trail as CSV."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO

from ..domain.core.dice import shown
from .audit import AuditEntry

COLUMNS = (
    *("entry", "time", "session", "scene", "by", "via", "type", "characters", "text"),
    *("dice", "dice_from", "result", "outcome", "mended_by", "voided_by", "hash"),
    *("corrected_by", "settled_by"),
)

# Where semicolons or tabs part the cells, as in much of Europe, one can begin after either.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[=+\-@＝＋－＠])|^(?=[\t\r\n])")

Cell = str | int | None


def spreadsheet(entries: Iterable[AuditEntry]) -> Iterator[bytes]:
    yield _row(COLUMNS).encode("utf-8-sig")  # without the mark, Excel takes it for a code page
    for entry in entries:
        yield _row(_cells(entry)).encode()


def _cells(entry: AuditEntry) -> Sequence[Cell]:
    return (
        entry.number,
        entry.time,
        entry.session,
        entry.scene,
        entry.by,
        entry.via,
        entry.type,
        _several(entry.names.values()),
        entry.text,
        _several(shown(throw.pool, throw.dice) for throw in entry.throws),
        _several(dict.fromkeys(throw.dice_from for throw in entry.throws)),
        _several(roll.result for roll in entry.rolls),
        _several(roll.outcome for roll in entry.rolls),
        _several(entry.mended_by),
        entry.voided_by,
        entry.hash,
        _several(entry.corrected_by),
        entry.settled_by,
    )


def _several(values: Iterable[Cell]) -> Cell:
    """A lone number stays a number, to be summed and sorted."""
    known = [value for value in values if value is not None]
    return known[0] if len(known) == 1 else " / ".join(map(str, known))


def _row(cells: Sequence[Cell]) -> str:
    line = StringIO()
    csv.writer(line).writerow(_FORMULA.sub("'", c) if isinstance(c, str) else c for c in cells)
    return line.getvalue()
