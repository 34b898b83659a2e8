"""The GM's Blows, and the Hold that they cost."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated, Literal, get_args

from ..commands import Access, Command
from ..dice import Pool, TypedDice, origin
from ..events import Events, Open, Verdict
from ..names import Names
from ..odds import Odds, Preview, graded, written
from ..refusals import Refusal
from ..values import CharacterRef, doc
from .characters import lose_hold
from .methods import TELLING_FACE, WEIGHTS, Method, showings
from .rolls import BlowEvent, SetSeverity, leave_to_the_gm
from .table import OppositionRef, Play

Outcome = Literal["withstood", "hurt"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)

_NO_BLOWS: dict[Method, str] = {
    "feelings": "only players roll, and their 1s cost Hold",
    "deodatus": "counters are narrated, and lose_hold takes what they cost",
}


def _outcome(result: int) -> Outcome:
    return "hurt" if result else "withstood"


def _results(method: Method, pool: Pool) -> Odds[int]:
    return showings(TELLING_FACE[method], len(pool))


class BlowSuffered(BlowEvent, Open, tag="blow_suffered", kw_only=True):
    """`result` counts the dice that tell; with no dice, it is the Blow's weight."""

    opposition: str | None
    outcome: Outcome

    def involves(self) -> Iterable[str | None]:
        return (self.opposition,)

    def verdict(self) -> Verdict:
        return Verdict(self.character, self.pool, self.result, self.outcome)

    def odds(self) -> Odds[str] | None:
        return graded(_results(self.method, self.pool), _outcome, OUTCOMES) if self.pool else None

    def narrate(self, names: Names) -> str:
        who, source = names[self.character], names[self.opposition] if self.opposition else "the GM"
        told = f"{who} faces a {self.severity} Blow from {source}"
        if self.pool:
            roller = ", and" if self.method == "resist" else ". The GM"
            told += f"{roller} rolls {self.thrown()}"
        return f"{told}." if self.outcome == "hurt" else f"{told}. {who} withstands it."


class SufferBlow(Command, tag="suffer_blow"):
    """Have a character face one of the GM's Blows. Under `resist`, their player may roll it."""

    access = Access.OWNER
    rolls = True
    positional = "character severity"
    aliases = ("suffer",)
    example = "suffer Ash hard from Vault"

    character: CharacterRef
    severity: SetSeverity
    opposition: Annotated[OppositionRef | None, doc("Where it comes from", word="from")] = None
    dice: TypedDice = None

    def permit(self, play: Play) -> None:
        if play.table.rules.method in ("active", "established"):
            leave_to_the_gm(play, "a Blow against a character is the GM's to resolve")

    def decide(self, play: Play) -> Events:
        character, method = play.character(self.character), play.table.rules.method
        pool = self._pool(play)
        dice = play.roll(pool, self.dice, character.id)
        result = dice.count(TELLING_FACE[method]) if dice else WEIGHTS[self.severity]
        yield BlowSuffered(
            character.id,
            opposition=self.opposition,
            method=method,
            severity=self.severity,
            vulnerable=character.vulnerable and bool(dice),
            pool=pool,
            dice=dice,
            dice_from=origin(self.dice) if dice else None,
            result=result,
            outcome=_outcome(result),
        )
        # However many dice tell, they cost 1 Hold.
        yield from lose_hold(character, min(1, result) if dice else result)

    def preview(self, play: Play) -> Preview:
        pool, weight = self._pool(play), WEIGHTS[self.severity]
        results = _results(play.table.rules.method, pool) if pool else {weight: Fraction(1)}
        return Preview(pool, written(graded(results, _outcome, OUTCOMES)), written(results))

    def _pool(self, play: Play) -> Pool:
        character, method = play.character(self.character), play.table.rules.method
        if method in _NO_BLOWS:
            detail = f"The GM strikes no Blows under the {method} method: {_NO_BLOWS[method]}."
            raise Refusal("wrong_method", detail)
        if self.opposition and not (source := play.table.opposition(self.opposition)).standing():
            raise Refusal("not_standing", f"{source.name} has no Resistance left standing.")
        dice = WEIGHTS[self.severity] + character.vulnerable
        return () if method == "established" else (6,) * dice
