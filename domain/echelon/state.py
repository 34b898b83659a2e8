"""An Echelon character, and the sheet worked out from it."""

from typing import Annotated, ClassVar, Self

from msgspec.structs import replace

from ..core import state
from ..core.values import Signed, Value, doc
from ..core.words import added
from .tiers import DIE, Tier

SkillTier = Annotated[Tier, doc("1 to 6, for a d4, d6, d8, d10, d12 or d20")]


class Skill(Value):
    positional: ClassVar[str] = "tier bonus"

    tier: SkillTier
    bonus: Annotated[Signed, doc("Added to the die")] = 0

    def written(self) -> str:
        return f"d{DIE[self.tier]}{added(self.bonus)}"


class Character(state.Character):
    skills: dict[str, Skill]
    hidden_tiers: bool = False

    @property
    def secretive(self) -> bool:
        """Whether its Skills are kept from the table, which those of a player's never are."""
        return self.hidden_tiers and not self.player

    def conceal(self) -> Self:
        return replace(self, skills={}) if self.secretive else self

    def is_concealed(self) -> bool:
        return self.hidden_tiers and not self.skills

    def sheet(self) -> "Sheet":
        skills = {name: SkillSheet(s.tier, DIE[s.tier], s.bonus) for name, s in self.skills.items()}
        return Sheet(**self.identity(), skills=skills, hidden_tiers=self.secretive)


class SkillSheet(Value):
    tier: int
    die: int
    bonus: int


class Sheet(state.Identity):
    """With `hidden_tiers`, the table sees no `skills`."""

    skills: dict[str, SkillSheet]
    hidden_tiers: bool
