"""Conditions, and the locks and Breaks that they hold."""

from collections.abc import Collection
from itertools import chain, count
from typing import Annotated

from msgspec.structs import replace

from ..core.commands import Effect
from ..core.events import CharacterEvent, Events, Open
from ..core.names import Names, fresh, pick, same, tidy
from ..core.refusals import check_limit
from ..core.values import Amount, Count, Name, Value, doc, without
from ..core.words import aside, ordinal
from .chakra import lock_chakra
from .encounters.durations import Lasts, Rounds, duration, set_duration
from .locks import check_lockable
from .state import Character, Condition, Element
from .table import Play

MOST_CONDITIONS = 50

ConditionName = Annotated[Name, doc("The Condition's name")]
KiLocks = Annotated[dict[Element, Count], doc("Ki that it locks, by element", word="locks")]
ChakraLocks = Annotated[dict[Element, Count], doc("Chakra that it locks, by element")]
Breaks = Annotated[dict[Element, Count], doc("Breaks that it holds, by element")]


class ConditionInflicted(CharacterEvent[Character], Open, tag="condition_inflicted"):
    condition: str
    severity: int
    ki_locks: dict[Element, int]
    breaks: dict[Element, int]

    def evolve(self, character: Character) -> Character:
        condition = Condition(self.severity, self.ki_locks, self.breaks)
        return replace(character, conditions={**character.conditions, self.condition: condition})

    def narrate(self, names: Names) -> str:
        terms = [f"Severity {self.severity}"] if self.severity else []
        terms += [f"{n} {element.title()} Ki locked" for element, n in self.ki_locks.items()]
        terms += [f"{element.title()} Broken by {n}" for element, n in self.breaks.items()]
        return f"{names[self.character]} suffers {self.condition}{aside(', '.join(terms))}."


class ConditionEnded(CharacterEvent[Character], Open, tag="condition_ended"):
    expires = True

    condition: str

    def evolve(self, character: Character) -> Character:
        for element, ki in character.elements.items():
            locks = tuple(lock for lock in ki.chakra_locks if lock.condition != self.condition)
            character = character.change(element, chakra_locks=locks)
        return replace(character, conditions=without(character.conditions, self.condition))

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} is free of {self.condition}."


def check_room(conditions: Collection[str], holder: str = "A character") -> None:
    check_limit(len(conditions) + 1, MOST_CONDITIONS, "Conditions", holder)


def another(name: str, conditions: Collection[str]) -> str:
    """`Fire Wound`, then `2nd Fire Wound`. A number after the name would be read as an amount."""
    names = chain([name], (f"{ordinal(number)} {name}" for number in count(2)))
    return tidy(next(each for each in names if not same(each, conditions)))


class Affliction(Value):
    """A Condition to inflict."""

    name: Name
    severity: Amount = 0
    ki_locks: KiLocks = {}
    chakra_locks: ChakraLocks = {}
    breaks: Breaks = {}
    rounds: Rounds = None
    until: Lasts = None

    def inflict(self, play: Play, character: Character) -> Events:
        check_room(character.conditions)
        for element, ki in self.ki_locks.items():
            check_lockable(character, element, ki)
        name = fresh(self.name, character.conditions)
        yield ConditionInflicted(character.id, name, self.severity, self.ki_locks, self.breaks)
        for element, chakra in self.chakra_locks.items():
            for _ in range(chakra):
                yield from lock_chakra(play, character.id, element, condition=name)
        yield from set_duration(character.id, "conditions", name, duration(self.rounds, self.until))


class InflictCondition(Effect, tag="inflict_condition"):
    """Inflict a Condition. Its locks and Breaks last until it ends."""

    positional = "character condition severity"
    aliases = ("inflict",)
    example = "inflict Mei Wounded 3 locks earth 1 breaks fire 1"

    condition: ConditionName
    severity: Amount = 0
    ki_locks: KiLocks = {}
    chakra_locks: ChakraLocks = {}
    breaks: Breaks = {}
    rounds: Rounds = None
    until: Lasts = None

    def affect(self, play: Play, character: Character) -> Events:
        terms = self.condition, self.severity, self.ki_locks, self.chakra_locks, self.breaks
        yield from Affliction(*terms, self.rounds, self.until).inflict(play, character)


class EndCondition(Effect, tag="end_condition"):
    """End a Condition, and free all that it held."""

    positional = "character condition"
    aliases = ("cure",)
    example = "cure Mei Wounded"

    condition: ConditionName

    def affect(self, play: Play, character: Character) -> Events:
        yield ConditionEnded(character.id, pick(self.condition, character.conditions, "Condition"))
