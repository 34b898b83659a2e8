"""Dice notation's Results and odds, against brute force."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from kiledger.domain.common.notation import parse_dice, reread_dice
from kiledger.domain.core import odds
from kiledger.domain.core.refusals import Refusal

MEANINGS = {
    "d%": ([100], sum),
    "2d6 + -1": ([6, 6], lambda f: sum(f) - 1),
    "d8 - -2": ([8], lambda f: f[0] + 2),
    "4d6kh3": ([6] * 4, lambda f: sum(f) - min(f)),
    "4d4d1": ([4] * 4, lambda f: sum(f) - min(f)),
    "3d8dh1": ([8] * 3, lambda f: sum(f) - max(f)),
    "2d20kl1": ([20, 20], min),
    "2d20k+3": ([20, 20], lambda f: max(f) + 3),
    "3d4kl3": ([4] * 3, sum),
    "2d6kh - 2d4kl x 10": ([6, 6, 4, 4], lambda f: max(f[:2]) - 10 * min(f[2:])),
    "(2d6+3)*2": ([6, 6], lambda f: 2 * sum(f) + 6),
    "7": ([], lambda f: 7),
}


@pytest.mark.parametrize("text", MEANINGS)
def test_results_and_odds_are_those_of_every_possible_throw(text):
    (pool, meaning), expression = MEANINGS[text], parse_dice(text)
    throws = list(product(*(range(1, sides + 1) for sides in pool)))
    results = list(map(meaning, throws))

    assert expression.pool() == tuple(pool)
    assert list(map(expression.result, throws)) == results
    assert expression.results() == {
        result: Fraction(ways, len(throws)) for result, ways in Counter(results).items()
    }
    assert reread_dice(expression.written()) == expression


@pytest.mark.parametrize("text", ["4d6kh5", "4d6kh0", "4d6dl4"])
def test_some_dice_must_be_kept_and_no_more_than_were_thrown(text):
    with pytest.raises(Refusal, match="has to keep at least one die"):
        parse_dice(text)


@pytest.mark.parametrize(
    "text",
    [
        "d999+d199+d160+d140+d130+d120+d110+d99+d99+d99+d90+d90+d80+d80+d80+d70+d70+d70",
        "100d1000",
        "100d100kh50",
        "d100x10000+d100x100+d100",
    ],
)
def test_odds_that_would_take_long_are_refused_before_any_die_is_built(text, monkeypatch):
    monkeypatch.delattr(odds, "die")

    with pytest.raises(Refusal, match="can still be rolled"):
        parse_dice(text).results()


@pytest.mark.parametrize(("text", "results"), [("20d6", 101), ("10d10kh5", 46), ("2d100kl", 100)])
def test_large_everyday_rolls_have_odds(text, results):
    assert len(parse_dice(text).results()) == results
