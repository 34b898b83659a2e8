"""The free roll with Circles, such as a poison's Severity."""

from collections.abc import Iterable
from typing import Annotated

from ..common.free_rolls import FreeRoll, FreeRollMade, Notation, SecretRoll, TrailingLabel
from ..common.notation import Letters
from ..core import odds
from ..core.commands import Access, Command
from ..core.dice import TypedDice
from ..core.events import Events
from ..core.values import CharacterRef, doc
from .notation import circles
from .state import Circle
from .table import Play


class DiceRolled(FreeRollMade, tag="dice_rolled"):
    """`expression` has its C and T filled in."""


class Roll(Command, tag="roll"):
    """Roll any dice. C is the character's Circle, and T the target's."""

    access = Access.OWNER
    rolls = True
    positional = "expression character label"
    example = "roll (C+1)d4 Mei"

    expression: Annotated[Notation, doc("Such as 2d6+1, 4d6kh3, Cd4, Td6 or 2C")]
    character: CharacterRef | None = None
    target_circle: Annotated[Circle | None, doc("What T stands for", word="target")] = None
    dice: TypedDice = None
    label: TrailingLabel = None
    secret: SecretRoll = False

    def actors(self) -> Iterable[str]:
        return self._free().actors()

    def decide(self, play: Play) -> Events:
        yield DiceRolled(**self._free().made(play, self._circles(play)).shared_with(FreeRollMade))

    def preview(self, play: Play) -> odds.Preview:
        return self._free().foreseen(play, self._circles(play))

    def _free(self) -> FreeRoll:
        return FreeRoll(self.expression, self.character, self.dice, self.label, self.secret)

    def _circles(self, play: Play) -> Letters:
        circle = play.character(self.character).circle if self.character else None
        return circles(self.expression, circle, self.target_circle)
