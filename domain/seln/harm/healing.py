"""Healing, treatment and Downtime."""

from collections.abc import Iterable
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from ...core.commands import Access, Command, Effect
from ...core.events import CharacterEvent, Event, Events, Open
from ...core.names import Names
from ...core.refusals import Gone
from ...core.state import Campaign
from ...core.values import MOST, CharacterRef, Count, doc, read
from ...core.words import aside, counted, listed, part_of
from ..conditions import ConditionEnded, ConditionName, check_cure, condition_called
from ..elements import Source
from ..state import Character, Vital
from ..table import Play
from .track import harm_changed


class Healed(CharacterEvent[Character], Open, tag="healed"):
    """`excess` is the part of the `amount` that the limit stopped."""

    counter: Vital
    amount: int
    excess: int
    source: str | None

    def evolve(self, character: Character) -> Character:
        return character.healed(self.counter, self.amount)

    def narrate(self, names: Names) -> str:
        who, counter = names[self.character], self.counter.title()
        if self.excess == self.amount:
            return f"{who}'s {counter} is full already."
        return f"{who} regains {part_of(self.amount, self.excess)} {counter}{aside(self.source)}."


class SeverityEased(CharacterEvent[Character], Open, tag="severity_eased"):
    condition: str
    amount: int
    severity: int
    source: str | None

    def check_keepable(self, campaign: Campaign[Character, Any]) -> None:
        character = campaign.characters.get(self.character)
        if character and self.condition not in character.conditions:
            raise Gone("gone", f"{character.name} has no {self.condition}.")

    def evolve(self, character: Character) -> Character:
        if (held := character.conditions.get(self.condition)) is None:
            return character
        eased = replace(held, severity=max(0, held.severity - self.amount))
        return replace(character, conditions={**character.conditions, self.condition: eased})

    def narrate(self, names: Names) -> str:
        whose = f"{names[self.character]}'s {self.condition}"
        return f"{whose} eases to Severity {self.severity}{aside(self.source)}."


class DowntimePassed(Open, tag="downtime_passed"):
    seasons: int
    convalescing: tuple[str, ...]

    def involves(self) -> tuple[str, ...]:
        return self.convalescing

    def narrate(self, names: Names) -> str:
        who = listed(names[id] for id in self.convalescing)
        resting = f", with {who} convalescing" if who else ""
        return f"Downtime: {counted(self.seasons, 'season')}{resting}."


def _ease(character: Character, name: str, amount: int, source: str | None = None) -> Events:
    if (left := character.conditions[name].severity - amount) > 0:
        yield SeverityEased(character.id, name, amount, left, source)
    else:
        yield ConditionEnded(character.id, name)


class Heal(Effect, tag="heal"):
    """Give back Health or Aura, up to the limit."""

    defers = True
    positional = "character amount counter"
    example = "heal Mei 2 aura"

    amount: Count
    counter: Vital = "health"
    source: Source = None

    def affect(self, play: Play, character: Character) -> Events:
        healed = character.healed(self.counter, self.amount)
        gained = healed.counters[self.counter] - character.counters[self.counter]
        yield Healed(character.id, self.counter, self.amount, self.amount - gained, self.source)
        yield from harm_changed(play, character)


class Treat(Effect, tag="treat"):
    """Take Severity off one Condition, as medical care does. At 0 it ends."""

    positional = "character condition amount"
    example = 'treat Mei "Fire Wound" 10'

    condition: ConditionName
    amount: Annotated[int, Meta(ge=1, le=MOST)]
    source: Source = None

    def affect(self, play: Play, character: Character) -> Events:
        name = condition_called(self.condition, character.conditions)
        yield from _ease(character, name, self.amount, self.source)

    def check_keepable(self, campaign: Campaign[Character, Any], played: Iterable[Event]) -> None:
        check_cure(campaign, self.condition, played)


class Downtime(Command, tag="downtime"):
    """Let seasons pass. Each takes 1 off every Severity, or 2 for someone who convalesces."""

    access = Access.STORYTELLER
    positional = "seasons"
    example = "downtime 2 convalescing Mei"

    seasons: Annotated[Count, read("as_a_unit")]
    convalescing: Annotated[tuple[CharacterRef, ...], Meta(max_length=100), doc("Who rests")] = ()

    def decide(self, play: Play) -> Events:
        resting = [play.character(id) for id in dict.fromkeys(self.convalescing)]
        yield DowntimePassed(self.seasons, tuple(c.id for c in resting if not c.hidden))
        yield from self._ease_all(play)

    def keep(self, play: Play, played: Iterable[Event]) -> Events:
        yield from (event for event in played if isinstance(event, DowntimePassed))
        yield from self._ease_all(play)

    def eases(self, character: str) -> int:
        return self.seasons * (2 if character in self.convalescing else 1)

    def _ease_all(self, play: Play) -> Events:
        for character in play.characters():
            for name, held in sorted(character.conditions.items()):
                if held.severity or held.binds:
                    yield from _ease(character, name, self.eases(character.id))
