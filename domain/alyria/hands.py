"""One side of a roll: its pool of d10s, its target number, and the successes that come of them."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache, partial
from typing import Self

from msgspec.structs import replace

from ..core.dice import DiceFrom, Faces, Pool, notation, shown
from ..core.events import Factor
from ..core.names import pick
from ..core.odds import Odds, die, exact, graded, paired
from ..core.refusals import Missing, Refusal, suggest
from ..core.values import Value
from ..core.words import counted
from .outcomes import OUTCOMES, outcome_of
from .state import Character, Stat

SIDES = 10
STARTING_DICE = 2
NARRATORS_TARGET = 7


class Trump(Value):
    characteristic: str
    intensity: int


class Hand(Value, kw_only=True):
    """`character` and `stat` are null for the Narrator. A hand that trumps needs no dice."""

    character: str | None = None
    stat: Stat | None = None
    target: int
    helping: tuple[str, ...] = ()
    hindering: tuple[str, ...] = ()
    pool: Pool
    trump: Trump | None = None
    dice: Faces = ()
    dice_from: DiceFrom | None = None
    successes: int = 0

    def thrown(self, dice: Faces, dice_from: DiceFrom) -> Self:
        successes = sum(face >= self.target for face in dice)
        hand = replace(self, dice=dice, dice_from=dice_from, successes=successes)
        return hand.trumped(self.trump)

    def trumped(self, trump: Trump | None) -> Self:
        if trump is None:
            return self
        return replace(self, trump=trump, successes=len(self.pool) * trump.intensity)

    def chances(self) -> Odds[int]:
        """The odds of each number of successes."""
        if self.trump:
            return {self.successes: Fraction(1)}
        return _successes(len(self.pool), self.target)

    def arithmetic(self) -> str:
        """`3d10 (4, 3, 9) [+Armed] at 4+ = 2 successes`."""
        descriptors = [f"+{name}" for name in self.helping] + [f"-{n}" for n in self.hindering]
        pool = notation(self.pool) if self.trump else shown(self.pool, self.dice)
        pool += f" [{', '.join(descriptors)}]" if descriptors else ""
        trump = self.trump
        rule = f"× {trump.characteristic} {trump.intensity}" if trump else f"at {self.target}+"
        return f"{pool} {rule} = {counted(self.successes, 'success', 'successes')}"

    def factors(self, character: Character) -> Iterator[Factor]:
        factor, bearing = partial(Factor, character.id), self._bearing(character)
        for name, each in character.characteristics.items():
            if name in bearing:
                text, path = f"{name} at Intensity {each.intensity}", f"characteristics.{name}"
                yield factor(text, partial(_intensity, name), paths=(f"{path}.intensity",))
        if not self.trump:
            paths = ("characteristics.*.good_for", "characteristics.*.bad_for")
            yield factor("a characteristic gone", self._bearing, paths=paths, lacks=True)
        for name in (*self.helping, *self.hindering):
            text = f"the descriptor {name}"
            yield factor(text, partial(_described, name), paths=("descriptors",))

    def _bearing(self, character: Character) -> frozenset[str]:
        """The characteristics that count in this hand."""
        if self.trump:
            return frozenset([self.trump.characteristic])
        held = character.characteristics.items()
        return frozenset(name for name, c in held if self.stat in (*c.good_for, *c.bad_for))


def _intensity(name: str, character: Character) -> int:
    return character.characteristics[name].intensity if name in character.characteristics else 0


def _described(name: str, character: Character) -> bool:
    return name in character.descriptors


@cache
def _successes(dice: int, target: int) -> Odds[int]:
    return exact(dice @ (die(SIDES) >= target).if_else(1, 0))


def narrators_hand(difficulty: int) -> Hand:
    return Hand(target=NARRATORS_TARGET, pool=(SIDES,) * difficulty)


def hand_of(
    character: Character, stat: Stat, helping: tuple[str, ...], hindering: tuple[str, ...]
) -> Hand:
    return Hand(
        character=character.id,
        stat=stat,
        target=character.stat(stat),
        helping=helping,
        hindering=hindering,
        pool=(SIDES,) * max(1, STARTING_DICE + len(helping) - len(hindering)),
    )


def applicable(
    character: Character, helping: Iterable[str], hindering: Iterable[str]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The descriptors that are meant, as the sheet spells them. Each counts once."""
    helps, hinders = (
        tuple(dict.fromkeys(_descriptor(character, name) for name in names))
        for names in (helping, hindering)
    )
    if both := [name for name in helps if name in hinders]:
        raise Refusal("helps_and_hinders", f"{both[0]} cannot both help and hinder one roll.")
    return helps, hinders


def _descriptor(character: Character, text: str) -> str:
    try:
        return pick(text, character.descriptors, "descriptor")
    except Missing:
        # Not `Missing`, so that a void of the descriptor can still keep a roll that used it.
        detail = f"{character.name} has no descriptor {text}.{suggest(text, character.descriptors)}"
        raise Refusal("no_descriptor", detail) from None


def contest_odds(hand: Hand, opposing: Hand) -> Odds[str]:
    pairs = paired(hand.chances(), opposing.chances())
    return graded(pairs, lambda pair: outcome_of(*pair), OUTCOMES)
