"""The record of a roll for an attribute, and of a common challenge."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, ClassVar, Self

from msgspec.structs import replace

from ..core import odds
from ..core.dice import DiceFrom, Faces, Pool
from ..core.events import CharacterEvent, Factor, Open, Verdict
from ..core.names import Names
from ..core.odds import Odds, Preview
from ..core.state import Campaign
from ..core.words import added, aside
from . import scores
from .outcomes import PASS_OR_FAIL, beats, name_of, written_dc
from .scores import Modifier
from .state import Attribute, Character
from .table import Play


def attribute_factor(character: Character, attribute: Attribute, whose: str = "") -> Factor:
    text = f"{whose}{attribute.title()} {character.attributes[attribute]}"
    paths = (f"attributes.{attribute}",)
    return Factor(character.id, text, partial(_attribute, attribute), paths=paths)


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
        roll = replace(self, dice=dice, dice_from=play.origin(typed))
        return roll.scored(scores.total(dice, self.modifier) + self.bonus)

    def scores(self) -> Odds[int]:
        """The odds of each score that it could have had."""
        totals = scores.totals(self.modifier, heroic=self.heroic)
        return odds.graded(totals, lambda total: total + self.bonus)

    def preview(self) -> Preview:
        chances = self.odds()
        return Preview(
            pool=self.pool,
            odds=odds.written(chances) if chances else None,
            results=odds.written(odds.graded(self.scores(), self.result_of)),
            bonuses=(odds.Modifier(self.attribute.title(), self.bonus),),
        )

    def evolve(self, character: Character) -> Character:
        return replace(character, setback=False)

    def verdict(self) -> Verdict:
        return Verdict(self.character, self.pool, self.result_of(self.score), self.outcome)

    def rejudged(self) -> Verdict:
        return self.scored(scores.total(self.dice, self.modifier) + self.bonus).verdict()

    def odds(self) -> Odds[str] | None:
        if self.outcome_of(0) is None:
            return None
        return odds.graded(self.scores(), lambda score: str(self.outcome_of(score)), self.outcomes)

    def factors(self, before: Campaign[Any, Any]) -> Iterator[Factor]:
        character: Character = before.characters[self.character]
        yield attribute_factor(character, self.attribute)
        if self.setback:
            text = "Disadvantage from a mark not overcome"
            yield Factor(character.id, text, lambda c: c.setback, paths=("setback",))
        if self.heroic:
            text, paths = "a Heroic Badge", ("heroic", "badge")
            yield Factor(character.id, text, lambda c: c.heroic or c.badge, paths=paths)

    def arithmetic(self) -> str:
        dice = scores.written(self.dice, self.modifier)
        return f"{dice}{added(self.bonus, self.attribute.title())} = {self.score}"

    def announced(self) -> str:
        return f" {self.outcome.title()}." if self.outcome else ""


class ChallengeRolled(Rolled, tag="challenge_rolled", kw_only=True):
    """With no DC, it is a score for the Storyteller to read."""

    outcomes = PASS_OR_FAIL

    dc: int | None
    hidden_dc: bool
    label: str | None
    call: int | None = None
    dc_name: str | None = None

    def outcome_of(self, score: int) -> str | None:
        return None if self.dc is None else beats(score, self.dc)

    def scored(self, score: int) -> Self:
        return replace(super().scored(score), dc_name=self.dc and name_of(self.dc))

    def for_table(self) -> Self:
        return replace(self, dc=None, dc_name=None) if self.hidden_dc else self

    def concerns(self) -> Iterable[int | None]:
        return (self.call,)

    def narrate(self, names: Names) -> str:
        against = f" against {written_dc(self.dc)}" if self.dc or self.hidden_dc else ""
        who = f"{names[self.character]} rolls for {self.attribute.title()}{aside(self.label)}"
        return f"{who}: {self.arithmetic()}{against}.{self.announced()}"
