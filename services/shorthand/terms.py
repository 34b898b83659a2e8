"""The values that are known on sight: numbers, dice, choices and names in play."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ...domain.core import names
from ...domain.core.dice import MOST_DICE
from ...domain.core.refusals import Malformed, Missing, Refusal
from ...domain.core.values import Kind
from .english import secretive
from .known import Known
from .line import Line, fold

WIDEST_USAGE = 20  # of choices that are spelt out
_MARKS = str.maketrans("", "", "#,")
TRUTH = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


def spaced(name: str) -> str:
    return name.replace("_", " ")


def quoted(text: str) -> str:
    return f"'{text}'" if '"' in text else f'"{text}"'


class Term:
    """One type of value: how it is recognised, read, written and described."""

    free = False  # any word at all would fit
    wanted = "a value"

    def fits(self, line: Line) -> bool:
        """Whether one begins at the next word."""
        return not (line.done or line.word.is_comma)

    def read(self, line: Line) -> Any:
        raise NotImplementedError

    def write(self, value: Any, known: Known) -> str:
        return str(value)

    def usage(self, name: str) -> str:
        return name.upper()

    def legend(self) -> str:
        """What help should add to its usage."""
        return ""

    def misfit(self, line: Line, what: str) -> Refusal:
        """Why the next word will not do."""
        instead = "" if line.done or line.word.is_comma else f", not {line.shown}"
        return line.puzzled(
            f"{what.capitalize()} takes {self.wanted}{instead}.", self.choices(line)
        )

    def choices(self, line: Line) -> Iterable[str]:
        return ()


class Number(Term):
    """`spellings` are other ways to give some values, such as `d10` for a tier."""

    def __init__(
        self, wanted: str = "a whole number", spellings: Mapping[str, int] | None = None
    ) -> None:
        self.wanted = wanted
        self._spelt = {fold(spelling): value for spelling, value in (spellings or {}).items()}

    def fits(self, line: Line) -> bool:
        # No leading zeros, or 1,000 would be two numbers.
        in_figures = re.fullmatch(r"[-+#]?(0|[1-9][0-9]{0,11})", line.word.figures)
        return bool(in_figures or (self._spelt and line.phrase(self._spelt)))

    def read(self, line: Line) -> int:
        first, number = line.at, self.read_listed(line)
        if not line.is_in_a_number():
            return number
        while line.is_in_a_number():
            line.take()
        return int("".join(word.figures for word in line.words[first : line.at]).translate(_MARKS))

    def read_listed(self, line: Line) -> int:
        """In a list of numbers, a comma always begins the next: `dice 10,100`."""
        if found := line.phrase(self._spelt):
            line.at += found[1]
            return found[0]
        return int(line.take().figures.lstrip("#"))

    def usage(self, name: str) -> str:
        return "N"


class Choice(Term):
    """One of a few words."""

    def __init__(self, values: Sequence[str], spellings: Mapping[str, str] | None = None) -> None:
        self.values = {fold(value): value for value in values}
        self.wanted = f"one of {', '.join(map(spaced, values))}"
        others = {other: value for value in values for other in secretive(spaced(value))}
        self.spelt = {
            fold(other): value for other, value in {**others, **(spellings or {})}.items()
        }
        self._all = self.spelt | self.values

    def _next(self, line: Line) -> tuple[str, int] | None:
        if line.word.quoted and line.word.key in self._all:
            return self._all[line.word.key], 1
        return line.phrase(self._all)

    def fits(self, line: Line) -> bool:
        return self._next(line) is not None

    def read(self, line: Line) -> Any:
        found = self._next(line)
        assert found
        line.at += found[1]
        return found[0]

    def write(self, value: Any, known: Known) -> str:
        return spaced(value)

    def usage(self, name: str) -> str:
        choices = "|".join(map(spaced, self.values.values()))
        return choices if len(choices) <= WIDEST_USAGE else name.upper()

    def legend(self) -> str:
        return self.wanted

    def choices(self, line: Line) -> Iterable[str]:
        return map(spaced, self.values.values())


class Flag(Choice):
    """As a field, its keyword says it all. Elsewhere it is yes or no."""

    def __init__(self) -> None:
        super().__init__([*TRUTH])
        self.wanted = "yes or no"

    def read(self, line: Line) -> bool:
        return TRUTH[super().read(line)]

    def write(self, value: Any, known: Known) -> str:
        return "yes" if value else "no"

    def usage(self, name: str) -> str:
        return "yes|no"

    def legend(self) -> str:
        return ""


class Sides(Term):
    """One of a few numbers, which can be written as a die: `8`, `d8` or `2d8`."""

    _DICE = r"([1-9][0-9]{0,2})?d([0-9]{1,4})|([0-9]{1,4})"

    def __init__(self, values: Sequence[int]) -> None:
        self.values = values
        self.wanted = f"one of {', '.join(map(str, values))}"

    def fits(self, line: Line) -> bool:
        return bool(re.fullmatch(rf"\+?(?:{self._DICE})(?:\+(?:{self._DICE}))*", line.word.figures))

    def read(self, line: Line) -> int:
        if "+" in line.word.figures.lstrip("+"):
            raise self.misfit(line, "that")
        ((count, sides),) = self._dice(line)
        line.counts |= {count} if count else set[int]()
        return sides

    def read_all(self, line: Line) -> list[int]:
        """In a list, `2d8+1d6` is three dice."""
        dice = [(count or 1, sides) for count, sides in self._dice(line)]
        if sum(count for count, _ in dice) > MOST_DICE:
            raise Refusal("too_many_dice", f"A roll has {MOST_DICE} dice at most.")
        return [sides for count, sides in dice for _ in range(count)]

    def _dice(self, line: Line) -> list[tuple[int, int]]:
        found = re.findall(self._DICE, line.take().figures)
        return [(int(count or 0), int(sides or alone)) for count, sides, alone in found]

    def usage(self, name: str) -> str:
        return "|".join(map(str, self.values))


class Reference(Term):
    """A character, member or thing that the sender knows of, by its name or part of it."""

    def __init__(self, kind: Kind, noun: str) -> None:
        self.kind: Kind = kind
        self.noun, self.wanted = (
            noun,
            f"the name of {'an' if noun[:1] in 'AEIOaeio' else 'a'} {noun}",
        )

    def whole(self, line: Line) -> int:
        """The length in words of the whole name or id that comes next, or 0."""
        found = line.mention(self.kind)
        return found.length if found and found.whole else 0

    def fits(self, line: Line) -> bool:
        found = line.mention(self.kind)
        return bool(found and (found.whole or not Number().fits(line)))

    def read(self, line: Line) -> str:
        found = line.mention(self.kind)
        assert found
        line.at += found.length
        line.guesses += not found.whole
        return line.known.find(self.kind, found.text, self.noun)

    def write(self, value: Any, known: Known) -> str:
        all = known.of(self.kind)
        name = all.get(value, value)
        if sum(fold(other) == fold(name) for other in all.values()) > 1:
            name = value
        return name if re.fullmatch(r"\w+", name) else quoted(name)

    def choices(self, line: Line) -> Iterable[str]:
        return line.known.of(self.kind).values()

    def misfit(self, line: Line, what: str) -> Refusal:
        if not super().fits(line):
            return super().misfit(line, what)
        for text in reversed(line.texts(line.at)):
            if self.kind != "member" and (bearers := line.known.bearers(text)):
                return names.unknown(text, line.known.of(self.kind), self.noun, bearers)
        why = line.puzzled(f"There is no {self.noun} called {line.shown}.", self.choices(line))
        return Missing(f"unknown_{self.noun.lower().replace(' ', '_')}", why.detail)


class Anything(Term):
    """One value of any type: a number, yes, no, none, a word, or JSON."""

    free = True

    def read(self, line: Line) -> Any:
        line.at += line.word.text == "to" and line.word.is_bare and bool(line.ahead(1).key)
        if line.word.quoted:
            return line.take().text
        if line.word.text[0] in "[{":
            return self._json(line)
        if Number().fits(line):
            return Number().read(line)
        word = line.take()
        return (TRUTH | {"none": None, "null": None}).get(word.key, word.text.rstrip("."))

    def _json(self, line: Line) -> Any:
        try:
            value, end = json.JSONDecoder().raw_decode(line.source, line.word.start)
        except (ValueError, RecursionError):
            raise Malformed("A value that opens with a bracket has to be JSON.") from None
        while not line.done and line.word.start < end:
            line.take()
        return value

    def write(self, value: Any, known: Known) -> str:
        return quoted(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
