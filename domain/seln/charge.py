"""Charge: spent on abilities, and won back by a Flourish."""

from typing import Annotated, Any

from ..core.commands import Access
from ..core.events import Events
from ..core.names import Names
from ..core.refusals import Refusal
from ..core.values import Count, Name, doc
from ..core.words import aside, listed
from .elements import ElementEffect, ElementEvent, Source
from .state import Character, Element, Ki
from .table import Play


class ChargeSpent(ElementEvent, tag="charge_spent"):
    amount: int
    purpose: str | None

    def alter(self, ki: Ki) -> dict[str, Any]:
        return {"charge": max(0, ki.charge - self.amount)}

    def narrate(self, names: Names) -> str:
        who, element = names[self.character], self.element.title()
        return f"{who} spends {self.amount} {element} Charge{aside(self.purpose)}."


class ChargeGranted(ElementEvent, tag="charge_granted"):
    amount: int
    source: str | None

    def alter(self, ki: Ki) -> dict[str, Any]:
        return {"charge": min(ki.charge_limit, ki.charge + self.amount)}

    def narrate(self, names: Names) -> str:
        if not self.amount:
            return f"{self.whose(names)} Charge is full already."
        who, element = names[self.character], self.element.title()
        return f"{who} regains {self.amount} {element} Charge{aside(self.source)}."


class FlourishChargeGained(ElementEvent, tag="flourish_charge_gained"):
    roll: int

    def alter(self, ki: Ki) -> dict[str, Any]:
        return {"charge": min(ki.charge_limit, ki.charge + 1)}

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} gains 1 {self.element.title()} Charge."


class FlourishChargeLost(FlourishChargeGained, tag="flourish_charge_lost"):
    """A Flourish at full Charge.

    If a void keeps the roll and makes room, it gives its Charge after all.
    """

    def narrate(self, names: Names) -> str:
        return f"{self.whose(names)} Charge is full already."


class FlourishChargeTakenBack(ElementEvent, tag="flourish_charge_taken_back"):
    """An `amount` of 0 is release 1.0's way to say that the Charge had been spent since."""

    roll: int
    amount: int

    def alter(self, ki: Ki) -> dict[str, Any]:
        return {"charge": max(0, ki.charge - self.amount)}

    def narrate(self, names: Names) -> str:
        fate = "is taken back" if self.amount else "has been spent, and cannot be taken back"
        return f"{self.whose(names)} Charge from that Flourish {fate}."


class ChargeRecounted(ElementEvent, tag="charge_recounted"):
    """Notice of the Charge after a correction. It would not have covered the spends `unpaid`."""

    roll: int
    charge: int
    unpaid: tuple[int, ...]

    def narrate(self, names: Names) -> str:
        told = f"Counted again, {self.whose(names)} Charge is {self.charge}."
        if not self.unpaid:
            return told
        spends = "spends in entries" if len(self.unpaid) > 1 else "spend in entry"
        return f"{told} The {spends} {listed(self.unpaid)} could not have been paid."


def flourish(character: Character, element: Element, roll: int) -> Events:
    ki = character.elements[element]
    kind = FlourishChargeGained if ki.charge < ki.charge_limit else FlourishChargeLost
    yield kind(character.id, element, roll)


def unflourish(character: Character, element: Element, roll: int, amount: int = 1) -> Events:
    if amount := min(amount, character.elements[element].charge):
        yield FlourishChargeTakenBack(character.id, element, roll, amount)


def spend(character: Character, element: Element, amount: int, purpose: str | None) -> ChargeSpent:
    if amount > (charge := character.elements[element].charge):
        held = f"only {charge}" if charge else "no"
        raise Refusal(
            "no_charge", f"{character.name} has {held} {element.title()} Charge to spend."
        )
    return ChargeSpent(character.id, element, amount, purpose)


class SpendCharge(ElementEffect, tag="spend_charge"):
    """Spend Charge on an ability."""

    access = Access.OWNER
    positional = "character element amount"
    aliases = ("spend",)
    example = 'spend Mei fire on "Ember Palm"'

    amount: Count = 1
    purpose: Annotated[Name | None, doc("What it is spent on", word="on")] = None

    def affect(self, play: Play, character: Character) -> Events:
        yield spend(character, self.element, self.amount, self.purpose)


class GrantCharge(ElementEffect, tag="grant_charge"):
    """Give Charge back, up to the limit."""

    positional = "character element amount"
    example = "grant charge Mei fire from tea"

    amount: Count = 1
    source: Source = None

    def affect(self, play: Play, character: Character) -> Events:
        ki = character.elements[self.element]
        amount = min(self.amount, ki.charge_limit - ki.charge)
        yield ChargeGranted(character.id, self.element, amount, self.source)
