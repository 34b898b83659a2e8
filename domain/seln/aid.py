"""Aid: a stronger ally's Circle, added to the next Challenge."""

from collections.abc import Iterable
from typing import Annotated, Any

from ..core.commands import Access, Command
from ..core.events import Events
from ..core.names import Names
from ..core.refusals import Refusal
from ..core.values import CharacterRef, doc
from .chakra import check_chosen
from .charge import spend
from .elements import ElementEvent
from .state import Element, Ki
from .table import Play


class AidReceived(ElementEvent, tag="aid_received"):
    helper: str
    aid: int

    def alter(self, ki: Ki) -> dict[str, Any]:
        return {"aid": self.aid}

    def involves(self) -> Iterable[str]:
        return (self.helper,)

    def narrate(self, names: Names) -> str:
        challenge = f"{names[self.character]}'s next {self.element.title()} Challenge"
        return f"{challenge} will have +{self.aid} Aid from {names[self.helper]}."


class AidUsed(ElementEvent, tag="aid_used"):
    """Notice that the roll before it used up the Aid."""

    def narrate(self, names: Names) -> str:
        return ""


class Aid(Command, tag="aid"):
    """Spend a Charge to add your Circle to a weaker ally's next Challenge in that element."""

    access = Access.OWNER
    positional = "character target element"
    example = "aid Tao Mei air"

    character: Annotated[CharacterRef, doc("The helper")]
    target: Annotated[CharacterRef, doc("Who is helped")]
    element: Element
    waive: Annotated[bool, doc("The helper need not be the stronger", reserved=True)] = False

    def decide(self, play: Play) -> Events:
        helper, target = play.character(self.character), play.character(self.target)
        element, title = self.element, self.element.title()
        check_chosen(helper, element)
        if helper is target:
            raise Refusal("own_aid", f"{helper.name} needs an ally to Aid.")
        if target.elements[element].aid:
            raise Refusal("aid_waiting", f"{target.name} has Aid waiting in {title} already.")
        if not self.waive and helper.defense(element) <= target.defense(element):
            defenses = f"{helper.defense(element)} against {target.defense(element)}"
            detail = f"{helper.name} must be stronger in {title} than {target.name} to Aid"
            raise Refusal("not_stronger", f"{detail}: their Defenses are {defenses}.")
        yield spend(helper, element, 1, "Aid")
        yield AidReceived(target.id, element, helper.id, helper.circle)
