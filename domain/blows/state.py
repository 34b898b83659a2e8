"""A Blows character."""

from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from ..core import state
from ..core.refusals import Refusal
from ..core.values import Amount, Value

Hold = Annotated[int, Meta(ge=1, le=10_000)]


class Spill(Value):
    """The 1 damage of the double 6 in entry `roll`, until its striker says where it goes."""

    roll: int
    opposition: str


class Character(state.Character):
    hold: Amount
    full_hold: Hold
    vulnerable: bool = False
    opening: bool = False
    spill: Spill | None = None

    def check(self) -> None:
        if self.hold > self.full_hold:
            detail = f"{self.name}'s Hold is {self.full_hold} at most: raise full_hold first."
            raise Refusal("bad_value", detail)

    def carried(self) -> Self:
        return replace(self, vulnerable=False, opening=False, spill=None)

    def sheet(self) -> "Sheet":
        return Sheet(
            **self.identity(),
            hold=self.hold,
            full_hold=self.full_hold,
            vulnerable=self.vulnerable,
            opening=self.opening,
            spill=self.spill,
        )


class Sheet(state.Identity):
    hold: int
    full_hold: int
    vulnerable: bool
    opening: bool
    spill: Spill | None
