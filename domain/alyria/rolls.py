"""The record of a roll: the contest of two hands, and a trump that changes it afterwards."""

from collections.abc import Iterable
from typing import Any, Self

from msgspec.structs import asdict, replace

from ..core.dice import DiceFrom, Faces, Pool
from ..core.events import CharacterEvent, Factor, Verdict
from ..core.names import Names
from ..core.odds import Odds
from ..core.state import Campaign
from ..core.words import aside
from .hands import Hand, Trump, contest_odds
from .outcomes import Outcome, announce, outcome_of
from .state import Character, Memo, Stat


class Contest(CharacterEvent[Character], kw_only=True):
    """The character's `Hand`, field by field, against the `opposing` one in entry `roll`.

    `margin` is how far apart they are. Of a `secret` one the table sees no more than the
    character's own hand and the outcome.
    """

    roll: int
    stat: Stat
    target: int
    helping: tuple[str, ...]
    hindering: tuple[str, ...]
    pool: Pool
    trump: Trump | None
    dice: Faces
    dice_from: DiceFrom | None
    successes: int
    opposing: Hand | None
    opposing_successes: int | None
    margin: int | None
    outcome: Outcome
    secret: bool

    @classmethod
    def between(cls, hand: Hand, opposing: Hand, **fields: Any) -> Self:
        return cls(
            **asdict(hand),
            opposing=opposing,
            opposing_successes=opposing.successes,
            margin=abs(hand.successes - opposing.successes),
            outcome=outcome_of(hand.successes, opposing.successes),
            **fields,
        )

    def hand(self) -> Hand:
        return Hand(**{name: getattr(self, name) for name in Hand.__struct_fields__})

    def hands(self) -> list[Hand]:
        return [self.hand(), self.opposing] if self.opposing else [self.hand()]

    def for_table(self) -> Self:
        if not self.secret:
            return self
        return replace(self, opposing=None, opposing_successes=None, margin=None)

    def involves(self) -> Iterable[str | None]:
        return (self.opposing.character,) if self.opposing else ()

    def verdict(self) -> Verdict:
        return Verdict(self.character, self.pool, self.successes, self.outcome, self.roll)

    def rejudged(self) -> Verdict:
        own, *other = (hand.thrown(hand.dice, "table").successes for hand in self.hands())
        return replace(
            self.verdict(), result=own, outcome=outcome_of(own, *other) if other else None
        )

    def factors(self, before: Campaign[Any, Any]) -> Iterable[Factor]:
        for hand in self.hands():
            if hand.character in before.characters:
                yield from hand.factors(before.characters[hand.character])

    def tell(self, names: Names, label: str | None = None) -> str:
        other = told(self.opposing, names) if self.opposing else "The Narrator's side is hidden."
        ending = announce(names[self.character], self.outcome, self.margin)
        return f"{told(self.hand(), names, label)} {other} {ending}"


def told(hand: Hand, names: Names, label: str | None = None) -> str:
    who = names[hand.character] if hand.character else "The Narrator"
    stat = f" {hand.stat.title()}" if hand.stat else ""
    return f"{who} {'trumps' if hand.trump else 'rolls'}{stat}{aside(label)}: {hand.arithmetic()}."


class ContestResolved(Contest, tag="contest_resolved", kw_only=True):
    label: str | None
    call: int | None

    def evolve(self, character: Character) -> Character:
        call = None if self.call else character.call
        return replace(character, call=call, memo=Memo(self.roll))

    def concerns(self) -> Iterable[int | None]:
        return (self.call,)

    def odds(self) -> Odds[str] | None:
        return contest_odds(self.hand(), self.opposing) if self.opposing else None

    def narrate(self, names: Names) -> str:
        return self.tell(names, self.label)


class ContestOpposed(CharacterEvent[Character], tag="contest_opposed"):
    """The opponent's part in a contest. It is their latest roll too, so they can trump it."""

    roll: int
    secret: bool

    def evolve(self, character: Character) -> Character:
        return replace(character, memo=Memo(self.roll))

    def for_table(self) -> Self | None:
        return None if self.secret else self

    def narrate(self, names: Names) -> str:
        return ""


class ContestTrumped(Contest, tag="contest_trumped"):
    """The contest as it stands once either side has trumped it."""

    mends = True

    def concerns(self) -> Iterable[int]:
        return (self.roll,)

    def narrate(self, names: Names) -> str:
        return f"Entry {self.roll} is trumped. {self.tell(names)}"
