"""Unquoted text that has probably swallowed something else, and is refused until it is quoted."""

import re
from collections.abc import Sequence

from ...domain.core.refusals import Malformed
from .line import Line, Word
from .slots import Slot
from .terms import spaced

_AMOUNT = re.compile(r"[-+(]?[0-9]*d[0-9]+([-+*x×)].*)?|[x×][0-9]+|[0-9]+[x×]|[0-9]+\.[0-9]+")


def _doubt(word: Word, why: str, slot: Slot) -> Malformed:
    advice = f"If it is part of the {spaced(slot.name)}, put that in quotes."
    return Malformed(f'"{word.text[:80]}" {why}. {advice}')


def has_words(words: Sequence[Word]) -> bool:
    """Whether these are more than figures and dice."""
    return any(word.key.isalpha() and len(word.key) > 2 for word in words)


def check_label(words: Sequence[Word], slot: Slot) -> None:
    """A roll's label must not swallow a bonus for which the game has no field."""
    first = next((at for at, word in enumerate(words) if has_words([word])), len(words))
    for word in words[1 if slot.keyword == "to" else first + 1 :]:
        if word.is_signed:
            raise _doubt(word, "looks like a bonus, and this command takes none", slot)


def check_name(line: Line, words: Sequence[Word], slot: Slot, *, before_values: bool) -> None:
    """`before_values` is whether the command could have taken a number after this new name."""
    if slot.name == "name" and len(words) > 1 and words[0].figures.isdecimal():
        raise _doubt(words[0], "looks like a count, and each needs a line of its own", slot)
    for at, word in enumerate(words):
        if before_values and _AMOUNT.fullmatch(word.figures) and len(words) > 1:
            raise _doubt(word, "looks like an amount, and only a whole number can be given", slot)
        if at and before_values and word.text == "with" and words[-1].figures.isdecimal():
            raise _doubt(word, "seems to lead to values, and each needs its keyword", slot)
        if at and word.is_lower and word.key in ("from", "for") and at + 1 < len(words):
            following = words[at + 1]
            if following.is_lower or line.known.bearers(following.text):
                raise _doubt(word, "could begin a reason: write because", slot)
