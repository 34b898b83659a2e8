"""Common challenges: a score against a Difficulty Class (4.1)."""

from typing import Annotated

from msgspec.structs import replace

from ..core import odds
from ..core.events import Events
from ..core.names import key
from ..core.refusals import Malformed
from ..core.values import Label, doc
from .attempts import Roll
from .outcomes import PASS_OR_FAIL, beats
from .rolls import ChallengeRolled
from .state import Attribute
from .table import DifficultyClass, Play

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


def attribute_for(attribute: Attribute | None, label: str | None) -> Attribute:
    if attribute:
        return attribute
    for usual, examples in EXAMPLES.items():
        if key(label or "").startswith(tuple(map(key, examples))):
            return usual
    raise Malformed("Say which attribute to roll for.")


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
