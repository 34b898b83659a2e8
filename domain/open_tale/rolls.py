"""Rolling for an attribute: what every roll of the game shares."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar

from msgspec.structs import replace

from .. import odds
from ..commands import Access, Command
from ..dice import DiceFrom, Faces, Pool, TypedDice, origin
from ..events import CharacterEvent, Events, Factor, Open, Verdict
from ..refusals import Refusal
from ..state import Campaign
from ..values import CharacterRef, doc
from ..words import added
from . import scores
from .badges import BadgeSpent
from .scores import Modifier
from .state import Attribute, Character
from .table import Play

PASS_OR_FAIL = ("success", "failure")


def beats(score: int, number: int) -> str:
    """A score must be greater than a DC or a mark's level: to equal it is to fail."""
    return "success" if score > number else "failure"


def attribute_factor(character: Character, attribute: Attribute, whose: str = "") -> Factor:
    text = f"{whose}{attribute.title()} {character.attributes[attribute]}"
    return Factor(character.id, text, partial(_attribute, attribute))


def _attribute(attribute: Attribute, character: Character) -> int:
    return character.attributes[attribute]


class Rolled(CharacterEvent[Character], Open, kw_only=True):
    """A roll for an attribute, whose value is the `bonus`.

    `modifier` is what is left once Advantage and Disadvantage have cancelled. `setback` says that
    a failure to overcome a mark was among them; the roll uses that up.
    """

    outcomes: ClassVar[tuple[str, ...]] = ()

    attribute: Attribute
    bonus: int
    modifier: Modifier | None
    setback: bool
    heroic: bool
    pool: Pool
    dice: Faces = ()
    dice_from: DiceFrom = "server"
    score: int = 0
    outcome: str | None = None

    def result_of(self, score: int) -> int:
        return score

    def outcome_of(self, score: int) -> str | None:
        return None

    def scored(self, score: int) -> Self:
        return replace(self, score=score, outcome=self.outcome_of(score))

    def thrown(self, play: Play, typed: Faces | None) -> Self:
        dice = play.roll(self.pool, typed, self.character)
        roll = replace(self, dice=dice, dice_from=origin(typed))
        return roll.scored(scores.total(dice, self.modifier) + self.bonus)

    def scores(self) -> odds.Odds[int]:
        """The odds of each score that it could have had."""
        totals = scores.totals(self.modifier, heroic=self.heroic)
        return odds.graded(totals, lambda total: total + self.bonus)

    def preview(self) -> odds.Preview:
        chances = self.odds()
        return odds.Preview(
            pool=self.pool,
            odds=odds.written(chances) if chances else None,
            results=odds.written(odds.graded(self.scores(), self.result_of)),
            bonuses=(odds.Modifier(self.attribute.title(), self.bonus),),
        )

    def evolve(self, character: Character) -> Character:
        return replace(character, setback=False)

    def verdict(self) -> Verdict:
        return Verdict(self.character, self.pool, self.result_of(self.score), self.outcome)

    def odds(self) -> odds.Odds[str] | None:
        if self.outcome_of(0) is None:
            return None
        return odds.graded(self.scores(), lambda score: str(self.outcome_of(score)), self.outcomes)

    def factors(self, before: Campaign[Any, Any]) -> Iterator[Factor]:
        character: Character = before.characters[self.character]
        yield attribute_factor(character, self.attribute)
        if self.setback:
            yield Factor(character.id, "Disadvantage from a mark not overcome", lambda c: c.setback)
        if self.heroic:
            yield Factor(character.id, "a Heroic Badge", lambda c: c.heroic or c.badge)

    def arithmetic(self) -> str:
        dice = scores.written(self.dice, self.modifier)
        return f"{dice}{added(self.bonus, self.attribute.title())} = {self.score}"

    def announced(self) -> str:
        return f" {self.outcome.title()}." if self.outcome else ""


def figures(
    character: Character,
    attribute: Attribute,
    modifiers: Iterable[Modifier | None] = (),
    *,
    badge: bool = False,
) -> dict[str, Any]:
    """The fields of a `Rolled` before its dice fall."""
    modifier = scores.net([*modifiers, "disadvantage" if character.setback else None])
    heroic = badge or character.heroic
    return {
        "character": character.id,
        "attribute": attribute,
        "bonus": character.attributes[attribute],
        "modifier": modifier,
        "setback": character.setback,
        "heroic": heroic,
        "pool": scores.pool_for(modifier, heroic=heroic),
    }


R = TypeVar("R", bound=Rolled)


class Roll(Command, Generic[R], kw_only=True):
    """A command in which one character rolls."""

    access = Access.OWNER
    rolls = True
    positional = "character"

    character: CharacterRef
    modifier: Annotated[Modifier | None, doc("The better or the worse of two throws counts")] = None
    badge: Annotated[bool, doc("Spend a Heroic Badge for a d4")] = False
    dice: Annotated[TypedDice, doc("The 2d6, then any second 2d6, then any d4")] = None

    def assemble(self, play: Play) -> R:
        """The roll with everything in place but its dice."""
        raise NotImplementedError

    def conclude(self, play: Play, roll: R) -> Events:
        yield from ()

    def figures(self, play: Play, attribute: Attribute, *more: Modifier | None) -> dict[str, Any]:
        character = play.character(self.character)
        if self.badge and not (character.badge or character.heroic):
            raise Refusal("no_badge", f"{character.name} has no Heroic Badge to spend.")
        return figures(character, attribute, (self.modifier, *more), badge=self.badge)

    def decide(self, play: Play) -> Events:
        roll, combat = self.assemble(play), play.table.combat
        if self.badge and not play.character(self.character).heroic:
            yield BadgeSpent(self.character, bool(combat and combat.turn == self.character))
        roll = roll.thrown(play, self.dice)
        yield roll
        yield from self.conclude(play, roll)

    def preview(self, play: Play) -> odds.Preview:
        return self.assemble(play).preview()
