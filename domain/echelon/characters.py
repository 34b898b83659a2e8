"""Making a character, and its Skills."""

from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from ..common.characters import CreateCharacter, Created
from ..core.commands import Access, Command
from ..core.events import CharacterEvent, Events
from ..core.names import Names, fresh, pick, same, tidy
from ..core.refusals import Refusal, check_limit
from ..core.values import CharacterRef, Name, Signed, doc, without
from ..core.words import listed
from .state import Character, Skill, SkillTier
from .table import Play

MOST_SKILLS = 50


def told(skills: dict[str, Skill]) -> str:
    return listed(f"{name} {skill.written()}" for name, skill in skills.items())


class CharacterCreated(Created[Character], tag="character_created"):
    def narrate(self, names: Names) -> str:
        skills = told(self.sheet.skills) or ("hidden" if self.sheet.secretive else "none")
        return f"{super().narrate(names)} Skills: {skills}."


class SkillEvent(CharacterEvent[Character], kw_only=True):
    skill: str
    secret: bool

    def for_table(self) -> Self | None:
        return None if self.secret else self


class SkillSet(SkillEvent, tag="skill_set", kw_only=True):
    tier: int
    bonus: int

    def evolve(self, character: Character) -> Character:
        skills = {**character.skills, self.skill: Skill(self.tier, self.bonus)}
        return replace(character, skills=skills)

    def narrate(self, names: Names) -> str:
        die = Skill(self.tier, self.bonus).written()
        return f"{names[self.character]}'s {self.skill} is now tier {self.tier}: {die}."


class SkillRemoved(SkillEvent, tag="skill_removed"):
    def evolve(self, character: Character) -> Character:
        return replace(character, skills=without(character.skills, self.skill))

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} loses the Skill {self.skill}."


def skill_of(play: Play, character: Character, name: str) -> str:
    """The Skill that a name means. Hidden Skills are not searched, lest a refusal list them."""
    if character.secretive and not play.sees_all:
        return name
    return pick(name, character.skills, "Skill")


class Create(CreateCharacter, tag="create_character", kw_only=True):
    """Make a character, with a tier and a bonus for each Skill."""

    example = "create Ira skills Brawn 3 +1, Wits 2"

    skills: Annotated[dict[Name, Skill], Meta(max_length=MOST_SKILLS), doc("By name")] = {}
    hidden_tiers: Annotated[
        bool, doc("An NPC whose Skills and tiers the table does not see", reserved=True)
    ] = False

    def decide(self, play: Play) -> Events:
        identity = self.identity(play)
        if self.hidden_tiers and identity["player"]:
            raise Refusal("hidden_tiers", "A player's character cannot have hidden tiers.")
        identity["npc"] |= self.hidden_tiers
        skills: dict[str, Skill] = {}
        for name, skill in self.skills.items():
            skills[fresh(name, skills)] = skill
        character = Character(**identity, skills=skills, hidden_tiers=self.hidden_tiers)
        yield CharacterCreated(character.id, character)


class OnSkill(Command):
    access = Access.OWNER

    character: CharacterRef
    skill: Annotated[Name, doc("The Skill's name")]


class SetSkill(OnSkill, tag="set_skill"):
    """Learn a Skill, or change its tier and bonus."""

    positional = "character skill tier bonus"
    aliases = ("skill",)
    example = "skill Ira Brawn 4 +1"

    tier: SkillTier
    bonus: Annotated[Signed | None, doc("Added to the die; as it was if left out")] = None

    def decide(self, play: Play) -> Events:
        character = play.character(self.character)
        name = same(self.skill, character.skills) or tidy(self.skill)
        check_limit(len({*character.skills, name}), MOST_SKILLS, "Skills", "A character")
        was = character.skills.get(name, Skill(self.tier))
        bonus = was.bonus if self.bonus is None else self.bonus
        secret = character.secretive
        yield SkillSet(character.id, skill=name, tier=self.tier, bonus=bonus, secret=secret)


class RemoveSkill(OnSkill, tag="remove_skill"):
    """Take a Skill off the sheet."""

    positional = "character skill"
    example = "remove skill Ira Wits"

    def decide(self, play: Play) -> Events:
        character = play.character(self.character)
        name = skill_of(play, character, self.skill)
        yield SkillRemoved(character.id, skill=name, secret=character.secretive)
