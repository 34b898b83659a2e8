"""The book's arithmetic for a roll made with the wrong dice."""

from collections.abc import Iterator
from typing import Literal

from ..core.dice import Faces, Pool, check_size
from ..core.refusals import Refusal
from ..core.words import counted
from .rolls import ChallengeRolled
from .state import STEP, STRONGEST

Mistake = Literal[
    "too_many_dice",
    "incorrect_boost",
    "missed_break",
    "incorrect_break",
    "missed_boost",
    "overpaid_penalty",
    "wrong_difficulty",
    "wrong_bonus",
    "wrong_dice",
    "missed_bonus",
]
# Which way each mistake about strength moves the Result.
SHIFTS = {"incorrect_boost": -1, "missed_break": -1, "incorrect_break": 1, "missed_boost": 1}
_CAPITALISED = ("boost", "break", "penalty", "difficulty")  # as the book writes them


def mistake_in_words(mistake: Mistake) -> str:
    return " ".join(word.title() if word in _CAPITALISED else word for word in mistake.split("_"))


def alike(one: Mistake, other: Mistake) -> bool:
    """Whether two mistakes are about the same figure of a roll."""
    kinds = SHIFTS, ("too_many_dice", "overpaid_penalty"), ("wrong_bonus", "missed_bonus")
    return one == other or any(one in kind and other in kind for kind in kinds)


def drop_highest(roll: ChallengeRolled, count: int) -> ChallengeRolled:
    if count > len(roll.pool):
        detail = f"The roll has only {counted(len(roll.pool), 'die', 'dice')} to drop."
        raise Refusal("too_few_dice", detail)
    # A die whose face nobody noted counts as its maximum.
    faces = roll.pool if roll.dice is None else roll.dice
    kept = sorted(sorted(range(len(faces)), key=faces.__getitem__)[: len(faces) - count])
    pool, left = tuple(roll.pool[i] for i in kept), tuple(faces[i] for i in kept)
    total = max(len(pool), roll.total - sum(faces) + sum(left))
    return roll.judged(pool=pool, dice=None if roll.dice is None else left, total=total)


def shift(roll: ChallengeRolled, steps: int) -> ChallengeRolled:
    """2 for each step, however many dice there were."""
    strength = max(0, min(STRONGEST, roll.strength + STEP * steps))
    if roll.dice_from != "standard":
        return roll.judged(strength=strength, shift=roll.shift + STEP * steps)
    # Nothing was thrown, so a Standard Result can simply be worked out again.
    pool = tuple(strength if sides == roll.strength else sides for sides in roll.pool)
    return standard(roll.judged(strength=strength, pool=pool if strength else ()))


def add_dice(roll: ChallengeRolled, pool: Pool, faces: Faces) -> ChallengeRolled:
    check_size(len(roll.pool) + len(pool))
    dice = None if roll.dice is None else roll.dice + faces
    return roll.judged(pool=roll.pool + pool, dice=dice, total=roll.total + sum(faces))


def standard(roll: ChallengeRolled) -> ChallengeRolled:
    halves = tuple(sides // 2 for sides in roll.pool)
    return roll.judged(dice=halves, total=sum(halves), dice_from="standard")


def mistakes(
    made: ChallengeRolled, right: ChallengeRolled, base: int
) -> Iterator[tuple[Mistake, int]]:
    """What the book calls the difference between the dice thrown and the right ones."""
    surplus = len(made.pool) - len(right.pool)
    if surplus > 0:
        yield "too_many_dice", surplus
    steps = (right.strength - made.strength) // STEP if made.pool and right.pool else 0
    if steps < 0:
        yield "missed_break" if right.strength < base else "incorrect_boost", -steps
    if steps > 0:
        yield "missed_boost" if right.strength > base else "incorrect_break", steps
    if surplus < 0:
        yield "overpaid_penalty", -surplus
