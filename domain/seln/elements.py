"""The bases of everything that happens to one element of one character."""

from typing import Annotated, Any

from ..core.commands import Effect
from ..core.events import CharacterEvent, Open
from ..core.names import Names
from ..core.values import Name, doc
from .state import Character, Element, Ki

Source = Annotated[Name | None, doc("What causes it", word="from")]


class ElementEvent(CharacterEvent[Character], Open):
    element: Element

    def alter(self, ki: Ki) -> dict[str, Any]:
        """The values of the element that it changes."""
        return {}

    def evolve(self, character: Character) -> Character:
        changes = self.alter(character.elements[self.element])
        return character.change(self.element, **changes) if changes else character

    def whose(self, names: Names) -> str:
        return f"{names[self.character]}'s {self.element.title()}"


def held_by_conditions(count: int) -> str:
    """What to add to a refusal to heal or unlock."""
    return " A Condition holds the rest, until it ends." if count else ""


class ElementEffect(Effect):
    positional = "character element"

    element: Element
