"""How long something lasts, as people say it: `for two rounds`, `till the scene ends`."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from .english import NUMBERS, TAKES_A_TURN
from .line import LONGEST_PHRASE, Line, Word, fold
from .slots import Slot
from .terms import Choice
from .text import Advice

_PLAY = "round|turn|scene|fight|combat|encounter|battle|session|roll|attack|challenge|check|action"
_CLOCK = "sec|second|min|minute|hour|day|night|week|month|season|year|while"
_FOR, _UNTIL = "(?:for|lasting|lasts)", "(?:until|till|til)"
_COUNT = rf"(?:[0-9]{{1,11}}|{'|'.join(NUMBERS)})"
_SOME = (
    rf"{_COUNT}|[0-9]*[-d.][0-9]\S*|an?|the|this|his|her|their|my|next|rest|remainder|duration|of"
    "|whole|entire|full|current|few|couple|several|half|another|more|just|only|about|up|to|or"
)
_NOT_HOW_LONG = {"in", "after", "every", "within", "least", "to", "or", "about", "than"}
# `for two rounds` and `2 rounds`, but not `3 rounds 2`, where rounds is a keyword.
_COUNTED = re.compile(rf"(?:{_FOR} (an?|{_COUNT})|({_COUNT})) (\w+)\b(?(2)(?! [0-9]+\b))")
# `this round`, `for the rest of the scene`, `until the round ends`.
_TO_THE_END = re.compile(
    rf"(?:(?:{_FOR} )?(?:the )?rest of (?:the |this )?|{_FOR} the |(?:{_FOR} )?this "
    rf"|{_UNTIL} (?:the )?(?:end of (?:the |this )?|next ))(\w+)\b"
    rf"|{_UNTIL} (?:the |this )?(\w+) (?:ends?|is over)\b"
)
# `until dawn` is left out: only the story can say when that is, so it may be part of a name.
_ANY = re.compile(
    rf"(?:{_UNTIL} (?:\S+ ){{0,6}}?(?:{_PLAY})|{_FOR} (?:(?:{_SOME}) )+(?:{_PLAY}|{_CLOCK})"
    rf"|(?:this|rest of(?: the| this)?) (?:{_PLAY})|next (?:round|turn)|(?:all|whole) (?:{_PLAY})"
    rf"|{_FOR} (?:\S+ ){{1,2}}(?:round|rd|rnd|turn|use)|for (?:now|today|the duration|as long as)"
    rf"|[0-9][-0-9.]* (?:round|turn|scene|{_CLOCK})(?!s? [0-9]+\b))s?\b"
)
# `a round`, `one turn`, `a few days`, `2r`: with no `for`, only the end of a name shows what it is.
_CLOSING = re.compile(
    rf"(?<= )(?:(?:an? )?(?:an?|another|few|couple(?: of)?|several|{_COUNT})(?: more| full| whole)?"
    r" (?:round|rd|rnd|turn|scene|minute|hour|day|week)s?|[0-9]+(?:r|rds?|rnds?|rounds?))$"
)


def exact(line: Line, slots: Sequence[Slot]) -> tuple[Slot, int, Any] | None:
    """The field that can hold the duration which comes next, its length in words, and its value."""
    slots = [slot for slot in slots if slot.is_a_unit or slot.is_duration]
    text = _next_words(line) if slots else ""
    counted, to_the_end = _COUNTED.match(text), _TO_THE_END.match(text)
    if counted and counted[2] and line.ahead(-1).key in _NOT_HOW_LONG:
        return None
    ending = to_the_end and (to_the_end[1] or to_the_end[2])
    for slot in slots:
        if isinstance(slot.term, Choice):
            values = slot.term.spelt | slot.term.values
            if to_the_end and (value := values.get(fold(f"end of {ending}"))):
                return slot, _length(to_the_end), value
            with line.peeking(1):
                if re.match(f"{_UNTIL} ", text) and (found := line.phrase(values)):
                    return slot, found[1] + 1, found[0]
        elif counted and slot.keyword in (counted[3], f"{counted[3]}s"):
            count = counted[1] or counted[2]
            return (
                slot,
                _length(counted),
                int(count) if count.isdecimal() else NUMBERS.get(count, 1),
            )
        elif to_the_end and slot.keyword == f"{ending}s":
            return slot, _length(to_the_end), 1
    return None


def comes_next(line: Line) -> str:
    """The next words if they give a duration, whether or not any field could hold it."""
    found = _ANY.match(_next_words(line))
    return line.between(line.at, line.at + _length(found) - 1) if found else ""


def closing(words: Sequence[Word]) -> str:
    """The last words of a name if they give a duration: `stunned a round`, not `lose a turn`."""
    text = " ".join(word.text.strip("().") for word in words[-LONGEST_PHRASE:])
    found = _CLOSING.search(text)
    before = text[: found.start()].rstrip().rpartition(" ")[2].lower() if found else ""
    return found[0] if found and not TAKES_A_TURN.fullmatch(before) else ""


def refusal(said: str, slots: Sequence[Slot]) -> Advice:
    """For a duration that these fields cannot hold. It lists those that they can."""
    ways = [f"for 2 {slot.keyword}" for slot in slots if slot.is_duration and slot.is_number]
    choices = (s.term for s in slots if s.is_duration and isinstance(s.term, Choice))
    ways += [f"until {way}".replace("_", " ") for term in choices for way in term.values.values()]
    return Advice(
        f'"{said[:80]}" is not a duration that can be recorded. Write one of: {", ".join(ways)}. '
        "If it is part of a name or a reason, put that in quotes."
    )


def _next_words(line: Line) -> str:
    """In lower case, or nothing where capitals make them part of a name: `Seize This Day`."""
    words = takewhile(lambda word: word.is_bare, line.words[line.at : line.at + LONGEST_PHRASE])
    # A key has no punctuation, and would turn 2-3 into 23.
    keys = (word.figures if re.search("[0-9]", word.key) else word.key for word in words)
    text = " ".join(key.strip("()[]") for key in keys)
    is_plain = line.word.is_lower or (line.word.key == "for" and not line.in_text)
    return text if is_plain or re.match(rf"{_UNTIL} |(for )?[0-9]", text) else ""


def _length(found: re.Match[str]) -> int:
    return found[0].count(" ") + 1
