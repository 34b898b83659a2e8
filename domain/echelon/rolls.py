"""The record of a Challenge Roll: each die, each side's total, and who prevails."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Self

from msgspec.structs import replace

from ..core.dice import DiceFrom, Faces, Pool, shown
from ..core.events import Factor, Verdict
from ..core.names import Names
from ..core.odds import Odds, graded, totals
from ..core.state import Campaign
from ..core.words import added, aside
from .outcomes import OUTCOMES, SIDES, Degree, Side, outcome
from .state import Character, Skill
from .steps import ChallengeEvent
from .table import Challenge, Circumstance, Kind, Part


class Contribution(Part):
    """A part with its die. Where it is `hidden`, the table sees only the `total`."""

    pool: Pool
    bonus: int | None
    dice: Faces = ()
    dice_from: DiceFrom = "server"
    total: int = 0

    def conceal(self) -> Self:
        part = super().conceal()
        return replace(part, pool=(), dice=(), bonus=None) if self.hidden else part

    def arithmetic(self, names: Names) -> str:
        who = f"{self.called(names)}{aside(self.action)}"
        if not self.pool:
            return f"{who} {self.total} from a hidden tier"
        skill = f" with {self.skill}" if self.skill else ""
        return f"{who}{skill} {shown(self.pool, self.dice)}{added(self.bonus or 0)}"


def pool_of(parts: Iterable[Contribution]) -> Pool:
    return tuple(sides for part in parts for sides in part.pool)


def leads(parts: Sequence[Contribution], bonuses: dict[Side, int]) -> Odds[int] | None:
    """The odds of each lead of the Challengers over the Targets, if every die is known."""
    if not all(part.pool for part in parts):
        return None
    ours, theirs = ([part for part in parts if part.side == side] for side in SIDES)
    ahead = sum(part.bonus or 0 for part in ours) + bonuses.get("challengers", 0)
    behind = sum(part.bonus or 0 for part in theirs) + bonuses.get("targets", 0)
    # To take away a die is to add it and take away its sides + 1, so one sum serves both sides.
    behind += sum(sides + 1 for sides in pool_of(theirs))
    return graded(totals(tuple(sorted(pool_of(parts)))), lambda n: n + ahead - behind)


class ContestResolved(ChallengeEvent, tag="contest_resolved", kw_only=True):
    """`steps` are the entries that set it up. `outcome` is as the Challengers see it."""

    roll: int
    steps: tuple[int, ...]
    goal: str
    stakes: str | None
    kind: Kind
    parts: tuple[Contribution, ...]
    bonuses: dict[Side, int]
    circumstances: tuple[Circumstance, ...] | None
    totals: dict[Side, int]
    winner: Side
    margin: int
    degree: Degree
    outcome: str

    def amend(self, challenge: Challenge) -> Challenge:
        return replace(challenge, roll=self.roll, winner=self.winner)

    def for_table(self) -> Self:
        return replace(self, parts=tuple(part.conceal() for part in self.parts), circumstances=None)

    def involves(self) -> Iterable[str | None]:
        return (part.character for part in self.parts)

    def concerns(self) -> Iterable[int]:
        return (self.challenge, *self.steps)

    def verdict(self) -> Verdict:
        """The result is the Challengers' lead, and is credited to the first Challenger."""
        first, lead = self.parts[0], self.totals["challengers"] - self.totals["targets"]
        return Verdict(first.character, pool_of(self.parts), lead, self.outcome)

    def rejudged(self) -> Verdict:
        """A hidden tier's total has to be taken as it is."""
        totals = {side: self.bonuses.get(side, 0) for side in SIDES}
        for part in self.parts:
            totals[part.side] += sum(part.dice) + (part.bonus or 0) if part.pool else part.total
        lead = totals["challengers"] - totals["targets"]
        return replace(self.verdict(), result=lead, outcome=outcome(lead))

    def odds(self) -> Odds[str] | None:
        chances = leads(self.parts, self.bonuses)
        return graded(chances, outcome, OUTCOMES) if chances else None

    def factors(self, before: Campaign[Any, Any]) -> Iterator[Factor]:
        for part in self.parts:
            if part.character in before.characters and part.character and part.skill and part.tier:
                text = f"{part.skill} {Skill(part.tier, part.bonus or 0).written()}"
                read = partial(_skill, part.skill)
                yield Factor(part.character, text, read, paths=(f"skills.{part.skill}",))

    def narrate(self, names: Names) -> str:
        sides = " ".join(self._side(side, names) for side in SIDES)
        how = f"by {self.margin}" if self.margin else "on a tie"
        verdict = f"The {self.winner.title()} prevail {how}: {self.outcome.replace('_', ' ')}."
        number = "" if self.challenge == self.roll else f" {self.challenge}"
        return f"{self.kind.title()} Challenge{number}. {sides} {verdict}"

    def _side(self, side: Side, names: Names) -> str:
        dice = " + ".join(part.arithmetic(names) for part in self.parts if part.side == side)
        own = [c for c in self.circumstances or () if c.side == side and c.reason]
        why = aside("; ".join(f"{c.value:+}: {c.reason}" for c in own))
        bonus = added(self.bonuses.get(side, 0), "from circumstances")
        return f"{side.title()}: {dice}{bonus}{why} = {self.totals[side]}."


def _skill(name: str, character: Character) -> Skill | None:
    return character.skills.get(name)
