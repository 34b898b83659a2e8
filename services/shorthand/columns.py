"""A command as a row of a spreadsheet. The columns come from its declaration."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from ...domain.core.refusals import Malformed
from .known import Known
from .line import Line, fold
from .record import Record
from .several import Pairs
from .slots import Slot
from .terms import Choice, Flag, Number, Reference, Sides, Term, spaced
from .text import Phrase

_TICKS = {"x": "yes", "y": "yes", "1": "yes", "✓": "yes", "✔": "yes", "n": "no", "0": "no"}
_EMPTY = ("", "-", "–", "—")


@dataclass(frozen=True)
class Column:
    """A field or, with a `key`, one part of it."""

    slot: Slot
    term: Term
    key: str | None = None

    @property
    def title(self) -> str:
        return spaced(f"{self.slot.name} {self.key or ''}").strip()

    def headers(self) -> Iterator[str]:
        """`attributes fire`, `fire attribute` and the like."""
        for name in (self.slot.name, self.slot.keyword):
            for word in (name, name.removesuffix("s")):
                yield from (f"{word} {self.key}", f"{self.key} {word}") if self.key else (word,)


class Columns:
    def __init__(self, record: Record) -> None:
        self._record = record
        self.all = [column for slot in record.slots for column in _columns(slot)]
        self._by_key = {_key(header): c for c in self.all for header in c.headers()}
        for key in {column.key for column in self.all if column.key}:
            # A key alone means the one field that has it, or else the one that is needed.
            rivals = [column for column in self.all if column.key == key]
            rivals = [column for column in rivals if column.slot.is_main] or rivals
            if len(rivals) == 1:
                self._by_key.setdefault(_key(key), rivals[0])
        for column in self.all:  # and by the rulebook's word for a key, such as Insight
            keys = column.slot.term.key if isinstance(column.slot.term, Pairs) else None
            spelt = keys.spelt if isinstance(keys, Choice) else {}
            for spelling in (other for other, key in spelt.items() if key == column.key):
                self._by_key.setdefault(spelling, column)
        for header in ("character", "character name", "foe", "foe name"):
            self._by_key.setdefault(_key(header), self._by_key["name"])

    def find(self, header: str) -> Column | None:
        return self._by_key.get(_key(header))

    def nearest(self, header: str) -> str | None:
        # A column that a release has added must not make a slip of one that was passed over.
        keys = [key for key, column in self._by_key.items() if not column.slot.gives_way]
        found = get_close_matches(_key(header)[:80], keys, 1, 0.72)
        return self._by_key[found[0]].title if found else None

    def fields(self, cells: Iterable[tuple[Column, str]]) -> dict[str, Any]:
        """The command's fields, from one row. An empty cell leaves its field out."""
        filling = self._record.filling(Line("", Known()))
        for column, cell in cells:
            if cell.strip() in _EMPTY:
                continue
            line = Line(_tidy(cell, column.term), Known())
            value = _read(column, line)
            filling.count(column.slot, line.counts)
            if column.key:
                filling.values.setdefault(column.slot.name, {})[column.key] = value
            else:
                filling.values[column.slot.name] = value
        return self._record.finish(filling)


def _key(header: str) -> str:
    return re.sub(r"[()\[\]*/]", "", fold(header))


def _columns(slot: Slot) -> Iterator[Column]:
    term = slot.term
    yield Column(slot, term)
    if isinstance(term, Pairs) and isinstance(term.key, Choice):
        yield from (Column(slot, term.value, key) for key in term.key.values.values())
    elif isinstance(term, Record):
        yield from (Column(slot, part.term, part.name) for part in term.slots)


def _tidy(cell: str, term: Term) -> str:
    """Undo what spreadsheets do to numbers and ticks."""
    cell = " ".join(cell.split())
    if isinstance(term, Number | Sides):
        return re.sub(r"^'|[.,]00?$|\s|(?<![0-9])0(?=[0-9]$)", "", cell)
    return _TICKS.get(cell.lower(), cell) if isinstance(term, Flag) else cell


def _read(column: Column, line: Line) -> Any:
    term = column.term
    if isinstance(term, Phrase | Reference):
        return line.source if term.free else line.source.rstrip(".")
    if not term.fits(line):
        raise term.misfit(line, column.title)
    value = term.read(line)
    if not line.done:
        raise Malformed(
            f'{column.title.capitalize()} takes {term.wanted}, not "{line.source[:80]}".'
        )
    return value
