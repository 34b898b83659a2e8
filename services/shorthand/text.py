"""Free text: a new name, a title, a reason. Without quotes, the hard part is where it ends."""

import re
from collections.abc import Iterable
from typing import Any

from ...domain.core.refusals import Malformed
from .english import BINDING
from .known import Known
from .line import DOUBLE_QUOTES, Line, Pull
from .terms import Number, Term, quoted

_A_SLIP = 0.82  # how like a keyword a word must be, to be taken for a slip


class Advice(Malformed):
    """A refusal that says what to write, so that the command's example would only distract."""


def in_doubt(line: Line, why: str) -> Malformed:
    return Malformed(f"{why} If it is part of the text, put that in quotes.")


def _bound(line: Line) -> bool:
    last = line.ahead(-1)
    return last.key in BINDING or last.text == "a"


def check_spelling(line: Line, keywords: Iterable[str]) -> None:
    """Refuse a misspelt keyword that text would otherwise swallow."""
    near = line.nearest(keywords, _A_SLIP)
    if near and len(line.word.key) > 3:
        raise in_doubt(line, f"{line.shown} is not clear here. Did you mean {near}?")


class Phrase(Term):
    """A few words, which run up to a comma or to whatever begins another field."""

    free = True
    wanted = "a name or a few words"

    def read(self, line: Line) -> str:
        if line.word.quoted:
            return line.take().text
        if line.word.text[0] in DOUBLE_QUOTES:
            raise Malformed(f"The quotes that open at {line.word.text[:80]} are not closed.")
        first = line.at
        line.take()
        while self._goes_on(line):
            line.count_part()
            line.take()
        end = line.word.start if line.done else line.ahead(-1).end
        text = line.source[line.words[first].start : end].strip()
        return re.sub(r"(?<!\.)\.$", "", text).strip() if line.done else text

    def _goes_on(self, line: Line) -> bool:
        if line.done or line.word.quoted:
            return False
        if line.is_in_a_number():
            return True
        if line.word.is_comma:
            return not (line.lists or line.keywords())
        if _bound(line):
            return True
        pull = line.pull()
        if pull is Pull.DOUBTFUL:
            raise in_doubt(line, f"{line.shown} could begin another field: move it earlier.")
        if pull is Pull.NONE:
            check_spelling(line, line.keywords())
            self._check_stray_field(line)
        return pull is Pull.NONE

    def _check_stray_field(self, line: Line) -> None:
        """`level 3`, in a command that has no level."""
        if not (line.word.text.isalpha() and line.word.text.islower() and line.keywords()):
            return
        with line.peeking(1):
            stray = Number().fits(line) and line.pull() is Pull.NONE
        if stray:
            raise in_doubt(line, f"There is no field {line.shown} here.")

    def write(self, value: Any, known: Known) -> str:
        return value if re.fullmatch(r"[^\W\d_]+", value) else quoted(value)


class Prose(Phrase):
    """Long text, which runs to the end of the line."""

    wanted = "some text"

    def read_to_end(self, line: Line) -> str:
        start = line.ahead(-1).end if line.at else 0
        if line.word.quoted:
            text = line.take().text
            if line.done or line.word.is_comma or line.pull():
                return text
            line.at -= 1
        line.take()
        while not line.done:
            if not _bound(line) and line.pull() is Pull.CLEAR:
                raise in_doubt(line, f"{line.shown} could begin another field: move it earlier.")
            line.take()
        return re.sub(r"^\s*(?:[-–—:=,;]\s)?", "", line.source[start:].lstrip(":=")).strip()


class Nested(Term):
    """Another command's line. It runs to the end, or to a closing `dependents keep`."""

    free = True
    wanted = "the line that was meant"

    def read(self, line: Line) -> str:
        first, end = line.at, len(line.words)
        keyword, choice = (word.key * word.is_bare for word in line.words[-2:])
        closes = keyword == "dependents" and choice in ("keep", "void") and end - first > 2
        line.at = end - 2 * closes
        if line.at == first + 1 and line.words[first].quoted:
            return line.words[first].text
        return line.source[line.words[first].start : line.word.start].strip()
