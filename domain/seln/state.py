"""A Seln Alora character, and the sheet worked out from it."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self, get_args

from msgspec import Meta
from msgspec.structs import asdict, replace

from ..core import state
from ..core.odds import Modifier
from ..core.refusals import Refusal
from ..core.values import Amount, Count, Name, Natural, Signed, Text, Value, without

Element = Literal["air", "water", "earth", "fire"]
ELEMENTS: tuple[Element, ...] = get_args(Element)
ATTRIBUTES = {"air": "Insight", "water": "Charm", "earth": "Prowess", "fire": "Drive"}
Category = Literal["attribute", "art", "equipment", "boon", "circumstantial"]
GEAR: dict[str, str] = dict.fromkeys(("weapon", "armor", "armour", "gear", "item"), "equipment")
Aspect = Literal["light", "dark"]
Base = Literal[6, 8, 10]
Until = Literal["next_turn", "scene_end"]
Harm = Literal["healthy", "bruised", "wounded", "downed"]
Vital = Literal["health", "aura"]

STEP = 2  # sides gained by a Boost, or lost by a Break
STRONGEST = 12
HIGHEST_CIRCLE = 4
MOST_KI = 20  # in one element, however it is adjusted
MOST_CHAKRA = 20
MOST_ALIKE = 1_000_000  # of one item
STARTING_COUNTERS = {"aura": 5, "health": 2, "armor": 0, "essence": 0}

Circle = Annotated[int, Meta(ge=1, le=HIGHEST_CIRCLE)]
Difficulty = Annotated[int, Meta(ge=1, le=10_000)]
Defenses = dict[Literal["air", "water", "earth", "fire", "any"], Difficulty]


class Synced(Value):
    """An Art or a piece of equipment in a Chakra."""

    name: Name
    category: Literal["art", "equipment"]
    bonus: Signed


class ChakraLock(Value):
    """A lock on one Chakra, counted from 1. `chakra` is null until the player has chosen."""

    chakra: int | None
    condition: str | None = None


class Ki(Value):
    """One element's dice, and all that bears on them for now."""

    base: Base
    ki: Annotated[int, Meta(ge=0, le=MOST_KI)]
    attribute: Signed
    charge: Amount
    charge_limit: Amount
    chakra: Annotated[tuple[Synced | None, ...], Meta(max_length=MOST_CHAKRA)]
    chakra_locks: tuple[ChakraLock, ...] = ()
    locked: Natural = 0
    boosts: Natural = 0
    breaks: Natural = 0
    bonus_ki: bool = False
    aid: Amount = 0
    aspect: Aspect | None = None

    def is_locked(self, chakra: int) -> bool:
        return any(lock.chakra == chakra for lock in self.chakra_locks)

    def unlocked_chakra(self) -> list[int]:
        return [n for n in range(1, len(self.chakra) + 1) if not self.is_locked(n)]

    def locks_to_choose(self) -> int:
        return sum(lock.chakra is None for lock in self.chakra_locks)

    def rested(self) -> Self:
        breaks, charge = max(0, self.breaks - 1), self.charge_limit
        return replace(self, boosts=0, bonus_ki=False, aid=0, breaks=breaks, charge=charge)


class Timed(Value, kw_only=True, omit_defaults=True):
    """Something that lasts for more `rounds` or `until` a moment; with neither, until removed."""

    rounds: Count | None = None
    until: Until | None = None

    @property
    def expires(self) -> bool:
        return bool(self.rounds or self.until)

    @property
    def ends_with_encounter(self) -> bool:
        return bool(self.rounds) or self.until == "next_turn"


class Boon(Timed):
    """A lasting bonus, in one element or in all."""

    bonus: Signed
    element: Element | None


class Condition(Timed):
    """Its locks and Breaks last until it ends, whatever Challenges and Scenes pass.

    A Wound `halves` an element's Attribute. A Restraint `binds` an element's Chakra, and has a
    `difficulty`.
    """

    severity: Amount
    ki_locks: dict[Element, Amount]
    breaks: dict[Element, Amount]
    halves: Element | None = None
    binds: Element | None = None
    difficulty: Difficulty | None = None


class Item(Value):
    """Its `bonus` counts only while it is synced."""

    count: Annotated[int, Meta(ge=1, le=MOST_ALIKE)]
    bonus: Signed
    text: Text | None


class Art(Value):
    """Using it spends its `cost` in the Charge of its element."""

    element: Element
    cost: Amount
    bonus: Signed
    text: Text | None


