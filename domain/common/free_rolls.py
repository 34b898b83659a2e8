"""Rolls that no rule of the game calls for, such as one on a table of treasure."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, Self

from msgspec.structs import replace

from ..core import odds
from ..core.commands import Access, Command
from ..core.dice import DiceFrom, Faces, Pool, TypedDice
from ..core.events import Event, Events, Verdict
from ..core.names import Names
from ..core.play import Play
from ..core.state import Campaign
from ..core.values import CharacterRef, Label, Name, doc, typed_as
from ..core.words import aside
from .expressions import Expression
from .notation import Letters, parse_dice, reread_dice

Notation = Annotated[Name, typed_as("notation")]
TrailingLabel = Annotated[Label, typed_as("trailing_label")]
SecretRoll = Annotated[bool, doc("For the Storyteller's eyes only", reserved=True)]


class FreeRollMade(Event, tag="free_roll_made"):
    """`dice` are all that were thrown, the dropped ones too."""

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
        return replace(self.verdict(), result=reread_dice(self.expression).result(self.dice))

    def narrate(self, names: Names) -> str:
        who = f"{names[self.character]} rolls" if self.character else "A roll"
        dice = aside(", ".join(map(str, self.dice)))
        return f"{who}{aside(self.label)}: {self.expression}{dice} = {self.result}."


class FreeRoll(Command, tag="free_roll"):
    """Roll any dice, outside the game's rules."""

    access = Access.OWNER
    rolls = True
    positional = "expression character label"
    borrows = ("roll",)
    example = "free roll 4d6kh3 Mei"

    expression: Annotated[Notation, doc("Such as 2d6+1, d%, 4d6kh3 or 2d20kl1")]
    character: CharacterRef | None = None
    dice: TypedDice = None
    label: TrailingLabel = None
    secret: SecretRoll = False

    def actors(self) -> Iterable[str]:
        return filter(None, [self.character])

    def decide(self, play: Play[Any, Any]) -> Events:
        yield self.made(play)

    def preview(self, play: Play[Any, Any]) -> odds.Preview:
        return self.foreseen(play)

    def made(self, play: Play[Any, Any], letters: Letters | None = None) -> FreeRollMade:
        """The roll itself. A game with `letters` of its own calls this from its own command."""
        expression, label = self._read(play, letters)
        pool = expression.pool()
        dice = play.roll(pool, self.dice, self.character, secret=self.secret)
        return FreeRollMade(
            self.character,
            expression.written(),
            pool,
            dice,
            play.origin(self.dice),
            expression.result(dice),
            label,
            self.secret,
        )

    def foreseen(self, play: Play[Any, Any], letters: Letters | None = None) -> odds.Preview:
        expression, _ = self._read(play, letters)
        if self.secret and not play.sees_all:
            return odds.Preview((), None)
        return odds.Preview(expression.pool(), None, odds.written(expression.results()))

    def _read(self, play: Play[Any, Any], letters: Letters | None) -> tuple[Expression, str | None]:
        """The dice, and the label with any `# comment` that follows them."""
        if self.character:
            play.character(self.character)
        # A bare number before the # is another tool's way to repeat a roll, and is refused.
        commented = re.fullmatch(r"([^#]*[^#0-9\s][^#]*)#(.*)", self.expression)
        notation, comment = commented.groups() if commented else (self.expression, "")
        label = ": ".join(filter(None, (self.label, comment.strip())))
        return parse_dice(notation.strip(), letters), label or None
