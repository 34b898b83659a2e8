"""Whether dice look fair, by Pearson's chi-squared test."""

from collections.abc import Sequence
from math import erfc, exp, lgamma, log, sqrt
from typing import Literal

Fairness = Literal["too_few", "fair", "suspect"]

FEWEST_A_FACE = 5  # expected throws of each face, below which the test is not to be trusted
# The share of reports that accuse fair dice, however many they cover. It is small because
# players look again after every bad night.
FALSE_ALARMS = 0.001


def needed(sides: int) -> int:
    """The fewest throws of a die that can be judged."""
    return FEWEST_A_FACE * sides


def chi_squared(faces: Sequence[int]) -> float:
    """How far the counts of each face are from all being equal."""
    thrown = sum(faces)
    return (len(faces) * sum(count * count for count in faces) - thrown * thrown) / thrown


def tail(statistic: float, freedom: int) -> float:
    """The chance of a chi-squared statistic at least so large. For whole `freedom` it is a sum."""
    if statistic <= 0:
        return 1.0
    half, odd = statistic / 2, freedom % 2
    powers = (k + odd / 2 for k in range(freedom // 2))
    terms = (exp(power * log(half) - half - lgamma(power + 1)) for power in powers)
    return min(1.0, odd * erfc(sqrt(half)) + sum(terms))


def p_value(faces: Sequence[int]) -> float | None:
    """How often a fair die strays at least this far; None with too few throws to tell."""
    if sum(faces) < needed(len(faces)):
        return None
    return tail(chi_squared(faces), len(faces) - 1)


def judge(p: float | None, judged: int) -> Fairness:
    """Among many dice one always looks odd, so the bar rises with the number `judged`."""
    if p is None:
        return "too_few"
    return "suspect" if p < FALSE_ALARMS / judged else "fair"
