"""Striking a Blow against a Resistance, and facing one of the GM's."""

from fractions import Fraction
from typing import Annotated

from ..core.commands import Access, Command
from ..core.dice import Faces, Pool, TypedDice
from ..core.events import Events
from ..core.odds import Preview, graded, written
from ..core.refusals import Forbidden, Refusal
from ..core.values import CharacterRef, Name, doc
from .characters import OpeningSpent, lose_hold, require_opening
from .methods import (
    METHODS,
    WEIGHTS,
    Blow,
    Method,
    Severity,
    blow_suffered,
    telling_dice,
)
from .outcomes import SUFFERINGS, suffering
from .resistances import ResistanceName, add_damage, fell, take_points
from .rolls import BlowStruck, BlowSuffered
from .spills import SpillEarned, deal_spill
from .state import Spill
from .table import Opposition, OppositionRef, Play, Resistance

SetSeverity = Annotated[Severity, doc("A lesser, mean or hard Blow: 1, 2 or 3")]

_NO_BLOWS: dict[Method, str] = {
    "feelings": "only players roll, and their 1s cost Hold",
    "deodatus": "counters are narrated, and lose hold takes what they cost",
}


def _leave_to_the_gm(play: Play, advice: str) -> None:
    """Refuse a player what this method gives to the GM, unless the house rules trust players."""
    rules = play.table.rules
    if not rules.trust_players:
        raise Forbidden(f"Under the {rules.method} method {advice}.")


