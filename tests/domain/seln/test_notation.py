from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis
from hypothesis import strategies as st

from kiledger.domain.core.refusals import Refusal
from kiledger.domain.seln.notation import parse


@pytest.mark.parametrize(
    ("text", "written", "highest"),
    [
        ("2d6+1", "2d6+1", 13),
        ("Cd4", "2d4", 8),
        ("(C+1)d4", "3d4", 12),
        ("Td6", "3d6", 18),
        ("2C", "4", 4),
        ("3T", "9", 9),
        ("2d4x10", "2d4x10", 80),
        (" D8 − 2 × d4 ", "1d8-1d4x2", 0),
        ("(c-2)d6", "0", 0),
    ],
)
def test_notation_with_circle_2_against_circle_3(text, written, highest):
    expression = parse(text, 2, 3)

    assert (expression.written(), expression.result(expression.pool())) == (written, highest)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2d", "a number is missing before the end"),
        ("(2d6", "a bracket is not closed"),
        ("2d6 7", "7 is out of place"),
        ("d6xd6", "cannot be multiplied by dice"),
        ("2d1", "at least 2 sides"),
        ("Td6", "needs a target_circle"),
        ("999999d6", "100 dice at most"),
        ("60d6+60d6", "100 dice at most"),
        ("d99999", "1000 sides at most"),
        ("9999x9999", "stop at 1,000,000"),
    ],
)
def test_bad_notation_names_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        parse(text, 2, None)


@hypothesis(max_examples=400)
@given(st.text("0123456789dDcCtTx*+-() ²٣", max_size=80) | st.text(max_size=20))
def test_any_text_is_refused_or_reads_back_as_the_same_roll(text):
    with suppress(Refusal):
        expression = parse(text, 2, 3)
        assert parse(expression.written(), None, None) == expression


def test_odds_too_wide_to_work_out_are_refused_at_once(seln):
    with pytest.raises(Refusal, match="can still be rolled"):
        seln.preview("roll", expression="100d1000")
