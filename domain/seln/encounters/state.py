"""An Encounter: which Round it is, and who has had a Turn in it."""

from collections.abc import Container, Iterable
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from ...core.values import Value


class Turn(Value):
    """It is `secret` if it was taken by a hidden foe, and `spent` once its Action is."""

    who: str
    secret: bool
    spent: bool = False


class EncounterSheet(Value):
    """`acted` ends with the one whose `turn` it is. `waiting` has bosses first, other foes last."""

    round: int
    turn: str | None
    acted: tuple[str, ...]
    waiting: tuple[str, ...]


class Encounter(Value):
    """`allies` are the characters in it. Every foe on the table is in it too."""

    round: Annotated[int, Meta(ge=1)]
    allies: tuple[str, ...]
    turns: tuple[Turn, ...] = ()

    def turn_of(self, who: str) -> Turn | None:
        return next((turn for turn in self.turns if turn.who == who), None)

    def conceal(self, in_view: Container[str]) -> Self:
        return replace(self, turns=tuple(t for t in self.turns if t.who in in_view or not t.secret))

    def sheet(self, phases: Iterable[Iterable[str]], foes: Container[str]) -> EncounterSheet:
        acted = tuple(t.who for t in self.turns if t.who in self.allies or t.who in foes)
        turn = acted[-1] if acted and acted[-1] == self.turns[-1].who else None
        waiting = tuple(who for phase in phases for who in phase if who not in acted)
        return EncounterSheet(self.round, turn, acted, waiting)