class Strike(Command, tag="strike"):
    """Strike a Blow against a Resistance, by the campaign's method."""

    access = Access.OWNER
    rolls = True
    positional = "character opposition resistance severity"
    example = "strike Ash Vault Traps mean"

    character: CharacterRef
    opposition: OppositionRef
    resistance: ResistanceName
    severity: SetSeverity
    opening: Annotated[bool, doc("Use the character's opening, under `feelings`")] = False
    spill: Annotated[
        Name | None, doc("The Resistance that a double 6 would damage too; it can be named later")
    ] = None
    dice: TypedDice = None

    def permit(self, play: Play) -> None:
        if self.dice is not None and play.table.rules.method == "resist":
            _leave_to_the_gm(play, "the GM rolls against a Blow: leave out the dice")

    def decide(self, play: Play) -> Events:
        character, rules = play.character(self.character), play.table.rules
        opposition, name, blow = self._aim(play)
        other = self._other(opposition, name, blow)
        dice = play.roll(blow.pool(), self.dice, character.id)
        yield BlowStruck(
            character.id,
            opposition=opposition.id,
            resistance=name,
            method=rules.method,
            severity=self.severity,
            damage=blow.damage,
            points=blow.points,
            opening=blow.opening,
            vulnerable=blow.vulnerable,
            doubles=blow.doubles,
            pool=blow.pool(),
            dice=dice,
            dice_from=play.origin(self.dice) if dice else None,
            kept=blow.kept(dice),
            result=blow.result(dice),
            outcome=blow.outcome(dice),
            causes=opposition.resistances[name].memo,
            secret=character.hidden,
        )
        if blow.opening:
            yield OpeningSpent(character.id)
        yield from self._land(play, name, blow, dice)
        if blow.double_six(dice) and other:
            yield from deal_spill(play, character.id, Spill(play.entry, opposition.id), other)
        elif blow.double_six(dice) and play.table.opposition(opposition.id).standing():
            yield SpillEarned(character.id, play.entry, opposition.id)
        yield from lose_hold(character, blow.hold_lost(dice))

    def preview(self, play: Play) -> Preview:
        opposition, name, blow = self._aim(play)
        self._other(opposition, name, blow)
        throws = blow.throws()
        results = dict(sorted(graded(throws, blow.result).items()))
        hold_lost = dict(sorted(graded(throws, lambda dice: str(blow.hold_lost(dice))).items()))
        return Preview(
            pool=blow.pool(),
            odds=written(blow.odds()),
            results=written(results),
            difficulty=blow.points if blow.has_points else None,
            besides={"hold_lost": written(hold_lost)} if len(hold_lost) > 1 else None,
        )

    def _aim(self, play: Play) -> tuple[Opposition, str, Blow]:
        opposition = play.table.in_view(self.opposition)
        name = opposition.target(self.resistance)
        return opposition, name, self._blow(play, name, opposition.resistances[name])

    def _blow(self, play: Play, name: str, resistance: Resistance) -> Blow:
        character, rules = play.character(self.character), play.table.rules
        kind, feelings = METHODS[rules.method], rules.method == "feelings"
        if self.opening and not feelings:
            raise Refusal(
                "not_in_this_method", "An opening adds a die only under the feelings method."
            )
        if self.opening:
            require_opening(character)
        if kind.has_points and resistance.points is None:
            detail = f"Under the {rules.method} method, {name} needs points: adjust them first."
            raise Refusal("no_points", detail)
        return kind(
            weight=WEIGHTS[self.severity],
            damage=resistance.damage if kind.has_damage else 0,
            points=(resistance.points or 0) if kind.has_points else 0,
            opening=self.opening,
            vulnerable=feelings and character.vulnerable,
            doubles=feelings and rules.doubles,
        )

    def _other(self, opposition: Opposition, name: str, blow: Blow) -> str | None:
        """Where a double 6 would spill, if the striker has said."""
        if self.spill is None:
            return None
        if not blow.doubles:
            raise Refusal("not_in_this_method", "A Blow spills only under feelings, with doubles.")
        if (other := opposition.target(self.spill)) == name:
            raise Refusal("same_resistance", f"A double 6 spills onto another, not onto {name}.")
        return other

    def _land(self, play: Play, name: str, blow: Blow, dice: Faces) -> Events:
        outcome = blow.outcome(dice)
        if blow.has_points and (outcome == "damaged" or blow.points <= blow.points_lost()):
            yield from take_points(play, self.opposition, name, blow.points_lost())
        elif outcome == "damaged":
            yield from add_damage(play, self.opposition, name)
        elif outcome in ("overcome", "beaten", "destroyed"):
            yield from fell(play, self.opposition, name, outcome)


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
            _leave_to_the_gm(play, "a Blow against a character is the GM's to resolve")

    def decide(self, play: Play) -> Events:
        character, method = play.character(self.character), play.table.rules.method
        pool = self._pool(play)
        dice = play.roll(pool, self.dice, character.id)
        result = blow_suffered(method, self.severity, dice)
        yield BlowSuffered(
            character.id,
            opposition=self.opposition,
            method=method,
            severity=self.severity,
            vulnerable=character.vulnerable and bool(dice),
            pool=pool,
            dice=dice,
            dice_from=play.origin(self.dice) if dice else None,
            result=result,
            outcome=suffering(result),
        )
        # A rolled Blow costs 1 Hold at most, however many dice show the deciding face.
        yield from lose_hold(character, min(1, result) if dice else result)

    def preview(self, play: Play) -> Preview:
        pool, weight = self._pool(play), WEIGHTS[self.severity]
        results = telling_dice(play.table.rules.method, pool) if pool else {weight: Fraction(1)}
        return Preview(pool, written(graded(results, suffering, SUFFERINGS)), written(results))

    def _pool(self, play: Play) -> Pool:
        character, method = play.character(self.character), play.table.rules.method
        if method in _NO_BLOWS:
            detail = f"The GM strikes no Blows under the {method} method: {_NO_BLOWS[method]}."
            raise Refusal("not_in_this_method", detail)
        if self.opposition and not (source := play.table.opposition(self.opposition)).standing():
            raise Refusal("not_standing", f"{source.name} has no Resistance left standing.")
        dice = WEIGHTS[self.severity] + character.vulnerable
        return () if method == "established" else (6,) * dice
