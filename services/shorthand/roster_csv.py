"""A party or a bestiary kept in a spreadsheet, as the commands that create it."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

from msgspec.structs import asdict

from ...domain.core.commands import Command
from ...domain.core.names import key
from ...domain.core.refusals import Malformed, Refusal
from . import Grammar
from .columns import Column, Columns
from .line import fold

DELIMITERS = ",;\t|"
HEADER_WITHIN = 30  # rows

_TOTAL = re.compile(r"(?:(?:grand|party|sub) ?)?(?:totals?|sum|average|avg)\W*", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]


class Party(NamedTuple):
    """`commands` are by their line in the file. `remarks` are the columns that were not read."""

    commands: dict[int, Command]
    remarks: list[str]


def on_line(line: int, refusal: Refusal) -> Refusal:
    return Refusal(refusal.code, f"Line {line}: {refusal.detail}", line=line)


def read_party(text: str, grammar: Grammar, ignore: Collection[str] = ()) -> Party:
    """One `create_character` for each row. `ignore` names columns to pass over."""
    return _read(text, grammar, ignore, "create_character", "characters")


def read_bestiary(text: str, grammar: Grammar, ignore: Collection[str] = ()) -> Party:
    """One `prepare_foe` for each row. Two rows of one name are refused, or one would be lost."""
    if "prepare_foe" not in grammar.codec.commands:
        raise Refusal("no_bestiary", f"{grammar.codec.game.title} has no bestiary.")
    bestiary, lines = _read(text, grammar, ignore, "prepare_foe", "foes"), dict[str, int]()
    for line, command in bestiary.commands.items():
        name: str = asdict(command)["name"]
        if (first := lines.setdefault(key(name), line)) != line:
            raise on_line(line, Malformed(f"{name} is on line {first} already."))
    return bestiary


def _read(text: str, grammar: Grammar, ignore: Collection[str], type: str, nouns: str) -> Party:
    columns = grammar.columns(type)
    header, *rows = _table(text, columns)
    rows = [row for row in rows if row.cells != header.cells]  # two lists, pasted together
    if not rows:
        raise Malformed(f"There are no {nouns} under the header on line {header.line}.")
    _refuse_totals(rows)
    party = Party({}, _remarks(header, rows, columns))
    found = _columns(header, columns, [*ignore, *party.remarks])
    for row in rows:
        try:
            fields = {**columns.fields(_cells(row, header, found)), "type": type}
            party.commands[row.line] = grammar.codec.command(fields)
        except Refusal as refusal:
            raise on_line(row.line, refusal) from None
    return party


def _refuse_totals(rows: list[Row]) -> None:
    """A row that sums up those above it could pass for a character."""
    for row in rows[1:]:
        first = next(cell for cell in row.cells if cell)
        if _TOTAL.fullmatch(first):
            detail = (
                f'"{first[:80]}" looks like a row of totals: take it out. '
                "If it is a name, put it first."
            )
            raise on_line(row.line, Malformed(detail))


def _remarks(header: Row, rows: list[Row], columns: Columns) -> list[str]:
    """Unknown columns that hold only words. One of figures is too likely to be a value."""

    def is_remark(place: int, title: str) -> bool:
        cells = "\n".join(row.cells[place] for row in rows if place < len(row.cells))
        figures = re.search(r"^[-+d0-9., ]*[0-9]$", cells, re.IGNORECASE | re.MULTILINE)
        return not (columns.find(title) or figures or columns.nearest(title))

    return [title for place, title in enumerate(header.cells) if title and is_remark(place, title)]


def _table(text: str, columns: Columns) -> list[Row]:
    """The header and all below it, by the delimiter that makes the most sense of a header."""

    def sense(row: Row) -> int:
        known = [column.title for cell in row.cells if (column := columns.find(cell))]
        return len(known) if "name" in known else 0

    tops = [(d, row) for d in DELIMITERS for row in islice(_rows(text, d), HEADER_WITHIN)]
    delimiter, header = max(tops, key=lambda top: sense(top[1]), default=(",", Row(0, [])))
    if not sense(header):
        raise Malformed(f"No row is a header with a name column. {_offer(columns)}")
    return [row for row in _rows(text, delimiter, strict=True) if row.line >= header.line]


def _rows(text: str, delimiter: str, *, strict: bool = False) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if strict and reader.line_num > line and any(c.count(delimiter) > 1 for c in cells):
                raise csv.Error("a quote is not closed")
            row, line = Row(line, [cell.strip() for cell in cells]), reader.line_num + 1
            if any(row.cells) and not row.cells[0].startswith(("# ", "```")):
                yield row
    except csv.Error as error:
        if strict:
            raise on_line(line, Malformed(f"That is not CSV: {error}.")) from None


def _columns(header: Row, columns: Columns, ignore: Collection[str]) -> list[Column | None]:
    found: list[Column | None] = []
    passed_over = {"", "#", *map(fold, ignore)}
    for cell in header.cells:
        column = None if fold(cell) in passed_over else columns.find(cell)
        if column is None and fold(cell) not in passed_over:
            near = columns.nearest(cell)
            hint = f"Did you mean {near}?" if near else _offer(columns)
            detail = f'There is no column "{cell[:80]}". {hint} To pass over it, use --ignore.'
            raise on_line(header.line, Malformed(detail))
        if column and any(_overlap(column, other) for other in found if other):
            raise on_line(header.line, Malformed(f"Two columns give {column.title}."))
        found.append(column)
    return found


def _overlap(one: Column, other: Column) -> bool:
    return one.slot is other.slot and (one.key == other.key or None in (one.key, other.key))


def _cells(row: Row, header: Row, found: list[Column | None]) -> Iterator[tuple[Column, str]]:
    for place, (cell, title) in enumerate(zip_longest(row.cells, header.cells, fillvalue="")):
        if cell and not title and (place or not cell.isdecimal()):  # row numbers need no header
            raise Malformed(f'"{cell[:80]}" is in a column that has no header.')
        if column := title and found[place]:
            yield column, cell


def _offer(columns: Columns) -> str:
    whole = {column.slot for column in columns.all if column.key}
    titles = (column.title for column in columns.all if column.key or column.slot not in whole)
    return f"The columns are: {', '.join(titles)}."
