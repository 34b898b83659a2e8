from collections.abc import Iterable
from typing import Any

from kiledger.game import (
    Campaign,
    CharacterEvent,
    DiceFrom,
    Faces,
    Factor,
    Names,
    Odds,
    Open,
    Pool,
    Verdict,
    replace,
    shown,
)

from .outcomes import Outcome, chances
from .state import Character


class NerveTested(CharacterEvent[Character], Open, tag="nerve_tested"):
    nerve: int
    pool: Pool
    dice: Faces
    dice_from: DiceFrom
    outcome: Outcome

    def evolve(self, character: Character) -> Character:
        return replace(character, nerve=max(0, character.nerve - (self.outcome == "falters")))

    def narrate(self, names: Names) -> str:
        roll = f"{shown(self.pool, self.dice)} against Nerve {self.nerve}"
        return f"{names[self.character]} {self.outcome}: {roll}."

    def verdict(self) -> Verdict:
        return Verdict(self.character, self.pool, sum(self.dice), self.outcome)

    def odds(self) -> Odds[str]:
        return chances(self.nerve)

    def factors(self, before: Campaign[Any, Any]) -> Iterable[Factor]:
        yield Factor(self.character, f"Nerve {self.nerve}", lambda character: character.nerve)
