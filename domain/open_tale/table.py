"""What lies on an Open Tale table: called challenges, and the order of a combat."""

from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from ..common.calls import BaseCall, CallTable
from ..core import play, state
from ..core.refusals import Gone
from ..core.values import Name, Natural, Value
from .state import Attribute, Character

DifficultyClass = Annotated[int, Meta(ge=1, le=100)]


class Call(BaseCall):
    """A challenge that waits for its rolls. With no `characters`, anyone may roll it once."""

    attribute: Attribute
    dc: DifficultyClass | None
    hidden_dc: bool
    label: Name | None
    characters: tuple[str, ...]
    answered: tuple[str, ...] = ()

    def awaits(self, character: str) -> bool:
        called = character in self.characters or not self.characters
        return called and character not in self.answered

    def conceal(self) -> Self:
        return replace(self, dc=None) if self.hidden_dc else self


class Combatant(Value):
    character: str
    score: int
    surprised: bool

    def rank(self) -> tuple[bool, int]:
        """The lower goes first. The surprised compete only among themselves, at the end."""
        return self.surprised, -self.score


class Combat(Value):
    """`turn` is whose it is, and is null until the first round begins."""

    order: tuple[Combatant, ...] = ()
    round: Natural = 0
    turn: str | None = None

    def ids(self) -> list[str]:
        return [combatant.character for combatant in self.order]

    def place_of(self, character: str) -> Combatant | None:
        return next((each for each in self.order if each.character == character), None)

    def without(self, character: str) -> Self:
        return replace(self, order=tuple(c for c in self.order if c.character != character))


class Table(CallTable[Call]):
    combat: Combat | None = None

    def fight(self) -> Combat:
        if self.combat is None:
            raise Gone("no_combat", "No combat is running.")
        return self.combat

    def sheet(self) -> "TableSheet":
        return TableSheet(self.rules, self.open_calls(), self.combat)


class TableSheet(Value):
    rules: state.Rules
    calls: tuple[Call, ...]
    combat: Combat | None


Play = play.Play[Character, Table]
