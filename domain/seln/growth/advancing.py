"""Advancing. The game's own amounts are not known to us, so the sender states them."""

from typing import Annotated, Any

from msgspec.structs import replace

from ...core.commands import Access, Command
from ...core.events import CharacterEvent, Events, Open
from ...core.names import Names
from ...core.refusals import check_limit
from ...core.values import MOST, CharacterRef, Count, spelt
from ..elements import ElementEvent
from ..state import ATTRIBUTES, MOST_CHAKRA, Character, Element, Ki, Vital
from ..table import Play, Rules

ElementOrAttribute = Annotated[Element, spelt({name: each for each, name in ATTRIBUTES.items()})]


class ChakraAdded(ElementEvent, tag="chakra_added"):
    def alter(self, ki: Ki) -> dict[str, Any]:
        return {"chakra": (*ki.chakra, None)[:MOST_CHAKRA]}

    def narrate(self, names: Names) -> str:
        return f"{self.whose(names)} gains a Chakra."


class AttributeRaised(ElementEvent, tag="attribute_raised"):
    amount: int
    attribute: int

    def alter(self, ki: Ki) -> dict[str, Any]:
        return {"attribute": min(MOST, ki.attribute + self.amount)}

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]}'s {ATTRIBUTES[self.element]} rises to {self.attribute}."


class ChargeLimitRaised(ElementEvent, tag="charge_limit_raised"):
    amount: int
    limit: int

    def alter(self, ki: Ki) -> dict[str, Any]:
        charge, limit = (min(MOST, n + self.amount) for n in (ki.charge, ki.charge_limit))
        return {"charge": charge, "charge_limit": limit}

    def narrate(self, names: Names) -> str:
        return f"{self.whose(names)} can now hold {self.limit} Charge."


class LimitRaised(CharacterEvent[Character], Open, tag="limit_raised"):
    """What is held rises with the limit, unless it was over the limit already."""

    counter: Vital
    amount: int
    limit: int

    def evolve(self, character: Character) -> Character:
        limit = min(MOST, character.limit(self.counter) + self.amount)
        raised = replace(character, **{f"{self.counter}_limit": limit})
        return raised.healed(self.counter, self.amount)

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]}'s full {self.counter.title()} rises to {self.limit}."


class Advancing(Command):
    access = Access.OWNER

    character: CharacterRef

    @classmethod
    def is_withheld(cls, rules: Rules) -> bool:
        return rules.storyteller_advances


class AddChakra(Advancing, tag="add_chakra"):
    """Gain another Chakra in an element."""

    positional = "character element"
    example = "add chakra Mei fire"

    element: Element

    def decide(self, play: Play) -> Events:
        held = play.character(self.character).elements[self.element].chakra
        check_limit(len(held) + 1, MOST_CHAKRA, "Chakra", "An element")
        yield ChakraAdded(self.character, self.element)


class RaiseAttribute(Advancing, tag="raise_attribute"):
    """Raise an Attribute, given by its name or its element."""

    positional = "character element amount"
    borrows = ("raise",)
    example = "raise attribute Mei fire"

    element: ElementOrAttribute
    amount: Count = 1

    def decide(self, play: Play) -> Events:
        was = play.character(self.character).elements[self.element].attribute
        yield AttributeRaised(self.character, self.element, self.amount, was + self.amount)


class RaiseChargeLimit(Advancing, tag="raise_charge_limit"):
    """Raise how much Charge an element can hold, and its Charge with it."""

    positional = "character element amount"
    aliases = ("raise_charge",)
    example = "raise charge limit Mei fire"

    element: Element
    amount: Count = 1

    def decide(self, play: Play) -> Events:
        was = play.character(self.character).elements[self.element].charge_limit
        yield ChargeLimitRaised(self.character, self.element, self.amount, was + self.amount)


class RaiseLimit(Advancing, tag="raise_limit"):
    """Raise full Health or full Aura, and what is held with it."""

    positional = "character counter amount"
    borrows = ("raise",)
    example = "raise limit Mei health"

    counter: Vital
    amount: Count = 1

    def decide(self, play: Play) -> Events:
        was = play.character(self.character).limit(self.counter)
        yield LimitRaised(self.character, self.counter, self.amount, was + self.amount)
