from fractions import Fraction

import pytest

from kiledger.domain.seln.outcomes import bands_at, grade, showing
from tests.support.table import event, types

FIRE = {"character": "Mei", "element": "fire"}


def rolled(entry):
    return event(entry, "challenge_rolled")


@pytest.mark.parametrize(
    ("result", "difficulty", "outcome"),
    [
        (0, 1, "disaster"),
        (4, 10, "disaster"),
        (5, 10, "failure"),
        (Fraction(19, 2), 10, "failure"),
        (14, 10, "success"),
        (15, 10, "flourish"),
        (1, 1, "success"),
        (2, 1, "flourish"),
    ],
)
def test_nothing_is_rounded_in_a_grade(result, difficulty, outcome):
    assert grade(result, difficulty) == outcome


def test_the_bands_agree_with_the_grade_of_every_result():
    for difficulty in range(1, 60):
        results = range(2 * difficulty + 2)
        banded = [
            band.outcome
            for band in bands_at(difficulty)
            for _ in results[band.least : None if band.most is None else band.most + 1]
        ]
        assert banded == [grade(result, difficulty) for result in results]
    assert [band.outcome for band in bands_at(1)] == ["disaster", "success", "flourish"]


@pytest.mark.parametrize("secrecy", ["open", "hidden_difficulty", "hidden_outcome"])
def test_an_entry_has_bands_only_where_its_difficulty_is_seen(seln, ana, roll, secrecy):
    [scale] = roll(difficulty=15, dice=[4, 5], secrecy=secrecy)["scales"]

    assert [tuple(band.values()) for band in scale["bands"]] == [
        *(("disaster", 0, 7), ("failure", 8, 14), ("success", 15, 22), ("flourish", 23, None))
    ]
    assert ana.entries()[-1]["scales"] == ([scale] if secrecy == "open" else [])


def test_a_showing_is_the_share_of_the_highest_result():
    assert [showing(result, 20) for result in (0, 7, 8, 13, 14)] == [
        *("struggling", "struggling", "good", "good", "strong")
    ]
    assert showing(0, 0) == "struggling"


def test_the_audit_trail_shows_the_arithmetic(seln, roll):
    seln.do("boost", **FIRE)

    assert roll(difficulty=10, dice=[7, 6])["text"] == (
        "Mei challenges Fire: 2d8 (7, 6) + 2 = 15 against 10. Flourish! "
        "Mei's Fire returns to its own strength. Mei gains 1 Fire Charge."
    )


def test_the_zero_on_a_d10_is_ten(roll):
    assert rolled(roll(element="water", difficulty=9, dice=[0, 3]))["dice"] == [10, 3]


def test_dice_that_do_not_fit_name_the_cause_and_the_way_out(seln):
    assert seln.refused("challenge", **FIRE, difficulty=9, dice=[7, 1])["detail"] == (
        "A d6 cannot show 7: the pool is 2d6. "
        "If other dice were thrown, give their sides as thrown."
    )


def test_the_pool_is_the_ki_then_the_bonus_ki_then_the_extra(seln, roll):
    seln.do("grant_bonus_ki", **FIRE)

    entry = roll(difficulty=9, ki=1, bonus_ki=True, extra_ki=[4])

    assert (rolled(entry)["pool"], rolled(entry)["dice_from"]) == ([6, 6, 4], "server")


def test_too_many_dice_are_refused_as_past_a_limit(seln):
    refusal = seln.refused("challenge", **FIRE, difficulty=9, extra_ki=[4] * 200)

    assert (refusal["status"], refusal["code"]) == (422, "too_many_dice")


def test_a_total_below_zero_is_zero(roll):
    entry = roll(difficulty=1, dice=[1, 1], bonuses=[{"value": -9}])

    assert (rolled(entry)["result"], rolled(entry)["outcome"]) == (0, "disaster")


def test_a_standard_result_counts_breaks_and_aid_and_uses_up_only_the_aid(seln, roll, ki):
    seln.do("aid", character="Tao", target="Mei", element="fire")
    seln.do("boost", **FIRE, steps=2)
    seln.do("break", **FIRE)
    seln.do("grant_bonus_ki", **FIRE)

    entry = roll(difficulty=9, standard=True, bonus_ki=True)

    assert rolled(entry)["result"] == 2 * 2 + 2 + 3
    fire = ki("Mei", "fire")
    assert (fire["boosts"], fire["breaks"], fire["bonus_ki"], fire["aid"]) == (2, 1, True, 0)


def test_without_leaves_out_a_standing_bonus_by_name_or_by_category(seln, roll):
    seln.do("sync", **FIRE, category="art", name="Ember Palm", bonus=3)

    bonuses = [rolled(roll(without=names))["bonus"] for names in ([], ["ember"], ["attribute"])]

    assert bonuses == [5, 2, 3]


def test_a_roll_can_be_against_a_defense_or_an_earlier_result(seln, roll):
    first = roll(against={"character": "Tao", "element": "air"}, penalty=1, dice=[5, 6])
    second = roll(character="Tao", against={"entry": first["number"]}, dice=[4, 4, 5])

    assert rolled(first)["difficulty"] == 23
    assert (rolled(second)["difficulty"], rolled(second)["outcome"]) == (13, "success")


def test_an_unprompted_roll_waits_for_its_grade_once(seln, roll, ki):
    number = roll(dice=[6, 6])["number"]
    assert seln.entry(number)["rolls"] == [{"character": "mei", "result": 14, "outcome": None}]

    seln.do("grade", entry=number, difficulty=8)

    assert seln.entry(number)["rolls"][0]["outcome"] == "flourish"
    assert ki("Mei", "fire")["charge"] == 1
    assert seln.refused("grade", entry=number, difficulty=20)["code"] == "already_graded"


def test_a_flourish_at_full_charge_is_recorded_as_lost(seln):
    assert "flourish_charge_lost" in types(seln.do("challenge", **FIRE, difficulty=1))


def test_a_preview_gives_the_pool_the_bonuses_and_exact_odds(seln):
    last, bonuses = seln.last, [{"category": "attribute", "value": 1, "source": "Grit"}]

    preview = seln.preview("challenge", **FIRE, difficulty=9, bonuses=bonuses)

    assert preview["pool"] == [6, 6]
    assert [(b["source"], b["counts"]) for b in preview["bonuses"]] == [
        ("Drive", True),
        ("Grit", False),
    ]
    odds = {"disaster": "1/36", "failure": "7/18", "success": "5/9", "flourish": "1/36"}
    assert preview["odds"] == preview["by_difficulty"]["9"] == odds
    assert seln.last == last


def test_a_player_who_may_not_see_the_difficulty_gets_only_the_spread(seln, ana):
    call = seln.do("call_challenge", element="fire", difficulty=9, secrecy="hidden_difficulty")

    preview = ana.preview("answer_challenge", call=call["number"], character="Mei")

    assert (preview["odds"], preview["difficulty"], preview["by_difficulty"]) == (None, None, None)
    assert preview["results"]["9"] == "1/6"
