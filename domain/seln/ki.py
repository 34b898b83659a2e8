"""What changes the dice: Boosts, Breaks, Bonus Ki, Compensation Ki and locks."""

from typing import Any

from msgspec.structs import replace

from ..commands import Access, Command, Effect
from ..events import CharacterEvent, Events, Open
from ..names import Names
from ..refusals import Refusal
from ..values import CharacterRef, Count
from ..words import aside, counted
from .element import ElementEffect, ElementEvent, Source
from .state import STEP, STRONGEST, Character, Element, Ki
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


class BonusKiGranted(ElementEvent, tag="bonus_ki_granted"):
    source: str | None

    def alter(self, ki: Ki) -> dict[str, Any]:
        return {"bonus_ki": True}

    def narrate(self, names: Names) -> str:
        return f"{self.whose(names)} gains a Bonus Ki{aside(self.source)}."


class BonusKiLost(ElementEvent, tag="bonus_ki_lost"):
    def narrate(self, names: Names) -> str:
        return f"{self.whose(names)} holds a Bonus Ki already, so a second is lost."


class BonusKiSpent(ElementEvent, tag="bonus_ki_spent"):
    def alter(self, ki: Ki) -> dict[str, Any]:
        return {"bonus_ki": False}

    def narrate(self, names: Names) -> str:
        return "The Bonus Ki is spent."


class KiLocked(ElementEvent, tag="ki_locked"):
    ki: int
    source: str | None

    def alter(self, ki: Ki) -> dict[str, Any]:
        return {"locked": min(ki.ki, ki.locked + self.ki)}

    def narrate(self, names: Names) -> str:
        return f"{self.whose(names)} has {self.ki} Ki locked{aside(self.source)}."


class KiUnlocked(ElementEvent, tag="ki_unlocked"):
    ki: int
    source: str | None

    def alter(self, ki: Ki) -> dict[str, Any]:
        return {"locked": max(0, ki.locked - self.ki)}

    def narrate(self, names: Names) -> str:
        return f"{self.whose(names)} has {self.ki} Ki unlocked{aside(self.source)}."


class CompensationKiGranted(CharacterEvent[Character], Open, tag="compensation_ki_granted"):
    ki: int
    source: str | None

    def evolve(self, character: Character) -> Character:
        return replace(character, compensation_ki=character.compensation_ki + self.ki)

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} gains {self.ki} Compensation Ki{aside(self.source)}."


class CompensationKiConverted(ElementEvent, tag="compensation_ki_converted"):
    def evolve(self, character: Character) -> Character:
        # The oldest goes first.
        return replace(
            character.change(self.element, bonus_ki=True),
            compensation_ki=max(0, character.compensation_ki - 1),
            compensation_ki_carried=max(0, character.compensation_ki_carried - 1),
        )

    def narrate(self, names: Names) -> str:
        who, element = names[self.character], self.element.title()
        return f"{who} turns a Compensation Ki into a Bonus Ki in {element}."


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


def _held(held: int) -> str:
    return " A Condition holds the rest, until it ends." if held else ""


class HealBreak(Steps, tag="heal_break"):
    """Remove a Break, as medicine does."""

    aliases = ("heal",)
    example = "heal Mei air"

    def affect(self, play: Play, character: Character) -> Events:
        breaks = character.elements[self.element].breaks
        if self.steps > breaks:
            detail = f"{self.whose(character)} has {counted(breaks, 'Break')} to heal."
            raise Refusal("not_broken", detail + _held(character.breaks(self.element) - breaks))
        yield BreakHealed(character.id, self.element, self.steps, self.source)


class GrantBonusKi(ElementEffect, tag="grant_bonus_ki"):
    """Give an element a Bonus Ki, to add to a Challenge this Scene. It holds only one."""

    aliases = ("bonus_ki",)
    example = "bonus ki Mei water"

    source: Source = None

    def affect(self, play: Play, character: Character) -> Events:
        if character.elements[self.element].bonus_ki:
            yield BonusKiLost(character.id, self.element)
        else:
            yield BonusKiGranted(character.id, self.element, self.source)


class Locks(ElementEffect):
    positional = "character element count"

    count: Count = 1
    source: Source = None


class LockKi(Locks, tag="lock_ki"):
    """Set Ki aside until they are unlocked."""

    aliases = ("lock",)
    example = "lock Mei earth from Wound"

    def affect(self, play: Play, character: Character) -> Events:
        if self.count > (unlocked := character.unlocked(self.element)):
            raise Refusal("no_ki", f"{self.whose(character)} has {unlocked} Ki left to lock.")
        yield KiLocked(character.id, self.element, self.count, self.source)


class UnlockKi(Locks, tag="unlock_ki"):
    """Free locked Ki."""

    aliases = ("unlock",)
    example = "unlock Mei earth"

    def affect(self, play: Play, character: Character) -> Events:
        if self.count > (locked := character.elements[self.element].locked):
            detail = f"{self.whose(character)} has {locked} Ki to unlock."
            raise Refusal("not_locked", detail + _held(character.locked(self.element) - locked))
        yield KiUnlocked(character.id, self.element, self.count, self.source)


class GrantCompensationKi(Effect, tag="grant_compensation_ki"):
    """Reward a character with Ki to turn into Bonus Ki before the Session ends."""

    positional = "character count"
    aliases = ("compensate",)
    example = "compensate Mei 2"

    count: Count = 1
    source: Source = None

    def affect(self, play: Play, character: Character) -> Events:
        yield CompensationKiGranted(character.id, self.count, self.source)


class ConvertCompensationKi(Command, tag="convert_compensation_ki"):
    """Turn a Compensation Ki into a Bonus Ki, for good."""

    access = Access.OWNER
    positional = "character element"
    aliases = ("convert",)
    example = "convert Mei fire"

    character: CharacterRef
    element: Element

    def decide(self, play: Play) -> Events:
        character = play.character(self.character)
        if not character.compensation_ki:
            raise Refusal("no_compensation_ki", f"{character.name} has no Compensation Ki.")
        if character.elements[self.element].bonus_ki:
            detail = f"{character.name} holds a Bonus Ki in {self.element.title()} already."
            raise Refusal("bonus_ki_held", detail)
        yield CompensationKiConverted(character.id, self.element)
