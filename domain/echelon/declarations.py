"""The first step: the Challenger states a desired outcome, and has the say on it."""

from collections.abc import Iterable
from typing import Annotated, Self

from msgspec.structs import replace

from ..core.access import check_owner
from ..core.commands import Access, Command
from ..core.events import Events, TableEvent
from ..core.names import Names
from ..core.refusals import Forbidden, Malformed, check_limit
from ..core.values import CharacterRef, Text, doc
from ..core.words import sentence
from .parts import Action, Participant, SkillName
from .sides import ChallengeJoined, committed
from .stakes import Stakes
from .steps import OnChallenge, Step
from .table import Challenge, Kind, Play, Table

MOST_UNROLLED = 20

Goal = Annotated[Text, doc("The desired outcome", word="to")]
SetKind = Annotated[Kind | None, doc("Told from the Targets if left out")]


class ChallengeDeclared(TableEvent[Table], tag="challenge_declared"):
    challenge: Challenge

    def evolve(self, table: Table) -> Table:
        return table.with_challenge(self.challenge)

    def for_table(self) -> Self:
        return replace(self, challenge=self.challenge.conceal())

    def involves(self) -> Iterable[str | None]:
        return (self.challenge.initiator,)

    def attempted(self) -> str:
        return self.challenge.goal

    def narrate(self, names: Names) -> str:
        initiator, stakes = self.challenge.initiator, self.challenge.stakes
        who = f"{names[initiator]} declares a Challenge" if initiator else "A Challenge"
        told = f"{who}: {sentence(self.challenge.goal)}"
        return f"{told} At stake: {sentence(stakes)}" if stakes else told


class GoalChanged(Step, tag="goal_changed"):
    goal: str

    def amend(self, challenge: Challenge) -> Challenge:
        return replace(challenge, goal=self.goal)

    def narrate(self, names: Names) -> str:
        return f"The desired outcome of Challenge {self.challenge} is now: {sentence(self.goal)}"


def declared(play: Play, challenge: Challenge) -> ChallengeDeclared:
    play.require_session()
    unrolled = sum(not other.roll for other in play.table.challenges.values()) + 1
    check_limit(unrolled, MOST_UNROLLED, "Challenges", "The table", "roll or withdraw some")
    return ChallengeDeclared(challenge)


class DeclareChallenge(Command, tag="declare_challenge", kw_only=True):
    """State a desired outcome. With no character, the Storyteller's world is the Challenger."""

    access = Access.OWNER
    positional = "character goal"
    aliases = ("declare",)
    example = 'declare Ira "Open the gate" with Brawn by "heaving at the bar"'

    goal: Goal
    character: CharacterRef | None = None
    skill: SkillName = None
    action: Action = None
    kind: SetKind = None
    stakes: Stakes | None = None

    def decide(self, play: Play) -> Events:
        if self.character is None:
            if self.skill or self.action:
                raise Malformed("A Skill or an action needs a character.")
            yield declared(play, Challenge(play.entry, self.goal, None, self.kind, self.stakes))
            return
        first = Participant(character=self.character, skill=self.skill, action=self.action)
        part = first.part(play, "challengers")
        initiator = part.conceal().character
        yield declared(play, Challenge(play.entry, self.goal, initiator, self.kind, self.stakes))
        yield ChallengeJoined(play.entry, committed(play, part))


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
