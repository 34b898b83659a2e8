"""Dice and outcomes, observed against expected."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple, Self

from ..domain.core.dice import DiceFrom
from ..domain.core.entries import Record
from ..domain.core.events import Event
from ..domain.core.names import Names
from ..domain.core.odds import Odds
from ..domain.core.refusals import Refusal
from ..domain.core.values import Value
from ..domain.core.words import counted, listed
from . import fairness
from .fairness import Fairness
from .fold import Fold

_ORIGINS = {"server": "server", "table": "typed"}


class DieStatistics(Value):
    """One kind of die. `faces` counts the 1s, the 2s and so on; each is `expected` so often.

    `p_value` is how often a fair die strays at least as far, or null with too few throws.
    """

    sides: int
    dice_from: DiceFrom
    count: int
    faces: list[int]
    expected: float
    mean: float
    expected_mean: float
    p_value: float | None
    fairness: Fairness
    text: str


class OutcomeStatistics(Value):
    """`exactly` is `expected` as a fraction, such as `27/8`."""

    outcome: str
    observed: int
    expected: float
    exactly: str


class Sample(Value):
    """`rolls` counts those in `outcomes`; this view cannot tell the odds of `without_odds` more."""

    dice: list[DieStatistics]
    rolls: int
    without_odds: int
    outcomes: list[OutcomeStatistics]


class CharacterSample(Sample):
    """`character` is null for what was rolled by no character, such as a foe's attack."""

    character: str | None
    name: str


class Statistics(Sample):
    """Everyone's rolls together, and then each character's."""

    characters: list[CharacterSample]
    fairness: Fairness
    text: str


class _Die(NamedTuple):
    dice_from: DiceFrom
    sides: int


class _Counts:
    def __init__(self) -> None:
        self.faces: dict[_Die, list[int]] = {}
        self.observed = Counter[str]()
        self.expected = defaultdict[str, Fraction](Fraction)
        self.without_odds = 0

    def add_die(self, die: _Die, face: int) -> None:
        if die not in self.faces:
            self.faces[die] = [0] * die.sides
        self.faces[die][face - 1] += 1

    def add_roll(self, outcome: str, odds: Odds[str] | None) -> None:
        if odds is None:
            self.without_odds += 1
            return
        self.observed[outcome] += 1
        for possible, chance in odds.items():
            self.expected[possible] += chance


class Tally:
    """Counts entries as they come: everyone's rolls, or `only` one character's."""

    def __init__(self, outcomes: Sequence[str], only: str | None = None) -> None:
        self._outcomes, self._only = outcomes, only
        self._all = _Counts()
        self._each = defaultdict[str | None, _Counts](_Counts)
        self._names = Names()

    def add(self, record: Record) -> Self:
        """A voided roll's dice were thrown all the same, but it has no outcome."""
        self._names.update(record.entry.names)
        for throw in (throw for throw in record.entry.throws if not throw.of):
            for counts in self._counts(throw.character):
                for sides, face in zip(throw.pool, throw.dice, strict=True):
                    counts.add_die(_Die(throw.dice_from, sides), face)
        if record.voided_by:
            return self
        for verdict in record.verdicts():
            if verdict.outcome and (concerned := self._counts(verdict.character)):
                odds = _odds(record, verdict.character)
                for counts in concerned:
                    counts.add_roll(verdict.outcome, odds)
        return self

    def _counts(self, character: str | None) -> tuple[_Counts, ...]:
        return (self._all, self._each[character]) if self._only in (None, character) else ()

    def statistics(self, names: Mapping[str, str]) -> Statistics:
        """`names` are what the characters are called now."""
        self._names.update(names)
        every = (faces for c in (self._all, *self._each.values()) for faces in c.faces.values())
        judged = sum(fairness.p_value(faces) is not None for faces in every)
        characters = [
            CharacterSample(*self._sample(counts, judged), id, self._names[id] if id else "Others")
            for id, counts in self._each.items()
        ]
        characters.sort(key=lambda sample: (sample.character is None, sample.name))
        whole = self._sample(self._all, judged)
        return Statistics(*whole, characters, *_verdict(whole[0], characters))

    def _sample(
        self, counts: _Counts, judged: int
    ) -> tuple[list[DieStatistics], int, int, list[OutcomeStatistics]]:
        dice = [_die(die, faces, judged) for die, faces in sorted(counts.faces.items())]
        outcomes = [
            OutcomeStatistics(name, counts.observed[name], float(expected), str(expected))
            for name in dict.fromkeys((*self._outcomes, *counts.expected, *counts.observed))
            if (expected := counts.expected[name]) or counts.observed[name]
        ]
        return dice, counts.observed.total(), counts.without_odds, outcomes


def tally(outcomes: Sequence[str], only: str | None = None) -> Fold[Tally, Record]:
    return Fold(initial=Tally(outcomes, only), evolve=Tally.add)


def _odds(record: Record, character: str | None) -> Odds[str] | None:
    """The odds of a character's roll, from the latest event about it that gives any."""
    own = record.entry.events
    for event in reversed(list(record.events(Event))):
        verdict = event.verdict()
        if not verdict or verdict.character != character:
            continue
        if verdict.of == record.entry.number or (not verdict.of and event in own):
            with suppress(Refusal):  # a pool too wide to work out
                if odds := event.odds():
                    return odds
    return None


def _die(die: _Die, faces: list[int], judged: int) -> DieStatistics:
    count, p = sum(faces), fairness.p_value(faces)
    mean = sum(face * times for face, times in enumerate(faces, 1)) / count
    verdict = fairness.judge(p, judged)
    text = {
        "too_few": f"Too few to tell: {count} of the {fairness.needed(die.sides)} needed.",
        "fair": f"No sign of bias in {count} throws.",
        "suspect": f"More uneven in {count} throws than luck is likely to be.",
    }[verdict]
    expected = count / die.sides, mean, (die.sides + 1) / 2
    return DieStatistics(die.sides, die.dice_from, count, faces, *expected, p, verdict, text)


def _verdict(dice: list[DieStatistics], characters: list[CharacterSample]) -> tuple[Fairness, str]:
    def suspects(whose: str, dice: list[DieStatistics]) -> list[str]:
        odd = (die for die in dice if die.fairness == "suspect")
        return [f"{whose} {_ORIGINS[die.dice_from]} d{die.sides}" for die in odd]

    owned = [name for c in characters if c.character for name in suspects(f"{c.name}'s", c.dice)]
    others = [name for c in characters if not c.character for name in suspects("the", c.dice)]
    if odd := list(dict.fromkeys((*owned, *others, *suspects("the", dice)))):
        return "suspect", f"Luck hardly explains how unevenly {listed(odd)} fell."
    thrown = sum(die.count for die in dice)
    judged = sum(die.count for die in dice if die.fairness == "fair")
    if not thrown:
        return "too_few", "No dice have been thrown."
    if not judged:
        rule = f"a die needs {fairness.FEWEST_A_FACE} throws for each of its sides"
        return "too_few", f"Too few rolls to tell from {counted(thrown, 'die', 'dice')}: {rule}."
    text = f"The dice look fair: no sign of bias in {judged} throws."
    if thrown > judged:
        text += f" The other {thrown - judged} are too few of their kind to tell."
    return "fair", text
