"""The Game Master's say on a Challenge: its Stakes, and its circumstances."""

from typing import Annotated, Self

from msgspec.structs import replace

from ..core.commands import Access, Command
from ..core.events import Events
from ..core.names import Names
from ..core.refusals import check_limit
from ..core.values import Text, doc
from ..core.words import aside, sentence
from .outcomes import Side
from .steps import ChallengeRef, OnChallenge, Step
from .table import Challenge, Circumstance, Play

MOST_CIRCUMSTANCES = 20

Stakes = Annotated[Text, doc("What the Challengers stand to lose", reserved=True)]


class StakesSet(Step, tag="stakes_set"):
    stakes: str

    def amend(self, challenge: Challenge) -> Challenge:
        return replace(challenge, stakes=self.stakes)

    def narrate(self, names: Names) -> str:
        return f"At stake in Challenge {self.challenge}: {sentence(self.stakes)}"


class CircumstanceAdded(Step, tag="circumstance_added"):
    """`bonus` is the sum of the side's circumstances, this one included."""

    side: Side
    value: int
    reason: str | None
    bonus: int

    def amend(self, challenge: Challenge) -> Challenge:
        return challenge.with_circumstance(Circumstance(self.value, self.reason, self.side))

    def for_table(self) -> Self:
        return replace(self, reason=None)

    def narrate(self, names: Names) -> str:
        why = aside(self.reason and f"{self.value:+}: {self.reason}")
        total = f"the {self.side.title()} {self.bonus:+}"
        return f"In Challenge {self.challenge}, circumstances now give {total}{why}."


class SetStakes(OnChallenge, tag="set_stakes"):
    """Say what the Challengers stand to lose."""

    access = Access.STORYTELLER
    positional = "challenge stakes"
    aliases = ("stakes",)
    example = "stakes 12 The watch hears them"

    stakes: Stakes

    def decide(self, play: Play) -> Events:
        yield StakesSet(play.table.unrolled(self.challenge).challenge, self.stakes)


class AddCircumstance(Circumstance, Command, tag="add_circumstance", kw_only=True):
    """Raise or lower a side's total. The table sees the sum, and never the reason."""

    access = Access.STORYTELLER
    positional = "challenge value reason"
    aliases = ("circumstance",)
    example = "circumstance 12 +2 because he distrusts Ira"

    challenge: ChallengeRef

    def decide(self, play: Play) -> Events:
        challenge = play.table.unrolled(self.challenge)
        count = len(challenge.circumstances or ()) + 1
        check_limit(count, MOST_CIRCUMSTANCES, "circumstances", "A Challenge")
        bonus = challenge.bonuses.get(self.side, 0) + self.value
        yield CircumstanceAdded(challenge.challenge, self.side, self.value, self.reason, bonus)
