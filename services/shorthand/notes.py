"""Session notes, typed as one line of shorthand for each command."""

import re
from collections.abc import Collection
from typing import NamedTuple

from ...domain.core.refusals import Malformed
from . import Grammar
from .known import Known
from .labels import Labels
from .line import Line

LONGEST_TITLE = 3  # lines

_BULLET = re.compile(r"^(?:[-*•–]|[0-9]{1,4}[.)])\s+")
_NOTHING = re.compile(r"#|//|```|[-=_*~,;\s]*$")  # a comment, a rule or an empty row
_HEADING = re.compile(r"(?:session|scene)\s*#?[0-9]+\b", re.IGNORECASE)


class Notes(NamedTuple):
    """`lines` are by their number in the file. `title` was above them, and is not played."""

    title: list[str]
    lines: dict[int, str]


def read_notes(text: str, grammar: Grammar, cast: Collection[str], first_entry: int) -> Notes:
    """`cast` are the names in play. The first line will make entry number `first_entry`."""
    notes, labels = Notes([], {}), Labels()

    def is_title(line: str) -> bool:
        about_someone = any(
            re.search(rf"\b{re.escape(name)}\b", line, re.IGNORECASE) for name in cast
        )
        return bool(_HEADING.match(line)) or not (about_someone or grammar.resembles(line))

    for number, raw in enumerate(text.split("\n"), 1):
        line = _BULLET.sub("", _cell(raw.strip()))
        if _NOTHING.match(line):
            continue
        line = _uncommented(line)
        if not notes.lines and len(notes.title) < LONGEST_TITLE and is_title(line):
            notes.title.append(line)
        else:
            notes.lines[number] = labels.take(line, first_entry + len(notes.lines))
    if not notes.lines:
        raise Malformed("No line of that file is a command. kiledger commands lists them.")
    return notes


def _uncommented(line: str) -> str:
    """A line up to a # that stands alone, outside quotes. Those of `#12` and `room # 3` stay."""
    words = [] if line.startswith("{") else Line(line, Known()).words
    for word in words:
        stands_alone = word.text == "#" and not word.quoted and line[word.start - 1].isspace()
        if stands_alone and not line[word.end :].strip(" .").isdecimal():
            return line[: word.start].rstrip()
    return line


def _cell(line: str) -> str:
    """A line without the quotes and empty cells that a spreadsheet would save it with."""
    line = line.rstrip(",; \t")
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', line)
    return quoted[1].replace('""', '"') if quoted else line
