import random
from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, prod

import pytest

from kiledger.projections import fairness
from kiledger.services.engine import hashing


@pytest.mark.parametrize(
    ("freedom", "statistic", "chance"),
    [
        (1, 3.841, 0.05),
        (2, 9.210, 0.01),
        (3, 7.815, 0.05),
        (5, 20.515, 0.001),
        (9, 4.168, 0.9),
        (19, 36.191, 0.01),
        (100, 124.342, 0.05),
        (1000, 1074.679, 0.05),
    ],
)
def test_the_tail_matches_the_printed_tables(freedom, statistic, chance):
    assert fairness.tail(statistic, freedom) == pytest.approx(chance, rel=1e-3)


def test_the_statistic_is_pearsons():
    assert fairness.chi_squared([5, 8, 9, 8, 10, 20]) == pytest.approx(13.4)


def test_the_extremes_are_certain_and_impossible():
    assert fairness.p_value([5] * 6) == 1
    assert fairness.p_value([10**6] + [0] * 999) == 0


def every_way(sides, throws):
    """Each way that the counts can fall, in rising order, with its exact chance."""
    for some in combinations_with_replacement(range(throws // 2 + 1), sides - 1):
        if (last := throws - sum(some)) >= some[-1]:
            counts = (*some, last)
            orders = factorial(sides) // prod(map(factorial, Counter(counts).values()))
            ways = orders * factorial(throws) // prod(map(factorial, counts))
            yield counts, Fraction(ways, sides**throws)


@pytest.mark.parametrize(("sides", "throws"), [(2, 10), (2, 45), (4, 20), (4, 60), (6, 30)])
@pytest.mark.parametrize("judged", [1, 40])
def test_by_brute_force_fair_dice_are_rarely_accused(sides, throws, judged):
    ways = list(every_way(sides, throws))
    accused = (
        p for counts, p in ways if fairness.judge(fairness.p_value(counts), judged) != "fair"
    )

    assert sum(chance for _, chance in ways) == 1
    assert sum(accused) * judged < 3 * fairness.FALSE_ALARMS


def test_what_is_odd_for_one_die_is_not_odd_among_forty():
    p = fairness.p_value([5, 5, 6, 10, 12, 22])

    assert (fairness.judge(p, 1), fairness.judge(p, 40)) == ("suspect", "fair")


def test_a_loaded_die_is_found_out():
    thrown = Counter(random.Random(0).choices(range(6), [1, 1, 1, 1, 1, 2], k=600))

    assert fairness.judge(fairness.p_value(list(thrown.values())), 40) == "suspect"


def test_a_die_is_not_judged_before_each_face_is_due_five_times():
    assert fairness.judge(fairness.p_value([29, 0, 0, 0, 0, 0]), 1) == "too_few"
    assert fairness.judge(fairness.p_value([30, 0, 0, 0, 0, 0]), 1) == "suspect"


@pytest.mark.parametrize("sides", [6, 20, 1000])
def test_the_servers_own_dice_look_fair(sides):
    thrown = Counter(hashing.seeded_face("ab" * 32, n // 3, n % 3, sides) for n in range(6000))

    assert fairness.p_value([thrown[face] for face in range(1, sides + 1)]) > 0.01
