"""What lies on a Blows table: the method in use, and each Opposition with its Resistances."""

from typing import Annotated, Literal, Self

from msgspec import Meta, field

from ..common.things import ThingTable
from ..core import play, state
from ..core.dice import MOST_DICE
from ..core.names import pick
from ..core.refusals import Refusal
from ..core.values import Amount, Name, Value, doc, spelt
from .methods import METHOD_NAMES, WEIGHTS, Method
from .state import Character

MOST_DAMAGE = MOST_DICE - WEIGHTS["hard"]  # so that any Blow against it can still be rolled

Damage = Annotated[int, Meta(ge=0, le=MOST_DAMAGE)]
Status = Literal["standing", "overcome", "beaten", "destroyed"]
OppositionRef = Annotated[Name, doc("An Opposition, by name or id", names="thing")]


class Rules(state.Rules):
    method: Annotated[Method, doc("How a Blow is resolved"), spelt(METHOD_NAMES)] = "resist"
    doubles: Annotated[bool, doc("Under `feelings`, double 6s and double 1s count")] = False


class Resistance(Value):
    """`memo` holds the latest entries to have changed it, for a trace to follow."""

    damage: Damage
    points: Amount | None
    status: Status = "standing"
    memo: tuple[int, ...] = ()


class Opposition(Value):
    id: str
    name: str
    resistances: dict[str, Resistance]
    hidden: bool

    def conceal(self) -> Self:
        return self

    def standing(self) -> list[str]:
        return [name for name, each in self.resistances.items() if each.status == "standing"]

    def target(self, text: str) -> str:
        """The name of the Resistance that `text` means, if it can still be struck."""
        name = pick(text, self.resistances, "Resistance")
        if (status := self.resistances[name].status) != "standing":
            raise Refusal("not_standing", f"{self.name}'s {name} is {status} already.")
        return name

    def sheet(self) -> "OppositionSheet":
        resistances = tuple(
            ResistanceSheet(name, each.damage, each.points, each.status)
            for name, each in self.resistances.items()
        )
        return OppositionSheet(self.id, self.name, resistances, not self.standing(), self.hidden)


class Table(ThingTable[Opposition]):
    kept_in = "oppositions"
    noun = "Opposition"

    rules: Rules = field(default_factory=Rules)
    oppositions: dict[str, Opposition] = {}

    def opposition(self, id: str) -> Opposition:
        return self.thing(id)

    def with_opposition(self, opposition: Opposition) -> Self:
        return self.with_thing(opposition)

    def sheet(self) -> "TableSheet":
        oppositions = state.oldest_first(self.oppositions)
        return TableSheet(self.rules, tuple(each.sheet() for each in oppositions))


class ResistanceSheet(Value):
    name: str
    damage: int
    points: int | None
    status: Status


class OppositionSheet(Value):
    """It is `overcome` while none of its Resistances stands."""

    id: str
    name: str
    resistances: tuple[ResistanceSheet, ...]
    overcome: bool
    hidden: bool


class TableSheet(Value):
    rules: Rules
    oppositions: tuple[OppositionSheet, ...]


Play = play.Play[Character, Table]
