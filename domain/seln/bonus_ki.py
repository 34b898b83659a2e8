"""Bonus Ki, and the Compensation Ki that become them."""

from typing import Any

from msgspec.structs import replace

from ..core.commands import Access, Command, Effect
from ..core.events import CharacterEvent, Events, Open
from ..core.names import Names
from ..core.refusals import Refusal
from ..core.values import CharacterRef, Count
from ..core.words import aside
from .elements import ElementEffect, ElementEvent, Source
from .state import Character, Element, Ki
from .table import Play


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


class CompensationKiGranted(CharacterEvent[Character], Open, tag="compensation_ki_granted"):
    ki: int
    source: str | None

    def evolve(self, character: Character) -> Character:
        return replace(character, compensation_ki=character.compensation_ki + self.ki)

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} gains {self.ki} Compensation Ki{aside(self.source)}."


class CompensationKiConverted(ElementEvent, tag="compensation_ki_converted"):
    def evolve(self, character: Character) -> Character:
        # Ki carried over from the last Session is spent first, since it expires first.
        return replace(
            character.change(self.element, bonus_ki=True),
            compensation_ki=max(0, character.compensation_ki - 1),
            compensation_ki_carried=max(0, character.compensation_ki_carried - 1),
        )

    def narrate(self, names: Names) -> str:
        who, element = names[self.character], self.element.title()
        return f"{who} turns a Compensation Ki into a Bonus Ki in {element}."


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
