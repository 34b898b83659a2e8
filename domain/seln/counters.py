"""Aura, Health and whatever else is counted on a sheet."""

from typing import Annotated

from msgspec.structs import replace

from ..core.commands import Effect
from ..core.events import CharacterEvent, Events, Open
from ..core.names import Names, same, tidy
from ..core.refusals import Refusal, check_limit
from ..core.values import Amount, Name, Signed, doc
from ..core.words import aside, listed, moved
from .elements import Source
from .harm.track import LimitPassed, harm_changed
from .state import Character
from .table import Play, Rules

MOST_COUNTERS = 50


def _add(character: Character, counter: str, amount: int) -> Character:
    value = max(0, character.counters.get(counter, 0) + amount)
    return replace(character, counters={**character.counters, counter: value})


class CounterChanged(CharacterEvent[Character], Open, tag="counter_changed"):
    counter: str
    amount: int
    value: int
    source: str | None

    def evolve(self, character: Character) -> Character:
        return _add(character, self.counter, self.amount)

    def narrate(self, names: Names) -> str:
        whose = f"{names[self.character]}'s {self.counter.title()}"
        return f"{whose} goes {moved(self.amount)}, to {self.value}{aside(self.source)}."


class DamageTaken(CharacterEvent[Character], Open, tag="damage_taken"):
    amount: int
    from_aura: int
    from_health: int
    source: str | None

    def evolve(self, character: Character) -> Character:
        return _add(_add(character, "aura", -self.from_aura), "health", -self.from_health)

    def narrate(self, names: Names) -> str:
        taken = f"{names[self.character]} takes {self.amount} damage{aside(self.source)}"
        losses = {"Aura": self.from_aura, "Health": self.from_health}
        lost = listed(f"{amount} from {counter}" for counter, amount in losses.items() if amount)
        return f"{taken}: {lost}." if lost else f"{taken}."


class DamageRecounted(CharacterEvent[Character], Open, tag="damage_recounted"):
    """What Aura and Health gain, or lose, once the attack in entry `roll` is corrected."""

    roll: int
    aura: int
    health: int

    def evolve(self, character: Character) -> Character:
        return _add(_add(character, "aura", self.aura), "health", self.health)

    def narrate(self, names: Names) -> str:
        changes = {"Aura": self.aura, "Health": self.health}
        told = listed(f"{counter} goes {moved(by)}" for counter, by in changes.items() if by)
        whose = f"{names[self.character]}'s"
        return f"With the damage counted again, {whose} {told or 'Aura and Health are the same'}."


def damage(character: Character, amount: int, source: str | None) -> DamageTaken:
    aura = min(amount, character.counters["aura"])
    health = min(amount - aura, character.counters["health"])
    return DamageTaken(character.id, amount, aura, health, source)


def by_house_rules(rules: Rules, taken: DamageTaken) -> DamageTaken:
    is_capped = rules.one_health_a_hit and taken.from_health > 1
    return replace(taken, from_health=1) if is_capped else taken


def hurt(play: Play, character: Character, amount: int, source: str | None) -> Events:
    yield by_house_rules(play.table.rules, damage(character, amount, source))
    yield from harm_changed(play, character, by_damage=True)


class Damage(Effect, tag="damage"):
    """Deal damage. It comes off Aura, then Health."""

    positional = "character amount"
    example = "damage Mei 3 from falling"

    amount: Amount
    source: Source = None

    def affect(self, play: Play, character: Character) -> Events:
        yield from hurt(play, character, self.amount, self.source)


class ChangeCounter(Effect, tag="change_counter"):
    """Add to a counter or take from it. A new name, such as Pressure, starts a new one."""

    positional = "character counter amount"
    aliases = ("counter",)
    example = "counter Mei pressure +1"

    counter: Name
    amount: Annotated[Signed, doc("Negative to take away")]
    source: Source = None

    def affect(self, play: Play, character: Character) -> Events:
        counter = same(self.counter, character.counters) or tidy(self.counter).lower()
        check_limit(len({*character.counters, counter}), MOST_COUNTERS, "counters", "A character")
        held = character.counters.get(counter, 0)
        if held + self.amount < 0:
            raise Refusal("not_enough", f"{character.name} has only {held} {counter.title()}.")
        yield CounterChanged(character.id, counter, self.amount, held + self.amount, self.source)
        yield from harm_changed(play, character)
        if counter in ("aura", "health") and self.amount > 0:
            limit = character.limit(counter)
            if held + self.amount > limit:
                yield LimitPassed(character.id, counter, limit)
