"""Conditions, and the locks and Breaks that they hold."""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import chain, count
from typing import Annotated, Any

from msgspec.structs import replace

from ..core.commands import Effect
from ..core.events import CharacterEvent, Event, Events, Open
from ..core.names import Names, fresh, pick, same, tidy
from ..core.refusals import Gone, Misnamed, Refusal, check_limit
from ..core.state import Campaign
from ..core.values import Amount, Count, Name, Value, doc
from ..core.words import ordinal, terms
from .chakra import lock_chakra
from .encounters.durations import Lasts, Rounds, duration, duration_in_name, set_duration
from .locks import check_lockable
from .state import Character, Condition, Element
from .table import Play

MOST_CONDITIONS = 50
_NUMBER = re.compile("^[0-9]+(st|nd|rd|th) ")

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
        effects = terms(
            self.severity and f"Severity {self.severity}",
            *(f"{n} {element.title()} Ki locked" for element, n in self.ki_locks.items()),
            *(f"{element.title()} Broken by {n}" for element, n in self.breaks.items()),
        )
        return f"{names[self.character]} suffers {self.condition}{effects}."

    def notice(self) -> str | None:
        return duration_in_name(self.condition)


class ConditionEnded(CharacterEvent[Character], Open, tag="condition_ended"):
    expires = True

    condition: str

    def evolve(self, character: Character) -> Character:
        return character.without_condition(self.condition)

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} is free of {self.condition}."


def check_cure(campaign: Campaign[Character, Any], text: str, played: Iterable[Event]) -> None:
    """A cure can be kept though its Condition is gone, unless `text` now names another."""
    for ended in (event for event in played if isinstance(event, ConditionEnded)):
        character = campaign.characters.get(ended.character)
        if character and ended.condition not in character.conditions:
            try:
                other = condition_called(text, character.conditions)
            except Refusal:
                continue
            raise Gone("gone", f"{character.name} has no {ended.condition}, but {other}.")


def check_room(conditions: Collection[str], holder: str = "A character") -> None:
    check_limit(len(conditions) + 1, MOST_CONDITIONS, "Conditions", holder)


def unused_name(name: str, conditions: Collection[str]) -> str:
    """`Fire Wound`, then `2nd Fire Wound`. A number after the name would be read as an amount."""
    names = chain([name], (f"{ordinal(number)} {name}" for number in count(2)))
    return tidy(next(each for each in names if not same(each, conditions)))


def renumbered(name: str, conditions: Collection[str]) -> str:
    return unused_name(_NUMBER.sub("", name), conditions)


def with_numbered(character: Character, name: str, condition: Condition) -> Character:
    """Add a Wound or a Restraint.

    A void or an amendment may have given its name to an earlier one, which is then renumbered.
    """
    conditions = character.conditions
    if name in conditions:
        moved = renumbered(name, conditions)
        conditions = {moved if each == name else each: held for each, held in conditions.items()}
        for element, ki in character.elements.items():
            locks = [
                replace(x, condition=moved) if x.condition == name else x for x in ki.chakra_locks
            ]
            character = character.change(element, chakra_locks=tuple(locks))
    return replace(character, conditions={**conditions, name: condition})


def condition_called(
    text: str, conditions: Mapping[str, Condition], noun: str = "Condition"
) -> str:
    """The Condition that `text` names.

    `Fire Wound` never matches `2nd Fire Wound`. If it did, voiding the first Wound would move its
    cure to the second.
    """
    name = pick(text, conditions, noun)
    numbered = (conditions[name].halves or conditions[name].binds) and _NUMBER.match(name)
    if numbered and not text[0].isdecimal():
        raise Misnamed(
            "unknown_condition", f"There is no {noun} called {text}. Did you mean {name}?"
        )
    return name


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
        fields = self.condition, self.severity, self.ki_locks, self.chakra_locks, self.breaks
        yield from Affliction(*fields, self.rounds, self.until).inflict(play, character)


class EndCondition(Effect, tag="end_condition"):
    """End a Condition, and free all that it held."""

    positional = "character condition"
    aliases = ("cure",)
    example = "cure Mei Wounded"

    condition: ConditionName

    def affect(self, play: Play, character: Character) -> Events:
        yield ConditionEnded(character.id, condition_called(self.condition, character.conditions))

    def check_keepable(self, campaign: Campaign[Character, Any], played: Iterable[Event]) -> None:
        check_cure(campaign, self.condition, played)
