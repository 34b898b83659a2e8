"""Potions (4.6), overcoming impairments (4.7), and healing after combat (4.8)."""

from collections.abc import Iterator
from typing import Annotated, Any

from msgspec.structs import replace

from ..core import odds
from ..core.events import CharacterEvent, Events, Factor, Open
from ..core.names import Names, pick
from ..core.refusals import Refusal
from ..core.state import Campaign
from ..core.values import Name, doc
from .attempts import Roll
from .harm import Cause, healing
from .marks import MarkName, MarkRemoved
from .outcomes import PASS_OR_FAIL, beats
from .rolls import Rolled
from .state import Character
from .table import Play


class AgainstMark(Rolled, kw_only=True):
    outcomes = PASS_OR_FAIL

    mark: str | None = None
    level: int | None = None

    def outcome_of(self, score: int) -> str | None:
        return None if self.level is None else beats(score, self.level)

    def preview(self) -> odds.Preview:
        return replace(super().preview(), difficulty=self.level)

    def factors(self, before: Campaign[Any, Any]) -> Iterator[Factor]:
        yield from super().factors(before)
        if mark := self.mark:
            text, paths = f"{mark} {self.level}", (f"marks.{mark}",)
            yield Factor(self.character, text, lambda c: c.marks.get(mark), paths=paths)

    def struggle(self) -> str:
        against = f" against {self.mark} {self.level}" if self.mark else ""
        return f"{self.arithmetic()}{against}.{self.announced()}"


class PotionDrunk(AgainstMark, tag="potion_drunk"):
    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} drinks a potion: {self.struggle()}"


class MarkFought(AgainstMark, tag="mark_fought"):
    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} fights an impairment: {self.struggle()}"


class SetbackSuffered(CharacterEvent[Character], Open, tag="setback_suffered"):
    def evolve(self, character: Character) -> Character:
        return replace(character, setback=True)

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]}'s next roll is at Disadvantage."


class RecoveryRolled(Rolled, tag="recovery_rolled"):
    def evolve(self, character: Character) -> Character:
        return replace(super().evolve(character), may_recover=False)

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} recovers after combat: {self.arithmetic()}."


def _mark(character: Character, name: str) -> dict[str, Any]:
    mark = pick(name, character.marks, "mark")
    return {"mark": mark, "level": character.marks[mark]}


def _heal_a_third(play: Play, roll: Rolled) -> Events:
    third = Cause(power=roll.score, divisor=3)
    yield healing(play.character(roll.character), third.amount(), third)


class DrinkPotion(Roll[PotionDrunk], tag="drink_potion", kw_only=True):
    """Roll for Vitality: to heal a third of the score, or to remove a mark by beating its level."""

    positional = "character mark"
    aliases = ("potion", "drink")
    example = "potion Bram against Poisoned"

    mark: Annotated[Name | None, doc("What it cures; with none, it heals", word="against")] = None

    def assemble(self, play: Play) -> PotionDrunk:
        mark = _mark(play.character(self.character), self.mark) if self.mark else {}
        return PotionDrunk(**self.figures(play, "vitality"), **mark)

    def conclude(self, play: Play, roll: PotionDrunk) -> Events:
        if roll.mark is None:
            yield from _heal_a_third(play, roll)
        elif roll.outcome == "success":
            yield MarkRemoved(self.character, roll.mark)


class OvercomeMark(Roll[MarkFought], tag="overcome_mark", kw_only=True):
    """Roll for Volition to remove a mark. Fail, and the next roll has Disadvantage."""

    positional = "character mark"
    aliases = ("overcome",)
    example = "overcome Bram Poisoned"

    mark: MarkName

    def assemble(self, play: Play) -> MarkFought:
        mark = _mark(play.character(self.character), self.mark)
        return MarkFought(**self.figures(play, "volition"), **mark)

    def conclude(self, play: Play, roll: MarkFought) -> Events:
        if roll.mark and roll.outcome == "success":
            yield MarkRemoved(self.character, roll.mark)
        else:
            yield SetbackSuffered(self.character)


class Recover(Roll[RecoveryRolled], tag="recover"):
    """Once after a combat, roll for Volition and heal a third of the score."""

    example = "recover Bram"

    def assemble(self, play: Play) -> RecoveryRolled:
        character = play.character(self.character)
        if play.table.combat:
            raise Refusal("combat_running", "The healing comes after the combat has ended.")
        if not character.may_recover:
            detail = f"{character.name} can recover only once after fighting or being hurt."
            raise Refusal("nothing_to_recover_from", detail)
        return RecoveryRolled(**self.figures(play, "volition"))

    def conclude(self, play: Play, roll: RecoveryRolled) -> Events:
        yield from _heal_a_third(play, roll)
