"""Foes, Chains and calls as they are planned."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from ...core.names import key
from ...core.values import Amount, Count, Name, Value, doc, read
from ..chains.state import LinkPlan
from ..outcomes import Secrecy
from ..state import Circle, Defenses, Difficulty, Element

PlanKind = Literal["foe", "chain", "call"]


class FoePlan(Value):
    """A foe as the Storyteller states it."""

    name: Name
    defenses: Annotated[Defenses, Meta(min_length=1), doc("By element, or `any`")]
    hits: Annotated[Count, doc("How many it takes to fall")] = 1
    circle: Circle = 2
    order: Annotated[
        tuple[Element, ...], Meta(max_length=20), doc("The elements that its hits must come in")
    ] = ()
    swaps: Annotated[
        tuple[Defenses, ...], Meta(max_length=20), doc("The Defenses that it takes after each hit")
    ] = ()
    enrage: Annotated[Amount, doc("What each blow in a wrong element adds to its attacks")] = 0
    attack: Annotated[Name | None, doc("Its usual attack: dice or a number")] = None
    hidden: Annotated[bool, doc("The table does not know that it is there")] = False
    hidden_defenses: Annotated[bool, doc("Until an Assess succeeds")] = False
    boss: Annotated[
        bool | None,
        doc("It goes first in a Round. By default, if it takes several hits"),
        read("after_a_name"),
    ] = None


class ChainPlan(Value):
    name: Name
    links: tuple[LinkPlan, ...]


class CallPlan(Value):
    """Its `name` is the call's label."""

    name: Name
    element: Element
    difficulty: Difficulty
    characters: tuple[str, ...]
    group: bool
    mandatory: bool
    assess: str | None
    penalty: Amount
    secrecy: Secrecy
    hint: Name | None


class Prepared(Value):
    """Each kind of plan, by name."""

    foe: dict[str, FoePlan] = {}
    chain: dict[str, ChainPlan] = {}
    call: dict[str, CallPlan] = {}

    def of(self, kind: PlanKind) -> dict[str, Any]:
        return getattr(self, kind)

    def in_order(self) -> list[tuple[Any, ...]]:
        """The foes, the Chains and the calls, each in the order of their names."""
        kinds = self.foe, self.chain, self.call
        return [tuple(plans[name] for name in sorted(plans, key=key)) for plans in kinds]