class Background(Value, kw_only=True):
    """Words on a sheet, which change no dice."""

    path: Name | None = None
    grace: Name | None = None
    lineage: Name | None = None
    clan: Name | None = None
    description: Text | None = None


class Memo(Value):
    """The entries that a correction needs to know about."""

    latest_roll: int = 0
    charged_by: tuple[int, ...] = ()  # unused, but release 1.0's voids restate it


class Character(state.Character):
    circle: Circle
    elements: dict[Element, Ki]
    counters: dict[str, Natural]
    aura_limit: Amount
    compensation_ki: Natural = 0
    compensation_ki_carried: Natural = 0  # the part of it that is from the Session before
    boons: dict[str, Boon] = {}
    conditions: dict[str, Condition] = {}
    memo: Memo = Memo()
    health_limit: Amount = STARTING_COUNTERS["health"]
    items: dict[str, Item] = {}
    arts: dict[str, Art] = {}
    background: Background = Background()

    def change(self, element: Element, **changes: Any) -> Self:
        ki = replace(self.elements[element], **changes)
        return replace(self, elements={**self.elements, element: ki})

    def whose(self, element: Element) -> str:
        return f"{self.name}'s {element.title()}"

    def locked(self, element: Element) -> int:
        held = sum(c.ki_locks.get(element, 0) for c in self.conditions.values())
        return min(self.elements[element].locked + held, self.elements[element].ki)

    def unlocked(self, element: Element) -> int:
        return self.elements[element].ki - self.locked(element)

    def breaks(self, element: Element) -> int:
        held = sum(c.breaks.get(element, 0) for c in self.conditions.values())
        return self.elements[element].breaks + held

    def strength(self, element: Element, more_steps: int = 0) -> int:
        ki = self.elements[element]
        steps = ki.boosts - self.breaks(element) + more_steps
        return max(0, min(STRONGEST, ki.base + STEP * steps))

    def standard_strength(self, element: Element) -> int:
        """Boosts play no part in a Standard Result."""
        return self.strength(element, -self.elements[element].boosts)

    def attribute(self, element: Element) -> int:
        """Each Wound halves the Attribute, rounding down. A negative Attribute stays as it is."""
        whole = self.elements[element].attribute
        wounds = sum(condition.halves == element for condition in self.conditions.values())
        return min(whole, whole // 2**wounds)

    def is_locked(self, element: Element, chakra: int) -> bool:
        """Whether a lock or a Restraint has switched a Chakra off."""
        bound = any(condition.binds == element for condition in self.conditions.values())
        return bound or self.elements[element].is_locked(chakra)

    def belongings(self) -> dict[str, Synced]:
        """Each item and Art, as it would be in a Chakra."""
        items = {name: Synced(name, "equipment", item.bonus) for name, item in self.items.items()}
        return items | {name: Synced(name, "art", art.bonus) for name, art in self.arts.items()}

    def limit(self, vital: Vital) -> int:
        return self.aura_limit if vital == "aura" else self.health_limit

    def healed(self, vital: Vital, amount: int) -> Self:
        """Healing stops at the limit, and never lowers a value that is over it already."""
        held = self.counters[vital]
        value = max(held, min(self.limit(vital), held + amount))
        return replace(self, counters={**self.counters, vital: value})

    def harm(self) -> Harm:
        health = self.counters["health"]
        if health < 2:
            return "wounded" if health else "downed"
        return "bruised" if health < self.health_limit else "healthy"

    def bonuses(self, element: Element) -> Iterator[Modifier]:
        """The bonuses that enter every Challenge in an element by themselves."""
        yield Modifier(ATTRIBUTES[element], self.attribute(element), category="attribute")
        for chakra, synced in enumerate(self.elements[element].chakra, 1):
            if synced:
                counts = not self.is_locked(element, chakra)
                yield Modifier(synced.name, synced.bonus, counts, synced.category)
        for name, boon in self.boons.items():
            if boon.element in (None, element):
                yield Modifier(name, boon.bonus, category="boon")

    def bonus(self, element: Element) -> int:
        """The sum of the standing bonuses: the highest of each category."""
        return sum(b.value for b in highest(list(self.bonuses(element))) if b.counts)

    def defense(self, element: Element) -> int:
        """The Standard Result, with the standing bonuses and no Aid."""
        standard = self.unlocked(element) * self.standard_strength(element) // 2
        return max(0, standard + self.bonus(element)) if standard else 0

    def conceal(self) -> Self:
        return replace(self, memo=Memo())

    def without_condition(self, name: str) -> Self:
        """Free of a Condition, and of the Chakra locks that it held."""
        freed = self
        for element, ki in self.elements.items():
            locks = tuple(lock for lock in ki.chakra_locks if lock.condition != name)
            freed = freed.change(element, chakra_locks=locks)
        return replace(freed, conditions=without(self.conditions, name))

    def rested(self) -> Self:
        """The character after a Scene's end."""
        elements = {element: ki.rested() for element, ki in self.elements.items()}
        aura = max(self.counters["aura"], self.aura_limit)
        return replace(self, elements=elements, counters={**self.counters, "aura": aura})

    def carried(self) -> Self:
        """The character as it enters another campaign: rested, and without Compensation Ki."""
        boons = {name: boon for name, boon in self.boons.items() if not boon.expires}
        character = replace(self, boons=boons, compensation_ki=0, compensation_ki_carried=0)
        for name, condition in self.conditions.items():
            character = character.without_condition(name) if condition.expires else character
        return character.rested()

    def check(self) -> None:
        missing = [name for name in ELEMENTS if name not in self.elements]
        if missing := missing + [name for name in STARTING_COUNTERS if name not in self.counters]:
            raise Refusal("bad_value", f"{self.name} has no {missing[0].title()}.")
        for element, ki in self.elements.items():
            if ki.locked > ki.ki:
                raise Refusal("bad_value", f"{self.name} has only {ki.ki} {element.title()} Ki.")
            if ki.charge > ki.charge_limit:
                detail = f"{self.whose(element)} Charge would be over its limit."
                raise Refusal("bad_value", detail)

    def sheet(self) -> "Sheet":
        return Sheet(
            **self.identity(),
            circle=self.circle,
            compensation_ki=self.compensation_ki,
            elements={element: self._ki_sheet(element) for element in ELEMENTS},
            counters=self.counters,
            aura_limit=self.aura_limit,
            boons=self.boons,
            conditions=self.conditions,
            health_limit=self.health_limit,
            harm=self.harm(),
            items=self.items,
            arts=self.arts,
            **asdict(self.background),
        )

    def _ki_sheet(self, element: Element) -> "KiSheet":
        ki = self.elements[element]
        return KiSheet(
            ki=ki.ki,
            locked=self.locked(element),
            base=ki.base,
            strength=self.strength(element),
            boosts=ki.boosts,
            breaks=self.breaks(element),
            bonus_ki=ki.bonus_ki,
            aid=ki.aid,
            attribute=self.attribute(element),
            charge=ki.charge,
            charge_limit=ki.charge_limit,
            defense=self.defense(element),
            aspect=ki.aspect,
            chakra=tuple(
                ChakraSheet(synced, self.is_locked(element, n))
                for n, synced in enumerate(ki.chakra, 1)
            ),
            chakra_to_choose=ki.locks_to_choose(),
            bonus=self.bonus(element),
        )


def highest(bonuses: list[Modifier]) -> tuple[Modifier, ...]:
    """The same bonuses, of which only the highest in each category still counts."""
    best: dict[str | None, Modifier] = {}
    for bonus in bonuses:
        if bonus.counts and (
            bonus.category not in best or bonus.value > best[bonus.category].value
        ):
            best[bonus.category] = bonus
    return tuple(b if b is best.get(b.category) else replace(b, counts=False) for b in bonuses)


class ChakraSheet(Value):
    synced: Synced | None
    locked: bool


class KiSheet(Value):
    """`ki` counts locked Ki too. `locked`, `breaks` and `attribute` allow for Conditions.

    `bonus` is all that enters a Challenge by itself: the Attribute, Boons and what is synced.
    """

    ki: int
    locked: int
    base: int
    strength: int
    boosts: int
    breaks: int
    bonus_ki: bool
    aid: int
    attribute: int
    charge: int
    charge_limit: int
    defense: int
    aspect: Aspect | None
    chakra: tuple[ChakraSheet, ...]
    chakra_to_choose: int
    bonus: int = 0


class Sheet(state.Identity):
    circle: int
    compensation_ki: int
    elements: dict[Element, KiSheet]
    counters: dict[str, int]
    aura_limit: int
    boons: dict[str, Boon]
    conditions: dict[str, Condition]
    health_limit: int = STARTING_COUNTERS["health"]
    harm: Harm = "healthy"
    items: dict[str, Item] = {}
    arts: dict[str, Art] = {}
    path: str | None = None
    grace: str | None = None
    lineage: str | None = None
    clan: str | None = None
    description: str | None = None
