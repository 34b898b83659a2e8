"""Setting a Challenge up: its desired outcome, its Stakes and its circumstances."""

from collections.abc import Iterable
from typing import Annotated, Self

from msgspec.structs import replace

from ..access import check_owner
from ..commands import Access, Command
from ..events import Events, TableEvent
from ..names import Names
from ..refusals import Forbidden, Refusal
from ..values import EntryRef, Text, doc
from ..words import aside
from .table import Challenge, Circumstance, Kind, Play, Table
from .tiers import Side

MOST_UNROLLED = 20
MOST_CIRCUMSTANCES = 20

ChallengeRef = Annotated[EntryRef, doc("The entry that declared the Challenge")]
Goal = Annotated[Text, doc("The desired outcome", word="to")]
Stakes = Annotated[Text, doc("What the Challengers stand to lose", reserved=True)]
SetKind = Annotated[Kind | None, doc("Told from the Targets if left out")]


def sentence(words: str) -> str:
    """Someone's own words, with a full stop unless they end in one."""
    return words if words.rstrip("\"'”’)").endswith((".", "!", "?", "…")) else f"{words}."


class ChallengeDeclared(TableEvent[Table], tag="challenge_declared"):
    challenge: Challenge

    def evolve(self, table: Table) -> Table:
        return table.with_challenge(self.challenge)

    def for_table(self) -> Self:
        return replace(self, challenge=self.challenge.conceal())

    def involves(self) -> Iterable[str | None]:
        return (self.challenge.initiator,)

    def narrate(self, names: Names) -> str:
        initiator, stakes = self.challenge.initiator, self.challenge.stakes
        who = f"{names[initiator]} declares a Challenge" if initiator else "A Challenge"
        told = f"{who}: {sentence(self.challenge.goal)}"
        return f"{told} At stake: {sentence(stakes)}" if stakes else told


class ChallengeEvent(TableEvent[Table]):
    challenge: int

    def amend(self, challenge: Challenge) -> Challenge:
        raise NotImplementedError

    def evolve(self, table: Table) -> Table:
        return table.with_challenge(self.amend(table.challenge(self.challenge)))

    def for_table(self) -> Self:
        return self

    def concerns(self) -> Iterable[int | None]:
        return (self.challenge,)


class Step(ChallengeEvent):
    """Something settled before the dice fall."""


class GoalChanged(Step, tag="goal_changed"):
    goal: str

    def amend(self, challenge: Challenge) -> Challenge:
        return replace(challenge, goal=self.goal)

    def narrate(self, names: Names) -> str:
        return f"The desired outcome of Challenge {self.challenge} is now: {sentence(self.goal)}"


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
        whom = f"the {self.side.title()} of Challenge {self.challenge}"
        return f"Circumstances now give {whom} {self.bonus:+}{why}."


def declared(play: Play, challenge: Challenge) -> ChallengeDeclared:
    play.require_session()
    if sum(not other.roll for other in play.table.challenges.values()) >= MOST_UNROLLED:
        detail = f"{MOST_UNROLLED} Challenges wait for their dice: roll or withdraw some."
        raise Refusal("too_many_challenges", detail)
    return ChallengeDeclared(challenge)


class OnChallenge(Command):
    challenge: ChallengeRef


class InitiatorsSay(OnChallenge):
    """A command for whoever declared the Challenge."""

    access = Access.PLAYER

    def permit(self, play: Play) -> None:
        initiator = play.table.challenge(self.challenge).initiator
        if initiator is None:
            raise Forbidden("That Challenge is the Storyteller's.")
        check_owner(play, initiator)


class ChangeGoal(InitiatorsSay, tag="change_goal"):
    """State another desired outcome for a Challenge that you declared."""

    positional = "challenge goal"
    aliases = ("goal",)
    example = "goal 12 Open the gate quietly"

    goal: Goal

    def decide(self, play: Play) -> Events:
        yield GoalChanged(play.table.unrolled(self.challenge).challenge, self.goal)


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
        if len(challenge.circumstances or ()) >= MOST_CIRCUMSTANCES:
            detail = f"A Challenge has {MOST_CIRCUMSTANCES} circumstances at most."
            raise Refusal("too_many_circumstances", detail)
        bonus = challenge.bonuses.get(self.side, 0) + self.value
        yield CircumstanceAdded(challenge.challenge, self.side, self.value, self.reason, bonus)
