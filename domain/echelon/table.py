"""What lies on an Echelon table: Challenges, from their declaration until their narration."""

from typing import Annotated, Literal, Self

from msgspec.structs import replace

from ..core import play, state
from ..core.names import Names
from ..core.refusals import Gone, Refusal
from ..core.values import Reason, Signed, Text, Value, doc
from .outcomes import SIDES, Side
from .state import Character
from .tiers import Tier

Kind = Literal["player", "social", "opposition", "environment"]


class Part(Value):
    """One die on one side: a character's or, with no `character`, the environment's.

    A character's `tier` is null where the Skill gives it. `hidden` keeps the Skill and the tier
    from the table, and `unseen` who it is too.
    """

    side: Side
    character: str | None
    name: str | None
    skill: str | None
    tier: Tier | None
    action: str | None
    hidden: bool
    unseen: bool

    def stands_for(self, other: "Part") -> bool:
        """A character has one part in a Challenge, and a side has one Difficulty."""
        return self.character == other.character and bool(self.character or self.side == other.side)

    def called(self, names: Names) -> str:
        if self.character:
            return names[self.character]
        return "someone unseen" if self.unseen else self.name or "the environment"

    def conceal(self) -> Self:
        part = replace(self, skill=None, tier=None) if self.hidden else self
        return replace(part, character=None, action=None) if self.unseen else part


class Circumstance(Value):
    value: Annotated[Signed, doc("Added to the side's total")]
    reason: Reason = None
    side: Annotated[Side, doc("Whose total it changes", word="for")] = "targets"


class Challenge(Value):
    """`challenge` is the entry that declared it, and `roll` the one in which the dice fell.

    `bonuses` sums each side's `circumstances`, and is all that the table sees of them.
    """

    challenge: int
    goal: Text
    initiator: str | None
    kind: Kind | None
    stakes: Text | None = None
    parts: tuple[Part, ...] = ()
    bonuses: dict[Side, int] = {}
    circumstances: tuple[Circumstance, ...] | None = ()
    roll: int | None = None
    winner: Side | None = None

    def side(self, side: Side | None) -> list[Part]:
        return [part for part in self.parts if part.side == side]

    def part_of(self, character: str) -> Part | None:
        return next((part for part in self.parts if part.character == character), None)

    def with_part(self, part: Part) -> Self:
        parts = tuple(part if part.stands_for(other) else other for other in self.parts)
        return replace(self, parts=parts if part in parts else (*parts, part))

    def with_circumstance(self, new: Circumstance) -> Self:
        circumstances = (*(self.circumstances or ()), new)
        sums = ((side, sum(c.value for c in circumstances if c.side == side)) for side in SIDES)
        # A sum of nothing is left out, or it would hint at the circumstances behind it.
        bonuses = {side: bonus for side, bonus in sums if bonus}
        return replace(self, bonuses=bonuses, circumstances=circumstances)

    def conceal(self) -> Self:
        return replace(self, parts=tuple(part.conceal() for part in self.parts), circumstances=None)


class Table(state.Table):
    challenges: dict[int, Challenge] = {}

    def challenge(self, number: int) -> Challenge:
        """By the entry that declared it, or the one that rolled it."""
        for challenge in self.challenges.values():
            if number in (challenge.challenge, challenge.roll):
                return challenge
        raise Gone("no_challenge", f"Entry {number} has no Challenge on the table.")

    def unrolled(self, number: int) -> Challenge:
        challenge = self.challenge(number)
        if challenge.roll:
            detail = f"The dice fell in entry {challenge.roll}, and there is no going back."
            raise Refusal("already_rolled", detail)
        return challenge

    def in_order(self) -> list[Challenge]:
        return [self.challenges[number] for number in sorted(self.challenges)]

    def with_challenge(self, challenge: Challenge) -> Self:
        return replace(self, challenges={**self.challenges, challenge.challenge: challenge})

    def conceal(self) -> Self:
        return replace(self, challenges={n: c.conceal() for n, c in self.challenges.items()})

    def sheet(self) -> "TableSheet":
        return TableSheet(self.rules, tuple(self.in_order()))


class TableSheet(Value):
    rules: state.Rules
    challenges: tuple[Challenge, ...]


Play = play.Play[Character, Table]
