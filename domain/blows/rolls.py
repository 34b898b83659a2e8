"""The record of a Blow, whether a character strikes it or suffers it."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any, Self

from msgspec.structs import replace

from ..core.dice import DiceFrom, Faces, Pool, shown
from ..core.events import CharacterEvent, Factor, Open, Verdict
from ..core.names import Names
from ..core.odds import Odds, graded
from ..core.state import Campaign
from ..core.words import counted, listed
from .methods import (
    METHODS,
    TELLING_FACE,
    WEIGHTS,
    Blow,
    Method,
    Severity,
    blow_suffered,
    telling_dice,
)
from .outcomes import SUFFERINGS, Outcome, Suffering, suffering
from .state import Character

_COUNTERS = {
    "soft_counter": "fights back with a soft counter",
    "hard_counter": "retaliates with a hard counter",
}


class BlowEvent(CharacterEvent[Character], kw_only=True):
    """`vulnerable` and `opening` say that they added a die. With no dice, `dice_from` is null."""

    method: Method
    severity: Severity
    vulnerable: bool
    opening: bool = False
    pool: Pool
    dice: Faces
    dice_from: DiceFrom | None
    result: int

    def factors(self, before: Campaign[Any, Any]) -> Iterable[Factor]:
        def factor(field: str, held: str, lacked: str) -> Factor:
            read, lacks = attrgetter(field), not getattr(self, field)
            text, paths = lacked if lacks else held, (field,)
            return Factor(self.character, text, read, paths=paths, lacks=lacks, this_scene=lacks)

        yield factor("vulnerable", "Vulnerable", "no longer Vulnerable")
        yield factor("opening", "the opening", "the opening gone")

    def extra_dice(self) -> Iterator[str]:
        if self.opening:
            yield "1 for the opening"
        if self.vulnerable:
            yield "1 for being Vulnerable"

    def thrown(self) -> str:
        """`3d6 (2, 5, 6), with 1 for being Vulnerable: no 1`."""
        extra = listed(self.extra_dice())
        told = shown(self.pool, self.dice) + (f", with {extra}" if extra else "")
        face = TELLING_FACE.get(self.method)
        return f"{told}: {'a' if self.result else 'no'} {face}" if face else told


class BlowStruck(BlowEvent, tag="blow_struck", kw_only=True):
    """`damage` and `points` are the Resistance's before the Blow, and `causes` their entries.

    It is `secret` when the striker is hidden: the table then sees only what the Resistance suffers.
    """

    opposition: str
    resistance: str
    damage: int
    points: int
    doubles: bool
    kept: Faces
    outcome: Outcome
    causes: tuple[int, ...]
    secret: bool

    def evolve(self, character: Character) -> Character:
        return replace(character, spill=None)

    def for_table(self) -> Self | None:
        return None if self.secret else self

    def involves(self) -> Iterable[str]:
        return (self.opposition,)

    def concerns(self) -> Iterable[int]:
        return self.causes

    def verdict(self) -> Verdict:
        return Verdict(self.character, self.pool, self.result, self.outcome)

    def rejudged(self) -> Verdict:
        blow = self._blow()
        return Verdict(self.character, self.pool, blow.result(self.dice), blow.outcome(self.dice))

    def odds(self) -> Odds[str] | None:
        return self._blow().odds() if self.pool else None

    def _blow(self) -> Blow:
        terms = self.damage, self.points, self.opening, self.vulnerable, self.doubles
        return METHODS[self.method](WEIGHTS[self.severity], *terms)

    def extra_dice(self) -> Iterator[str]:
        yield from super().extra_dice()
        if self.damage:
            yield f"{self.damage} for damage"

    def narrate(self, names: Names) -> str:
        striker, opposition = names[self.character], names[self.opposition]
        told = f"{striker} strikes a {self.severity} Blow against {opposition}'s {self.resistance}"
        counter = f" {opposition} {_COUNTERS[self.outcome]}." if self.outcome in _COUNTERS else ""
        return f"{told}{self._arithmetic()}.{counter}"

    def _arithmetic(self) -> str:
        keeping = f", keeping {listed(self.kept)}" if len(self.kept) < len(self.dice) else ""
        match self.method:
            case "resist":
                return f". The GM rolls {self.thrown()}"
            case "active":
                return f", and rolls {self.thrown()}"
            case "established":
                return ""
            case "feelings" if self._blow().double_six(self.dice):
                return f", and rolls {self.thrown()}{keeping}: a double 6"
            case "feelings":
                against = f"{self.result} against {counted(self.points, 'point')}"
                return f", and rolls {self.thrown()}{keeping}: {against}"
            case "deodatus":
                return f", and rolls {self.thrown()}{keeping}: {self.result}"


class BlowSuffered(BlowEvent, Open, tag="blow_suffered", kw_only=True):
    """`result` counts the dice that tell; with no dice, it is the Blow's weight."""

    opposition: str | None
    outcome: Suffering

    def involves(self) -> Iterable[str | None]:
        return (self.opposition,)

    def verdict(self) -> Verdict:
        return Verdict(self.character, self.pool, self.result, self.outcome)

    def rejudged(self) -> Verdict:
        result = blow_suffered(self.method, self.severity, self.dice)
        return Verdict(self.character, self.pool, result, suffering(result))

    def odds(self) -> Odds[str] | None:
        if not self.pool:
            return None
        return graded(telling_dice(self.method, self.pool), suffering, SUFFERINGS)

    def narrate(self, names: Names) -> str:
        who, source = names[self.character], names[self.opposition] if self.opposition else "the GM"
        told = f"{who} faces a {self.severity} Blow from {source}"
        if self.pool:
            roller = ", and" if self.method == "resist" else ". The GM"
            told += f"{roller} rolls {self.thrown()}"
        return f"{told}." if self.outcome == "hurt" else f"{told}. {who} withstands it."
