"""Dice in a line: their notation, the faces thrown, and the label that may trail a roll."""

import re
from itertools import takewhile
from typing import Any

from ...domain.common.other_notations import left_out
from ...domain.core.refusals import Malformed
from .english import SECRECY
from .known import Known
from .line import Line, Word
from .terms import Number, Reference, Term, quoted
from .text import Advice, Phrase

_OPERATOR = r"[-+−–*×/^<>=]"
_PIECES = re.compile(r"(?:k[hl]?|d[hl]|[cdtx()%])+", re.IGNORECASE)  # as in `2 d 6 kh`
_LABEL_KEYWORDS = ("to", "label")
_SECRECY = re.compile(r"(?<!the )(?<!\ba )\b(?:secret|hidden|private|gm only)\W*$", re.IGNORECASE)
_FACES = re.compile(r"\b(?:dice|rolled) [0-9]", re.IGNORECASE)
_DICE = re.compile(r"(?:[a-z]+\()?[\W\dx]*d ?(?:[0-9%(]|f\b)", re.IGNORECASE)


def opens_with_dice(line: Line) -> bool:
    """Whether dice notation comes next, past any name or `secret`."""
    with line.peeking():
        for _ in range(3):
            if name := line.mention("character"):
                line.at += name.length
            elif line.word.is_comma or line.word.key in SECRECY:
                line.take()
        return bool(_DICE.match(line.source, line.word.start))


class Face(Number):
    """A percentile die shows `07` and `00`."""

    def fits(self, line: Line) -> bool:
        return super().fits(line) or bool(re.fullmatch("0[0-9]", line.word.figures))


class Notation(Term):
    """Dice notation, with any `# comment` from the end of the line. The command parses it."""

    free = True
    wanted = "dice, such as 2d6+1"

    def read(self, line: Line) -> str:
        comment = _take_comment(line)
        first = line.take()
        if first.quoted:
            return f"{first.text} {comment}".strip()
        while self._goes_on(line):
            line.count_part()
            line.take()
        # A lone ! is no word, but it makes dice explode.
        after = line.source[line.ahead(-1).end : line.word.start]
        notation = line.source[first.start : line.ahead(-1).end].rstrip(".") + "!" * ("!" in after)
        return f"{notation} {comment}".strip()

    def _goes_on(self, line: Line) -> bool:
        word, last = line.word, line.ahead(-1)
        if not word.is_bare or Reference("character", "character").whole(line):
            return False
        return bool(
            _PIECES.fullmatch(word.text)
            or re.match(rf"{_OPERATOR}|\(*[a-zA-Z]{{0,2}}[0-9]", word.text)
            or re.search(rf"(?:{_OPERATOR}|\()$", last.text)
        )

    def write(self, value: Any, known: Known) -> str:
        return value if re.fullmatch(r"[-+()%\w]+", value) else quoted(value)


def _take_comment(line: Line) -> str:
    """Cut a comment off the line. After `to`, a # is part of the label."""

    def is_no_label(word: Word) -> bool:
        return word.quoted or word.key not in _LABEL_KEYWORDS

    for at, word in enumerate(takewhile(is_no_label, line.words[line.at + 1 :]), line.at + 1):
        if word.is_bare and word.text.startswith("#"):
            comment = line.source[word.start :]
            if found := _SECRECY.search(comment) or _FACES.search(comment):
                raise Malformed(f'"{found[0][:80]}" would only be a comment: put it before the #.')
            line.source, line.words = line.source[: word.start], line.words[:at]
            return comment
    return ""


class TrailingLabel(Phrase):
    """With no keyword before it, it must not swallow what was meant to change the roll."""

    def is_introduced(self, line: Line) -> bool:
        """As in `for initiative`. `for Mei` may mean that the roll is hers."""
        if line.word.key != "for":
            return False
        with line.peeking(1):
            return line.word.is_lower and not line.mention("character")

    def read(self, line: Line) -> str:
        before = line.ahead(-1)
        announced = line.word.quoted or (before.is_bare and before.key in _LABEL_KEYWORDS)
        text = super().read(line)
        if announced:
            return text
        text = text[1:-1].strip() if text[0] + text[-1] in ("[]", "()") else text
        why = left_out(text[:80].lower().rstrip("!"))
        if why or re.search(rf"\d|^{_OPERATOR}", text) or _SECRECY.search(text):
            why = why or "Numbers go in the dice, and keywords before the label."
            raise Advice(
                f'"{text[:80]}" is not clear here. {why} If it is a label, put it in quotes.'
            )
        return text
