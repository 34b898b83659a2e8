"""Common challenges: a score against a Difficulty Class (4.1)."""

from collections.abc import Iterable
from typing import Annotated, Self

from msgspec.structs import replace

from .. import odds
from ..events import Events
from ..names import Names, key
from ..refusals import Malformed
from ..values import Name, doc
from ..words import aside
from .rolls import PASS_OR_FAIL, Roll, Rolled, beats
from .state import Attribute
from .table import DifficultyClass, Play

# Each name holds from its DC up to the next.
DC_NAMES = {
    0: "Piece of cake",
    8: "Everyday",
    10: "Somewhat easy",
    12: "A little bit challenging",
    14: "Tough endeavor",
    16: "Very hard",
    18: "Legendary",
}

# How the book's examples begin, by the attribute that they roll for.
EXAMPLES: dict[Attribute, tuple[str, ...]] = {
    "dexterity": ("pick a lock", "sneak"),
    "strength": ("break a door", "move a rigid lever"),
    "motion": ("slide", "jump", "climb"),
    "volition": ("stay awake", "study"),
    "intelligence": ("gather clues", "recall", "anticipate"),
}

Dc = Annotated[DifficultyClass, doc("The score to beat", word="vs", reserved=True)]
HiddenDc = Annotated[bool, doc("The table sees the outcome, but not the DC", reserved=True)]
RollFor = Annotated[Attribute | None, doc("Can be left out for one of the book's examples")]
Label = Annotated[Name | None, doc("What is being attempted", word="to")]


def name_of(dc: int) -> str:
    return DC_NAMES[max(least for least in DC_NAMES if least <= dc)]


def written(dc: int | None) -> str:
    return "a hidden DC" if dc is None else f"DC {dc} ({name_of(dc)})"


def attribute_for(attribute: Attribute | None, label: str | None) -> Attribute:
    if attribute:
        return attribute
    for usual, examples in EXAMPLES.items():
        if key(label or "").startswith(tuple(map(key, examples))):
            return usual
    raise Malformed("Say which attribute to roll for.")


class ChallengeRolled(Rolled, tag="challenge_rolled", kw_only=True):
    """With no DC, it is a score for the Storyteller to read."""

    outcomes = PASS_OR_FAIL

    dc: int | None
    hidden_dc: bool
    label: str | None
    call: int | None = None
    dc_name: str | None = None

    def outcome_of(self, score: int) -> str | None:
        return None if self.dc is None else beats(score, self.dc)

    def scored(self, score: int) -> Self:
        return replace(super().scored(score), dc_name=self.dc and name_of(self.dc))

    def for_table(self) -> Self:
        return replace(self, dc=None, dc_name=None) if self.hidden_dc else self

    def concerns(self) -> Iterable[int | None]:
        return (self.call,)

    def narrate(self, names: Names) -> str:
        against = f" against {written(self.dc)}" if self.dc or self.hidden_dc else ""
        who = f"{names[self.character]} rolls for {self.attribute.title()}{aside(self.label)}"
        return f"{who}: {self.arithmetic()}{against}.{self.announced()}"


class AgainstDc(Roll[ChallengeRolled]):
    def preview(self, play: Play) -> odds.Preview:
        roll = self.assemble(play)
        roll = roll if play.sees_all else roll.for_table()
        scores = roll.scores()
        by_dc = {
            dc: odds.written(odds.graded(scores, lambda s, dc=dc: beats(s, dc), PASS_OR_FAIL))
            for dc in range(1, max(scores) + 1)
        }
        return replace(roll.preview(), difficulty=roll.dc, by_difficulty=by_dc)


class Challenge(AgainstDc, tag="challenge", kw_only=True):
    """Roll for an attribute. With a DC, beat it to succeed: matching it fails."""

    positional = "character attribute dc"
    aliases = ("roll",)
    example = 'challenge Bram strength vs 12 advantage to "force the hatch"'

    attribute: RollFor = None
    dc: Dc | None = None
    hidden_dc: HiddenDc = False
    label: Label = None

    def assemble(self, play: Play) -> ChallengeRolled:
        if self.hidden_dc and self.dc is None:
            raise Malformed("There is no DC to hide: give one.")
        figures = self.figures(play, attribute_for(self.attribute, self.label))
        return ChallengeRolled(**figures, dc=self.dc, hidden_dc=self.hidden_dc, label=self.label)

    def decide(self, play: Play) -> Events:
        if self.hidden_dc and self.dc:
            play.commit_to("dc", self.dc)
        yield from super().decide(play)
