"""The values on a sheet that make a roll what it is, for a trace to follow back."""

from collections.abc import Callable, Collection, Iterator
from functools import partial

from msgspec.structs import replace

from ..core.events import Factor
from ..core.odds import Modifier
from ..core.words import counted
from .state import Character, Element, highest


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
    ki = character.elements[element]

    def factor(text: str, read: Callable[[Character], object], *, stacks: bool = False) -> Factor:
        return Factor(character.id, text, read, stacks)

    yield factor(f"{ki.ki} {element.title()} Ki", lambda c: c.elements[element].ki)
    yield factor(f"d{ki.base} at rest", lambda c: c.elements[element].base)
    yield factor(f"{ki.locked} Ki locked", lambda c: c.elements[element].locked, stacks=True)
    yield factor(counted(ki.breaks, "Break"), lambda c: c.elements[element].breaks, stacks=True)
    if aid:
        yield factor(f"+{ki.aid} Aid", lambda c: c.elements[element].aid)
    if not standard:
        yield factor(counted(ki.boosts, "Boost"), lambda c: c.elements[element].boosts, stacks=True)
    if bonus_ki:
        yield factor("the Bonus Ki", lambda c: c.elements[element].bonus_ki)
    for name, condition in character.conditions.items():
        if element in condition.ki_locks or element in condition.breaks:
            yield factor(f"the Condition {name}", partial(_condition, name))
    for bonus in character.bonuses(element):
        if bonus.source in sources and bonus.value:
            yield factor(f"{bonus.value:+} from {bonus.source}", partial(_has, element, bonus))
        elif not bonus.counts:
            yield factor(f"{bonus.source} locked", partial(_has, element, bonus))


def defense_factors(character: Character, element: Element) -> Iterator[Factor]:
    bonuses = highest(list(character.bonuses(element)))
    sources = {bonus.source for bonus in bonuses if bonus.counts}
    for factor in factors(character, element, sources, bonus_ki=False, standard=True, aid=False):
        yield replace(factor, text=f"{factor.text} in {character.name}'s Defense")


def _condition(name: str, character: Character) -> object:
    return character.conditions.get(name)


def _has(element: Element, bonus: Modifier, character: Character) -> bool:
    return bonus in character.bonuses(element)
