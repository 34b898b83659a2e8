"""An Open Tale character, and the sheet worked out from it."""

from typing import Annotated, Any, Literal, Self, get_args

from msgspec import Meta
from msgspec.structs import replace

from ..core import state
from ..core.refusals import Refusal
from ..core.values import Natural, Signed, Value

Attribute = Literal[
    "strength",
    "dexterity",
    "magicy",
    "motion",
    "vitality",
    "perception",
    "volition",
    "persuasion",
    "intelligence",
]
ATTRIBUTES: tuple[Attribute, ...] = get_args(Attribute)
HIGHEST = 9
Rank = Annotated[int, Meta(ge=1, le=HIGHEST)]

Guard = Literal["defense", "toughness", "resolve"]
GUARDS: dict[Guard, tuple[Attribute, Attribute]] = {
    "defense": ("strength", "dexterity"),
    "toughness": ("volition", "vitality"),
    "resolve": ("volition", "perception"),
}


class Item(Value):
    """A piece of equipment, and what it adds to a roll that uses it."""

    attack_power: Signed
    magical_power: Signed


class Character(state.Character):
    level: Rank
    attributes: dict[Attribute, Rank]
    health: Natural
    marks: dict[str, Annotated[int, Meta(ge=1)]] = {}  # the level of each
    equipment: dict[str, Item] = {}
    badge: bool = False
    heroic: bool = False  # a badge was spent in this turn
    setback: bool = False  # the next roll is at Disadvantage
    ambush: Natural | None = None  # the Dexterity score that an ambusher takes into combat
    may_recover: bool = False

    @property
    def max_health(self) -> int:
        return 10 + self.level + 2 * self.attributes["vitality"]

    @property
    def long_range(self) -> int:
        return 5 + self.attributes["dexterity"]

    def guard(self, guard: Guard) -> int:
        return 5 + sum(self.attributes[attribute] for attribute in GUARDS[guard])

    def change(self, **changes: Any) -> Self:
        """The changed character, with Health kept between 0 and its maximum."""
        changed = replace(self, **changes)
        return replace(changed, health=max(0, min(changed.health, changed.max_health)))

    def carried(self) -> Self:
        return replace(self, heroic=False, ambush=None, may_recover=False)

    def check(self) -> None:
        if missing := [name for name in ATTRIBUTES if name not in self.attributes]:
            raise Refusal("bad_value", f"{self.name} has no {missing[0].title()}.")
        if self.health > self.max_health:
            detail = f"{self.name}'s Health would be over its maximum of {self.max_health}."
            raise Refusal("bad_value", detail)

    def sheet(self) -> "Sheet":
        return Sheet(
            **self.identity(),
            level=self.level,
            health=self.health,
            max_health=self.max_health,
            attributes=self.attributes,
            defense=self.guard("defense"),
            toughness=self.guard("toughness"),
            resolve=self.guard("resolve"),
            long_range=self.long_range,
            marks=self.marks,
            equipment=self.equipment,
            badge=self.badge,
            heroic=self.heroic,
            setback=self.setback,
            ambush=self.ambush,
            may_recover=self.may_recover,
        )


class Sheet(state.Identity):
    level: int
    health: int
    max_health: int
    attributes: dict[Attribute, int]
    defense: int
    toughness: int
    resolve: int
    long_range: int
    marks: dict[str, int]
    equipment: dict[str, Item]
    badge: bool
    heroic: bool
    setback: bool
    ambush: int | None
    may_recover: bool
