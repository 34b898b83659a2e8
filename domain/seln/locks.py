"""Locked Ki."""

from typing import Any

from ..core.events import Events
from ..core.names import Names
from ..core.refusals import Refusal
from ..core.values import Count
from ..core.words import aside
from .elements import ElementEffect, ElementEvent, Source, held_by_conditions
from .state import Character, Element, Ki
from .table import Play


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


def check_lockable(character: Character, element: Element, count: int) -> None:
    if count > (unlocked := character.unlocked(element)):
        raise Refusal("no_ki", f"{character.whose(element)} has {unlocked} Ki left to lock.")


class Locks(ElementEffect):
    positional = "character element count"

    count: Count = 1
    source: Source = None


class LockKi(Locks, tag="lock_ki"):
    """Set Ki aside until they are unlocked."""

    aliases = ("lock",)
    example = "lock Mei earth from Wound"

    def affect(self, play: Play, character: Character) -> Events:
        check_lockable(character, self.element, self.count)
        yield KiLocked(character.id, self.element, self.count, self.source)


class UnlockKi(Locks, tag="unlock_ki"):
    """Free locked Ki."""

    aliases = ("unlock",)
    example = "unlock Mei earth"

    def affect(self, play: Play, character: Character) -> Events:
        if self.count > (locked := character.elements[self.element].locked):
            detail = f"{character.whose(self.element)} has {locked} Ki to unlock."
            held = character.locked(self.element) - locked
            raise Refusal("not_locked", detail + held_by_conditions(held))
        yield KiUnlocked(character.id, self.element, self.count, self.source)
