"""How a Challenge leaves the table: narrated by its winners, let go of, or lapsed."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec.structs import replace

from ..core.commands import Access
from ..core.events import Events
from ..core.names import Names
from ..core.refusals import Forbidden, Refusal
from ..core.values import Text, doc, without
from ..core.words import sentence
from .declarations import InitiatorsSay
from .steps import ChallengeEvent, OnChallenge
from .table import Part, Play, Table

MOST_UNNARRATED = 10

Narration = Annotated[Text, doc("What the whole scene looked like")]


class Ending(ChallengeEvent):
    def evolve(self, table: Table) -> Table:
        return replace(table, challenges=without(table.challenges, self.challenge))


class SceneNarrated(Ending, tag="scene_narrated"):
    roll: int
    narration: str

    def concerns(self) -> Iterable[int]:
        return (self.challenge, self.roll)

    def narrate(self, names: Names) -> str:
        return f"The winners tell it: {sentence(self.narration)}"


class ChallengeClosed(Ending, tag="challenge_closed"):
    why: Literal["withdrawn", "lapsed", "unnarrated"]

    def narrate(self, names: Names) -> str:
        told = {"withdrawn": "is let go", "lapsed": "lapses"}.get(self.why)
        return f"Challenge {self.challenge} {told}." if told else ""


def plays_one_of(play: Play, parts: Iterable[Part]) -> bool:
    ids = filter(None, (part.character for part in parts))
    return any(play.character(id, even_retired=True).player == play.sender.id for id in ids)


def make_room(play: Play) -> Events:
    """Close the oldest rolled Challenges, or a group that never narrates would fill the table."""
    rolled = sorted((c.roll, c.challenge) for c in play.table.in_order() if c.roll)
    for _, challenge in rolled[:-MOST_UNNARRATED]:
        yield ChallengeClosed(challenge, "unnarrated")


class NarrateScene(OnChallenge, tag="narrate_scene"):
    """As a winner, tell how it all looked. That completes the Challenge."""

    access = Access.PLAYER
    positional = "challenge narration"
    aliases = ("narrate",)
    example = "narrate 12 The bar groans, and the gate swings wide"

    narration: Narration

    def permit(self, play: Play) -> None:
        challenge = play.table.challenge(self.challenge)
        if challenge.winner and not plays_one_of(play, challenge.side(challenge.winner)):
            raise Forbidden(f"The {challenge.winner.title()} won, so the scene is theirs to tell.")

    def decide(self, play: Play) -> Events:
        challenge = play.table.challenge(self.challenge)
        if challenge.roll is None:
            raise Refusal("not_rolled", "That Challenge has no winner until it is rolled.")
        yield SceneNarrated(challenge.challenge, challenge.roll, self.narration)


class WithdrawChallenge(InitiatorsSay, tag="withdraw_challenge"):
    """Let go of a Challenge that you declared, before the dice fall."""

    positional = "challenge"
    aliases = ("withdraw",)
    example = "withdraw 12"

    def decide(self, play: Play) -> Events:
        yield ChallengeClosed(play.table.unrolled(self.challenge).challenge, "withdrawn")
