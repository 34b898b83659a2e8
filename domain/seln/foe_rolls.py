"""The record of a foe's attack, and of what later corrects it."""

from collections.abc import Iterable
from typing import Any, Literal, Self

from msgspec.structs import replace

from ..common.notation import reread_dice
from ..core.dice import DiceFrom, Faces, Pool
from ..core.entries import Entry, Record
from ..core.events import CharacterEvent, Factor, Open, Verdict
from ..core.names import Names
from ..core.state import Campaign
from ..core.words import added, aside, capitalised
from .factors import defense_factors, fury_factor
from .remedies import Mistake, mistake_in_words
from .state import Character, Element

HitOrMiss = Literal["hit", "miss"]


def hit_or_miss(result: int, defense: int) -> HitOrMiss:
    return "hit" if result >= defense else "miss"


class FoeAttacked(CharacterEvent[Character], Open, tag="foe_attacked"):
    foe: str
    element: Element
    expression: str
    pool: Pool
    dice: Faces
    dice_from: DiceFrom
    fury: int
    result: int
    defense: int
    outcome: HitOrMiss

    def thrown(self) -> int:
        """What its dice come to, with nothing added."""
        return reread_dice(self.expression)._replace(constant=0).result(self.dice)

    def bonus(self) -> int:
        """All that is added to its dice."""
        return self.result - self.thrown()

    def judged(self, *, bonus: int | None = None, **changes: Any) -> Self:
        """The attack with some figures changed, and its Result and outcome worked out again."""
        attack = replace(self, **changes)
        result = attack.thrown() + (self.bonus() if bonus is None else bonus)
        return replace(attack, result=result, outcome=hit_or_miss(result, attack.defense))

    def involves(self) -> Iterable[str]:
        return (self.foe,)

    def verdict(self) -> Verdict:
        figures = self.pool, self.result, self.outcome
        return Verdict(self.character, *figures, basis=(self.defense,), incoming=True)

    def rejudged(self) -> Verdict:
        return self.judged(bonus=reread_dice(self.expression).constant + self.fury).verdict()

    def factors(self, before: Campaign[Any, Any]) -> Iterable[Factor]:
        yield from defense_factors(before.characters[self.character], self.element)
        if foe := before.table.foes.get(self.foe):
            yield fury_factor(foe)

    def narrate(self, names: Names) -> str:
        foe = capitalised(names[self.foe])
        dice = aside(", ".join(map(str, self.dice)))
        return (
            f"{foe} attacks {names[self.character]}'s {self.element.title()}: "
            f"{self.expression}{dice}{added(self.fury, 'fury')} = {self.result} "
            f"against Defense {self.defense}. A {self.outcome}."
        )


class FoeAttackCorrected(CharacterEvent[Character], Open, tag="foe_attack_corrected"):
    """The attack in entry `roll`, as it now stands. `breaks` are those added to the Defense."""

    mends = True

    roll: int
    mistake: Mistake
    pool: Pool
    dice: Faces
    breaks: int
    result: int
    defense: int
    outcome: HitOrMiss
    was_outcome: HitOrMiss
    reason: str | None

    def concerns(self) -> Iterable[int]:
        return (self.roll,)

    def verdict(self) -> Verdict:
        figures = self.pool, self.result, self.outcome, self.roll, (self.defense,)
        return Verdict(self.character, *figures, incoming=True)

    def rejudged(self) -> Verdict:
        return replace(self.verdict(), outcome=hit_or_miss(self.result, self.defense))

    def narrate(self, names: Names) -> str:
        mistake = "wrong Defense" if self.mistake == "wrong_difficulty" else None
        return (
            f"The attack on {names[self.character]} in entry {self.roll} (a {self.was_outcome}) is "
            f"corrected for {mistake or mistake_in_words(self.mistake)}{aside(self.reason)}: "
            f"{self.result} against Defense {self.defense}. A {self.outcome}."
        )


def attack_in(record: Record) -> FoeAttacked | None:
    """The foe's attack in an entry, as it stands after any corrections."""
    attack, last = record.entry.first(FoeAttacked), record.last(FoeAttackCorrected)
    if not (attack and last):
        return attack
    figures = {name: getattr(last, name) for name in ("dice", "result", "defense", "outcome")}
    return replace(attack, **figures)


def damage_of(entry: Entry) -> int:
    """What the foe's attack in an entry deals if it hits. Only its command says so for a miss."""
    return getattr(entry.played, "damage", 0)
