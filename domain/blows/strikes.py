"""The characters' Blows, and what each does to the Resistance that it hits."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Self

from msgspec.structs import replace

from ..commands import Access, Command
from ..dice import Faces, TypedDice, origin
from ..events import CharacterEvent, Events, Open, Verdict
from ..names import Names
from ..odds import Odds, Preview, graded, written
from ..refusals import Refusal
from ..values import CharacterRef, Name, doc
from ..words import counted, listed
from .characters import OpeningSpent, lose_hold, require_opening
from .methods import METHODS, WEIGHTS, Blow, Outcome
from .resistances import ResistanceName, add_damage, fell, take_points
from .rolls import BlowEvent, SetSeverity, leave_to_the_gm
from .state import Character, Spill
from .table import Opposition, OppositionRef, Play, Resistance

_COUNTERS = {
    "soft_counter": "fights back with a soft counter",
    "hard_counter": "retaliates with a hard counter",
}


class BlowStruck(BlowEvent, tag="blow_struck", kw_only=True):
    """`damage` and `points` are the Resistance's before the Blow, and `causes` their entries.

    It is `secret` when the striker is hidden: the table then sees only what the Resistance suffers.
    """

    opposition: str
    resistance: str
    damage: int
    points: int
    doubles: bool
    kept: Faces
    outcome: Outcome
    causes: tuple[int, ...]
    secret: bool

    def evolve(self, character: Character) -> Character:
        return replace(character, spill=None)

    def for_table(self) -> Self | None:
        return None if self.secret else self

    def involves(self) -> Iterable[str]:
        return (self.opposition,)

    def concerns(self) -> Iterable[int]:
        return self.causes

    def verdict(self) -> Verdict:
        return Verdict(self.character, self.pool, self.result, self.outcome)

    def odds(self) -> Odds[str] | None:
        return self._blow().odds() if self.pool else None

    def _blow(self) -> Blow:
        terms = self.damage, self.points, self.opening, self.vulnerable, self.doubles
        return METHODS[self.method](WEIGHTS[self.severity], *terms)

    def extra_dice(self) -> Iterator[str]:
        yield from super().extra_dice()
        if self.damage:
            yield f"{self.damage} for damage"

    def narrate(self, names: Names) -> str:
        striker, opposition = names[self.character], names[self.opposition]
        told = f"{striker} strikes a {self.severity} Blow against {opposition}'s {self.resistance}"
        counter = f" {opposition} {_COUNTERS[self.outcome]}." if self.outcome in _COUNTERS else ""
        return f"{told}{self._arithmetic()}.{counter}"

    def _arithmetic(self) -> str:
        keeping = f", keeping {listed(self.kept)}" if len(self.kept) < len(self.dice) else ""
        match self.method:
            case "resist":
                return f". The GM rolls {self.thrown()}"
            case "active":
                return f", and rolls {self.thrown()}"
            case "established":
                return ""
            case "feelings" if self._blow().double_six(self.dice):
                return f", and rolls {self.thrown()}{keeping}: a double 6"
            case "feelings":
                against = f"{self.result} against {counted(self.points, 'point')}"
                return f", and rolls {self.thrown()}{keeping}: {against}"
            case "deodatus":
                return f", and rolls {self.thrown()}{keeping}: {self.result}"


class SpillEarned(CharacterEvent[Character], Open, tag="spill_earned"):
    roll: int
    opposition: str

    def evolve(self, character: Character) -> Character:
        return replace(character, spill=Spill(self.roll, self.opposition))

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} may spill 1 damage onto another Resistance."


class SpillDealt(CharacterEvent[Character], Open, tag="spill_dealt"):
    roll: int
    opposition: str
    resistance: str

    def evolve(self, character: Character) -> Character:
        return replace(character, spill=None)

    def involves(self) -> Iterable[str]:
        return (self.opposition,)

    def concerns(self) -> Iterable[int]:
        return (self.roll,)

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]}'s double 6 spills onto {self.resistance}."


def _spill(play: Play, character: str, spill: Spill, name: str) -> Events:
    yield SpillDealt(character, spill.roll, spill.opposition, name)
    yield from take_points(play, spill.opposition, name, 1)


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
            leave_to_the_gm(play, "the GM rolls against a Blow: leave out the dice")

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
            dice_from=origin(self.dice) if dice else None,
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
            yield from _spill(play, character.id, Spill(play.entry, opposition.id), other)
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
        opposition = play.table.opposition(self.opposition)
        if opposition.hidden:
            raise Refusal("hidden_opposition", f"{opposition.name} is hidden: reveal it first.")
        name = opposition.target(self.resistance)
        return opposition, name, self._blow(play, name, opposition.resistances[name])

    def _blow(self, play: Play, name: str, resistance: Resistance) -> Blow:
        character, rules = play.character(self.character), play.table.rules
        kind, feelings = METHODS[rules.method], rules.method == "feelings"
        if self.opening and not feelings:
            raise Refusal("wrong_method", "An opening adds a die only under the feelings method.")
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
            raise Refusal("wrong_method", "A Blow spills only under feelings, with doubles.")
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


class DealSpill(Command, tag="spill"):
    """After a double 6, and before striking again, name the other Resistance that loses a point."""

    access = Access.OWNER
    positional = "character resistance"
    example = "spill Ash Traps"

    character: CharacterRef
    resistance: ResistanceName

    def decide(self, play: Play) -> Events:
        character = play.character(self.character)
        if character.spill is None:
            raise Refusal("no_spill", f"{character.name} has no double 6 to spill.")
        name = play.table.opposition(character.spill.opposition).target(self.resistance)
        yield from _spill(play, character.id, character.spill, name)
