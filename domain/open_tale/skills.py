"""Active skills (4.9): their Skill Power, and what the Storyteller makes of it."""

from typing import Annotated, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from ..core.commands import Access, Command
from ..core.events import Events
from ..core.names import Names, tidy
from ..core.refusals import Malformed, Refusal
from ..core.values import EntryRef, Name, doc
from ..core.words import listed
from .attacks import Aimed, PowerRolled, Targets
from .harm import Befalls, Cause, damage, healing
from .marks import marking
from .state import Character, Guard
from .table import Play


class SkillUsed(PowerRolled, tag="skill_used", kw_only=True):
    skill: str
    skill_power: int = 0

    def scored(self, score: int) -> Self:
        return replace(super().scored(score), skill_power=self.result_of(score))

    def narrate(self, names: Names) -> str:
        whom = f" on {listed(names[id] for id in self.targets)}" if self.targets else ""
        return f"{names[self.character]} uses {self.skill}{whom}: {self.power('Skill Power')}"


class UseSkill(Aimed[SkillUsed], tag="use_skill", kw_only=True):
    """Roll for an active skill's power: Attack Power or, with Magicy, Magical Power."""

    positional = "character skill attribute"
    aliases = ("use", "skill")
    example = "use Cora Fireball magicy at Rat, Ogre with Wand"

    skill: Annotated[Name, doc("Its name, which can be any")]
    attribute: Annotated[Literal["strength", "dexterity", "magicy"], doc("What to roll for")]

    def assemble(self, play: Play) -> SkillUsed:
        return SkillUsed(**self.aim(play, self.attribute), skill=tidy(self.skill))


class ApplySkill(Command, tag="apply_skill"):
    """Turn a skill's power into damage, healing or a mark."""

    access = Access.STORYTELLER
    positional = "entry effect"
    aliases = ("apply",)
    example = "apply 12 damage against toughness"

    entry: Annotated[EntryRef, doc("The entry in which the skill was used")]
    effect: Annotated[
        Literal["damage", "healing"] | None, doc("What it does, besides any mark")
    ] = None
    mark: Annotated[Name | None, doc("A mark to inflict, at the level that it comes to")] = None
    targets: Annotated[Targets, doc("Those it was aimed at if left out", word="to")] = ()
    against: Annotated[
        Guard | Literal["nothing"] | None, doc("Taken off; if left out, Defense from damage only")
    ] = None
    divisor: Annotated[int, Meta(ge=1, le=100), doc("Divide the power first, rounding up")] = 1

    def decide(self, play: Play) -> Events:
        if not (self.effect or self.mark):
            raise Malformed("Say what the skill does: damage, healing or a mark.")
        used = play.recall(self.entry).entry.first(SkillUsed)
        if used is None:
            raise Refusal("not_a_skill", f"No skill was used in entry {self.entry}.")
        if not (self.targets or used.targets):
            raise Malformed(f"{used.skill} was aimed at nobody: name the targets.")
        unseen = play.is_hidden(used.character)
        cause = Cause(
            used.character, unseen, used.skill, self.entry, used.skill_power, self.divisor
        )
        for target in map(play.character, dict.fromkeys(self.targets or used.targets)):
            yield from self._effects(target, cause)

    def _effects(self, target: Character, cause: Cause) -> list[Befalls]:
        guard = None if self.against == "nothing" else self.against
        effects: list[Befalls] = []
        if self.effect == "healing":
            effects.append(healing(target, cause.amount(), cause))
        if self.effect == "damage":
            blow = cause.against(target, guard if self.against else "defense")
            effects.append(damage(target, blow.amount(), blow))
        if self.mark:
            hold = cause.against(target, guard)
            effects.append(marking(target, self.mark, hold.amount(), hold))
        return effects
