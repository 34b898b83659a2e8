"""Exact odds, as fractions."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeVar

from .dice import Pool, notation
from .refusals import Refusal
from .values import Value

A = TypeVar("A", bound=Hashable)
B = TypeVar("B", bound=Hashable)
Odds = Mapping[A, Fraction]

WIDEST_POOL = 1200  # the sum of its sides; the work grows with the square of this


def die(sides: int) -> Any:
    """One of icepool's dice, to build on. It is imported late because it is slow to load."""
    import icepool  # pyright: ignore[reportMissingTypeStubs]

    return icepool.d(sides)


def exact(roll: Any) -> dict[Any, Fraction]:
    """The odds of each outcome of one of icepool's dice."""
    return {outcome: Fraction(ways, roll.denominator()) for outcome, ways in roll.items() if ways}


@lru_cache(maxsize=512)
def totals(pool: Pool) -> Odds[int]:
    """The odds of each sum of a pool."""
    if sum(pool) > WIDEST_POOL:
        detail = (
            f"Odds are worked out for {WIDEST_POOL} sides in all, and {notation(pool)} has more."
        )
        raise Refusal("too_many_dice", detail)
    return exact(sum(die(sides) for sides in pool)) if pool else {0: Fraction(1)}


def graded(odds: Odds[A], grade: Callable[[A], B], every: Iterable[B] = ()) -> dict[B, Fraction]:
    """The odds of each grade. Those in `every` are listed first, even if they cannot happen."""
    grades = dict.fromkeys(every, Fraction(0))
    for value, chance in odds.items():
        grades[grade(value)] = grades.get(grade(value), Fraction(0)) + chance
    return grades


def paired(first: Odds[A], second: Odds[B]) -> dict[tuple[A, B], Fraction]:
    """The odds of each pair of outcomes of two independent rolls."""
    return {(a, b): p * q for a, p in first.items() for b, q in second.items()}


def written(odds: Odds[Any]) -> dict[Any, str]:
    return {outcome: str(chance) for outcome, chance in odds.items()}


class Modifier(Value):
    """A number that bears on a roll, and whether it counts."""

    source: str
    value: int
    counts: bool = True
    category: str | None = None


class Preview(Value):
    """A roll not yet made. Odds are fractions such as `3/8`; what is secret is null."""

    pool: Pool
    odds: dict[str, str] | None
    results: dict[int, str] | None = None
    bonuses: tuple[Modifier, ...] = ()
    difficulty: int | None = None
    by_difficulty: dict[int, dict[str, str]] | None = None
    besides: dict[str, dict[str, str]] | None = None  # the odds of whatever else the roll decides
    owners: tuple[str | None, ...] = ()  # where several throw, the character of each die
