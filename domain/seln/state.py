"""A Seln Alora character, and the sheet worked out from it."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self, get_args

from msgspec import Meta
from msgspec.structs import replace

from ..core import state
from ..core.odds import Modifier
from ..core.refusals import Refusal
from ..core.values import Amount, Name, Natural, Signed, Value

Element = Literal["air", "water", "earth", "fire"]
ELEMENTS: tuple[Element, ...] = get_args(Element)
ATTRIBUTES = {"air": "Insight", "water": "Charm", "earth": "Prowess", "fire": "Drive"}
Category = Literal["attribute", "art", "equipment", "boon", "circumstantial"]
GEAR: dict[str, str] = dict.fromkeys(("weapon", "armor", "armour", "gear", "item"), "equipment")
Aspect = Literal["light", "dark"]
Base = Literal[6, 8, 10]

STEP = 2  # sides gained by a Boost, or lost by a Break
STRONGEST = 12
HIGHEST_CIRCLE = 4
MOST_KI = 20  # in one element, however it is adjusted
MOST_CHAKRA = 20
STARTING_COUNTERS = {"aura": 5, "health": 2, "armor": 0, "essence": 0}

Circle = Annotated[int, Meta(ge=1, le=HIGHEST_CIRCLE)]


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


class Boon(Value):
    """A lasting bonus, in one element or in all."""

    bonus: Signed
    element: Element | None


class Condition(Value):
    """Its locks and Breaks last until it ends, whatever Challenges and Scenes pass."""

    severity: Amount
    ki_locks: dict[Element, Amount]
    breaks: dict[Element, Amount]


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
    compensation_ki_carried: Natural = 0  # of those, the ones from the Session before
    boons: dict[str, Boon] = {}
    conditions: dict[str, Condition] = {}
    memo: Memo = Memo()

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

    def bonuses(self, element: Element) -> Iterator[Modifier]:
        """The bonuses that enter every Challenge in an element by themselves."""
        ki = self.elements[element]
        yield Modifier(ATTRIBUTES[element], ki.attribute, category="attribute")
        for chakra, synced in enumerate(ki.chakra, 1):
            if synced:
                yield Modifier(synced.name, synced.bonus, not ki.is_locked(chakra), synced.category)
        for name, boon in self.boons.items():
            if boon.element in (None, element):
                yield Modifier(name, boon.bonus, category="boon")

    def defense(self, element: Element) -> int:
        """The Standard Result, with the standing bonuses and no Aid."""
        standard = self.unlocked(element) * self.standard_strength(element) // 2
        bonus = sum(b.value for b in highest(list(self.bonuses(element))) if b.counts)
        return max(0, standard + bonus) if standard else 0

    def conceal(self) -> Self:
        return replace(self, memo=Memo())

    def check(self) -> None:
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
            attribute=ki.attribute,
            charge=ki.charge,
            charge_limit=ki.charge_limit,
            defense=self.defense(element),
            aspect=ki.aspect,
            chakra=tuple(ChakraSheet(s, ki.is_locked(n)) for n, s in enumerate(ki.chakra, 1)),
            chakra_to_choose=ki.locks_to_choose(),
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
    """`ki` counts locked Ki too. `locked` and `breaks` include those that Conditions hold."""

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


class Sheet(state.Identity):
    circle: int
    compensation_ki: int
    elements: dict[Element, KiSheet]
    counters: dict[str, int]
    aura_limit: int
    boons: dict[str, Boon]
    conditions: dict[str, Condition]
