"""Rolls that are not Challenges, such as a poison's Severity."""

from collections.abc import Iterable
from typing import Annotated, Any, Self

from msgspec.structs import replace

from ..core import odds
from ..core.commands import Access, Command
from ..core.dice import DiceFrom, Faces, Pool, TypedDice
from ..core.events import Event, Events, Verdict
from ..core.names import Names
from ..core.state import Campaign
from ..core.values import CharacterRef, Label, Name, doc
from ..core.words import aside
from .notation import Expression, parse
from .state import Circle
from .table import Play


class DiceRolled(Event, tag="dice_rolled"):
    """`expression` has its C and T filled in."""

    character: str | None
    expression: str
    pool: Pool
    dice: Faces
    dice_from: DiceFrom
    result: int
    label: str | None
    secret: bool

    def apply(self, campaign: Campaign[Any, Any]) -> Campaign[Any, Any]:
        id = self.character
        return campaign.with_character(id, campaign.characters.get(id)) if id else campaign

    def subject(self) -> str | None:
        return self.character

    def for_table(self) -> Self | None:
        return None if self.secret else self

    def verdict(self) -> Verdict:
        return Verdict(self.character, self.pool, self.result, None)

    def rejudged(self) -> Verdict:
        return replace(self.verdict(), result=parse(self.expression, None, None).result(self.dice))

    def narrate(self, names: Names) -> str:
        who = f"{names[self.character]} rolls" if self.character else "A roll"
        dice = aside(", ".join(map(str, self.dice)))
        return f"{who}{aside(self.label)}: {self.expression}{dice} = {self.result}."


class Roll(Command, tag="roll"):
    """Roll any dice. C is the character's Circle, and T the target's."""

    access = Access.OWNER
    rolls = True
    positional = "expression character"
    example = "roll (C+1)d4 Mei"

    expression: Annotated[Name, doc("Such as 2d6+1, Cd4, Td6 or 2C")]
    character: CharacterRef | None = None
    target_circle: Annotated[Circle | None, doc("What T stands for", word="target")] = None
    dice: TypedDice = None
    label: Label = None
    secret: Annotated[bool, doc("For the Storyteller's eyes only", reserved=True)] = False

    def actors(self) -> Iterable[str]:
        return filter(None, [self.character])

    def _parse(self, play: Play) -> Expression:
        circle = play.character(self.character).circle if self.character else None
        return parse(self.expression, circle, self.target_circle)

    def decide(self, play: Play) -> Events:
        expression = self._parse(play)
        dice = play.roll(expression.pool(), self.dice, self.character, secret=self.secret)
        yield DiceRolled(
            self.character,
            expression.written(),
            expression.pool(),
            dice,
            play.origin(self.dice),
            expression.result(dice),
            self.label,
            self.secret,
        )

    def preview(self, play: Play) -> odds.Preview:
        expression = self._parse(play)
        if self.secret and not play.sees_all:
            return odds.Preview((), None)
        return odds.Preview(expression.pool(), None, odds.written(expression.results()))
