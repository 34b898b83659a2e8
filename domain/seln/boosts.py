"""Boosts and Breaks: the steps up and down in an element's strength."""

from typing import Any

from ..core.events import Events
from ..core.names import Names
from ..core.refusals import Refusal
from ..core.values import Count
from ..core.words import aside, counted
from .elements import ElementEffect, ElementEvent, Source, held_by_conditions
from .state import STEP, STRONGEST, Character, Ki
from .table import Play


class BoostApplied(ElementEvent, tag="boost_applied"):
    steps: int
    strength: int
    source: str | None

    def alter(self, ki: Ki) -> dict[str, Any]:
        return {"boosts": ki.boosts + self.steps}

    def narrate(self, names: Names) -> str:
        return f"{self.whose(names)} is Boosted to d{self.strength}{aside(self.source)}."


class BreakApplied(ElementEvent, tag="break_applied"):
    steps: int
    strength: int
    source: str | None

    def alter(self, ki: Ki) -> dict[str, Any]:
        return {"breaks": ki.breaks + self.steps}

    def narrate(self, names: Names) -> str:
        return f"{self.whose(names)} is Broken to d{self.strength}{aside(self.source)}."


class BoostLost(ElementEvent, tag="boost_lost"):
    steps: int

    def narrate(self, names: Names) -> str:
        return f"{self.whose(names)} goes no higher than d12: {counted(self.steps, 'Boost')} lost."


class BreakLost(ElementEvent, tag="break_lost"):
    steps: int

    def narrate(self, names: Names) -> str:
        return f"{self.whose(names)} goes no lower than d0: {counted(self.steps, 'Break')} lost."


class BreakHealed(ElementEvent, tag="break_healed"):
    steps: int
    source: str | None

    def alter(self, ki: Ki) -> dict[str, Any]:
        return {"breaks": max(0, ki.breaks - self.steps)}

    def narrate(self, names: Names) -> str:
        return (
            f"{self.whose(names)} is healed of {counted(self.steps, 'Break')}{aside(self.source)}."
        )


class StrengthRestored(ElementEvent, tag="strength_restored"):
    """Notice that the roll before it cleared Boosts or Breaks."""

    def narrate(self, names: Names) -> str:
        return f"{self.whose(names)} returns to its own strength."


class Steps(ElementEffect):
    positional = "character element steps"

    steps: Count = 1
    source: Source = None


class Boost(Steps, tag="boost"):
    """Raise an element's dice a step, up to d12, until its next Challenge or the Scene's end."""

    example = "boost Mei fire"

    def affect(self, play: Play, character: Character) -> Events:
        room = (STRONGEST - character.strength(self.element)) // STEP
        if steps := min(self.steps, room):
            strength = character.strength(self.element, steps)
            yield BoostApplied(character.id, self.element, steps, strength, self.source)
        if steps < self.steps:
            yield BoostLost(character.id, self.element, self.steps - steps)


class Break(Steps, tag="break"):
    """Lower an element's dice a step, down to d0, until its next Challenge."""

    example = "break Mei air 2 from poison"

    def affect(self, play: Play, character: Character) -> Events:
        room = character.strength(self.element) // STEP
        if steps := min(self.steps, room):
            strength = character.strength(self.element, -steps)
            yield BreakApplied(character.id, self.element, steps, strength, self.source)
        if steps < self.steps:
            yield BreakLost(character.id, self.element, self.steps - steps)


class HealBreak(Steps, tag="heal_break"):
    """Remove a Break, as medicine does."""

    aliases = ("heal",)
    example = "heal Mei air"

    def affect(self, play: Play, character: Character) -> Events:
        breaks = character.elements[self.element].breaks
        if self.steps > breaks:
            detail = f"{character.whose(self.element)} has {counted(breaks, 'Break')} to heal."
            held = character.breaks(self.element) - breaks
            raise Refusal("not_broken", detail + held_by_conditions(held))
        yield BreakHealed(character.id, self.element, self.steps, self.source)
