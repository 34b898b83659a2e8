"""Who or what brings a die to a Challenge."""

from typing import Annotated, ClassVar

from ..core.dice import TypedDice
from ..core.names import tidy
from ..core.refusals import Malformed
from ..core.values import CharacterRef, Name, Text, Value, doc
from .characters import skill_of
from .outcomes import Side
from .state import Skill
from .table import Part, Play
from .tiers import UNSKILLED, Rating, Tier, tier_of

MOST_PARTS = 20  # on one side

SkillName = Annotated[Name | None, doc("With none that fits, tier 1 is rolled", word="with")]
Action = Annotated[Text | None, doc("What they do, in the story", word="by")]
Difficulty = Annotated[
    Tier | Rating, doc("1 to 6 or its name, for a die that is on no sheet", reserved=True)
]
Hidden = Annotated[bool, doc("Keep the tier from the table", reserved=True)]


class Participant(Value, kw_only=True):
    """A character with a Skill, or the environment at a tier."""

    positional: ClassVar[str] = "character skill tier"

    character: CharacterRef | None = None
    skill: SkillName = None
    tier: Difficulty | None = None
    name: Annotated[Name | None, doc("What it is, if it is no character", word="called")] = None
    action: Action = None
    hidden: Hidden = False
    dice: TypedDice = None

    def part(self, play: Play, side: Side) -> Part:
        tier = self.tier and tier_of(self.tier)
        if self.character is None:
            if tier is None or self.skill:
                raise Malformed("A participant is a character, or else has a tier and no Skill.")
            name = self.name and tidy(self.name)
            return Part(side, None, name, None, tier, self.action, self.hidden, unseen=False)
        character = play.character(self.character)
        if self.name or (self.skill and tier):
            raise Malformed(f"{character.name} takes a Skill or a tier, not both, and no name.")
        if self.hidden and not character.npc:
            raise Malformed(f"Only an NPC's tier can be hidden, and {character.name} is none.")
        skill = self.skill and skill_of(play, character, self.skill)
        hidden = self.hidden or character.secretive or character.hidden
        return Part(side, character.id, None, skill, tier, self.action, hidden, character.hidden)


def skill_for(play: Play, part: Part) -> Skill:
    """The tier and the bonus that a part would roll with just now."""
    skills = play.character(part.character, even_retired=True).skills if part.character else {}
    return skills.get(part.skill or "", Skill(part.tier or UNSKILLED))
