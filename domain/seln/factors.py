"""The values that make a roll what it is, for a trace to follow back."""

from collections.abc import Callable, Collection, Iterator
from functools import partial

from msgspec.structs import replace

from ..core.events import Factor
from ..core.odds import Modifier
from ..core.words import counted
from .state import Character, Element, highest
from .table import Foe, Table


def factors(
    character: Character,
    element: Element,
    sources: Collection[str],
    *,
    bonus_ki: bool,
    standard: bool,
    aid: bool = True,
) -> Iterator[Factor]:
    """`sources` names the bonuses that counted."""
    ki, stored = character.elements[element], partial(_stored, character, element)

    def passing(field: str, held: str, lacked: str, *, stacks: bool = False) -> Factor:
        """A factor that a Scene's end clears or lessens."""
        if getattr(ki, field):
            return stored(field, held, stacks=stacks)
        return replace(stored(field, lacked), lacks=True, this_scene=True)

    yield stored("ki", f"{ki.ki} {element.title()} Ki")
    yield stored("base", f"d{ki.base} at rest")
    if ki.locked:
        yield stored("locked", f"{ki.locked} Ki locked", stacks=True)
    else:
        yield replace(stored("locked", "Ki no longer locked"), lacks=True)
    yield passing("breaks", counted(ki.breaks, "Break"), "a Break gone", stacks=True)
    if aid:
        yield passing("aid", f"+{ki.aid} Aid", "Aid gone")
    if not standard:
        yield passing("boosts", counted(ki.boosts, "Boost"), "a Boost gone", stacks=True)
    if bonus_ki or not (standard or ki.bonus_ki):
        yield passing("bonus_ki", "the Bonus Ki", "the Bonus Ki gone")
    yield from _condition_factors(character, element)
    yield from _bonus_factors(character, element, sources)


def _stored(
    character: Character, element: Element, field: str, text: str, *, stacks: bool = False
) -> Factor:
    def read(character: Character) -> object:
        return getattr(character.elements[element], field)

    return Factor(character.id, text, read, stacks, paths=(f"elements.{element}.{field}",))


def _condition_factors(character: Character, element: Element) -> Iterator[Factor]:
    def bearing(character: Character) -> frozenset[str]:
        conditions = character.conditions.items()
        return frozenset(n for n, c in conditions if element in (*c.ki_locks, *c.breaks, c.binds))

    factor = partial(Factor, character.id, paths=("conditions",))
    for name in sorted(bearing(character)):
        yield factor(f"the Condition {name}", partial(_condition, name))
    yield factor("a Condition ended", bearing, lacks=True)


def _bonus_factors(
    character: Character, element: Element, sources: Collection[str]
) -> Iterator[Factor]:
    def held(character: Character) -> frozenset[str]:
        return frozenset(bonus.source for bonus in character.bonuses(element) if bonus.value)

    own = (f"elements.{element}.{field}" for field in ("attribute", "chakra", "chakra_locks"))
    factor = partial(Factor, character.id, paths=(*own, "boons", "conditions"))
    for bonus in character.bonuses(element):
        if bonus.source in sources and bonus.value:
            yield factor(f"{bonus.value:+} from {bonus.source}", partial(_has, element, bonus))
        elif not bonus.counts:
            yield factor(f"{bonus.source} locked", partial(_has, element, bonus))
    yield factor("a bonus gone", held, lacks=True)


def defense_factors(character: Character, element: Element) -> Iterator[Factor]:
    bonuses = highest(list(character.bonuses(element)))
    sources = {bonus.source for bonus in bonuses if bonus.counts}
    for factor in factors(character, element, sources, bonus_ki=False, standard=True, aid=False):
        yield replace(factor, text=f"{factor.text} in {character.name}'s Defense")


def foe_defense_factor(foe: Foe, element: Element) -> Factor:
    """A foe's Defense stacks: every entry that raised, lowered or swapped it is a cause."""
    defense, read = foe.defense(element), _on_foe(foe, lambda each: each.defense(element))
    if defense is None:
        return Factor(foe.id, f"{element.title()} is ineffective on {foe.name}", read, lacks=True)
    return Factor(foe.id, f"{foe.name}'s {element.title()} Defense of {defense}", read, stacks=True)


def fury_factor(foe: Foe) -> Factor:
    return Factor(foe.id, f"{foe.fury:+} fury", _on_foe(foe, lambda each: each.fury), stacks=True)


def _on_foe(foe: Foe, read: Callable[[Foe], object]) -> Callable[[Table], object]:
    return lambda table: read(table.foes[foe.id]) if foe.id in table.foes else None


def _condition(name: str, character: Character) -> object:
    """The parts of a Condition that bear on a roll: not its Severity or its duration."""
    held = character.conditions.get(name)
    return held and (held.ki_locks, held.breaks, held.halves, held.binds)


def _has(element: Element, bonus: Modifier, character: Character) -> bool:
    return bonus in character.bonuses(element)
