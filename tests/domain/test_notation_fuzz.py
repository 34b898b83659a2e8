"""Garbled and repetitive dice notation: none crashes, and the work is linear in the line."""

import random
from contextlib import suppress

from kiledger.domain.common.notation import parse_dice, reread_dice
from kiledger.domain.core.refusals import Refusal
from tests.faults.load import SOAK
from tests.support.calls import calls_in

SOUND = ["d6", "2d20", "4d6kh3", "3d8dl", "d%", "d999", "12d12k4", "7", "0", "c", "(c+1)d4"]
NOISE = [*"+-x*()dkhl%#!<=/[{.,; \n\0²٣−×", "kl", "-1", "00", "1000000", "9" * 30, "r1", "df"]


def read(text):
    with suppress(Refusal):
        return parse_dice(text, {"c": lambda: 2})


def garbled(rng):
    parts = [rng.choice(SOUND)]
    for _ in range(rng.randint(0, 4)):
        parts += [rng.choice("++-x"), rng.choice(SOUND)]
    for _ in range(rng.randint(0, 2)):
        parts.insert(rng.randint(0, len(parts)), rng.choice(NOISE))
    return "".join(parts)


def test_garbled_notation_is_refused_or_else_reads_back_as_the_same_roll():
    rng, lines = random.Random(1), 200_000 if SOAK else 2000
    expressions = [*filter(None, (read(garbled(rng)) for _ in range(lines)))]

    assert lines / 10 < len(expressions) < lines
    assert [reread_dice(each.written()) for each in expressions] == expressions


def test_odds_are_refused_or_else_add_up_and_allow_for_a_throw():
    rng, checked = random.Random(2), 0
    for expression in filter(None, (read(garbled(rng)) for _ in range(3000 if SOAK else 30))):
        faces = tuple(rng.randint(1, sides) for sides in expression.pool())
        with suppress(Refusal):
            odds = expression.results()
            assert sum(odds.values()) == 1
            assert expression.result(faces) in odds
            checked += 1
    assert checked > 3


def test_four_times_the_notation_is_little_more_than_four_times_the_work():
    rng = random.Random(3)
    for _ in range(3000 if SOAK else 40):
        motif = rng.choice("+-x( ") + "".join(rng.choices(SOUND + NOISE, k=rng.randint(0, 2)))
        times = (1000 if SOAK else 100) // len(motif) + 1
        short, long = (f"d6{motif * times * n}1" for n in (1, 4))
        read(short)  # compiles the patterns

        assert calls_in(read, long) < 5 * calls_in(read, short) + 1000, motif
