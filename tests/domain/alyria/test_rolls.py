"""Unopposed and opposed rolls, and the Narrator's calls for them."""

import pytest

from tests.support.table import holds

from .kit import FORCE, contest, roll


@pytest.mark.parametrize(
    ("helping", "hindering", "dice"),
    [
        ([], [], 2),
        (["Muscular", "Armed"], [], 4),
        (["Armed", "armed"], [], 3),
        (["Armed"], ["Lame"], 2),
        ([], ["Lame", "Old"], 1),
    ],
)
def test_the_pool_is_two_d10_and_descriptors_and_at_least_one(alyria, helping, hindering, dice):
    preview = alyria.preview(
        "challenge", **FORCE, difficulty=1, helping=helping, hindering=hindering
    )

    assert preview["pool"] == [10] * dice


@pytest.mark.parametrize(
    ("dice", "narrators", "outcome", "margin"),
    [
        ([4, 3], [6], "success", 1),
        ([4, 3], [7], "tie", 0),
        ([1, 3], [6, 1], "tie", 0),
        ([3, 0], [7, 8, 10], "failure", 2),
    ],
)
def test_dice_that_meet_the_stat_are_counted_against_the_narrators_sevens(
    alyria, dice, narrators, outcome, margin
):
    assert holds({"outcome": outcome, "margin": margin}, contest(roll(alyria, dice, narrators)))


def test_the_trail_shows_both_sides(alyria):
    entry = roll(alyria, [4, 9], [7], helping=["Armed"], hindering=["Lame"], label="force the door")

    assert entry["text"] == (
        "Vane rolls Force (force the door): 2d10 (4, 9) [+Armed, -Lame] at 4+ = 2 successes. "
        "The Narrator rolls: 1d10 (7) at 7+ = 1 success. Vane succeeds by 1."
    )


def test_an_opponent_rolls_their_own_pool_and_stat(alyria):
    same = roll(alyria, [4, 4], [5, 4, 9], opponent="Brute", opposing_helping=["Claws"])
    other = roll(alyria, [4, 4], [5, 7], opponent="Brute", opposing_stat="insight")

    assert holds({"opposing": {"target": 5}, "outcome": "tie"}, contest(same))
    assert holds({"opposing": {"target": 7}, "opposing_successes": 1}, contest(other))


def test_the_odds_are_exact(alyria):
    preview = alyria.preview("challenge", **FORCE, difficulty=1)

    assert preview["results"] == {"0": "9/100", "1": "21/50", "2": "49/100"}
    assert preview["odds"] == {"failure": "9/250", "tie": "111/500", "success": "371/500"}
    assert preview["by_difficulty"]["1"] == preview["odds"]


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"difficulty": 0}, "malformed"),
        ({"difficulty": 11}, "malformed"),
        ({"difficulty": 2, "opponent": "Brute"}, "malformed"),
        ({"difficulty": 2, "opposing_stat": "virtue"}, "malformed"),
        ({"difficulty": 2, "stat": None}, "malformed"),
        ({"difficulty": 2, "how": "cruelly"}, "malformed"),
        ({"difficulty": 2, "helping": ["Claws"]}, "no_descriptor"),
        ({"difficulty": 2, "helping": ["Old"], "hindering": ["Old"]}, "helps_and_hinders"),
        ({"difficulty": 2, "opposing_dice": [7]}, "dice_do_not_fit"),
        ({"difficulty": 2, "opposing_trump": "Savage"}, "no_opponent"),
        ({"opponent": "Vane"}, "own_opponent"),
        ({"opponent": "Brute", "secret": True}, "nothing_hidden"),
        ({}, "no_call"),
    ],
)
def test_terms_that_make_no_roll_are_refused(alyria, fields, code):
    assert alyria.refused("challenge", **FORCE | fields)["code"] == code


def test_a_player_answers_a_call_once(alyria, ana):
    call = alyria.do("call_challenge", **FORCE, difficulty=3, hindering=["Lame"])["number"]

    rolled = contest(ana.do("challenge", character="Vane", helping=["Armed"], dice=[4, 5]))

    assert holds({"call": call, "successes": 2, "opposing": {"pool": [10] * 3}}, rolled)
    assert ana.refused("challenge", character="Vane")["code"] == "no_call"


def test_a_player_has_no_say_in_the_narrators_side(alyria, ana):
    alyria.do("call_challenge", **FORCE, difficulty=1)

    for fields in ({"difficulty": 1}, {"opponent": "Brute"}, {"opposing_dice": [1]}):
        assert ana.refused("challenge", **FORCE, **fields)["status"] == 403
    assert ana.refused("challenge", character="Brute")["status"] == 403
    assert ana.refused("challenge", character="Vane", stat="virtue")["code"] == "wrong_stat"


def test_a_call_outlasts_another_roll_until_it_is_withdrawn(alyria):
    alyria.do("call_challenge", **FORCE, difficulty=3)
    roll(alyria, [1, 1], [1])

    alyria.do("withdraw_challenge", character="Vane")

    assert alyria.refused("withdraw_challenge", character="Vane")["code"] == "no_call"


def test_a_call_ends_with_its_scene(alyria):
    alyria.do("call_challenge", **FORCE, difficulty=3)

    alyria.do("end_scene")

    assert alyria.sheet("Vane")["call"] is None


def test_a_trace_leads_to_what_set_the_stat_and_the_pool_on_both_sides(alyria):
    bold = alyria.do(
        "add_characteristic", character="Vane", characteristic="Bold", good_for=["force"]
    )
    alyria.do("add_characteristic", character="Vane", characteristic="Sly", good_for=["insight"])
    horns = alyria.do("add_descriptor", character="Brute", descriptor="Horns")

    entry = roll(alyria, opponent="Brute", opposing_helping=["Horns"])

    assert {c["entry"]: c["why"] for c in alyria.trace(entry["number"])["causes"]} == {
        2: "Cruel at Intensity 2",
        3: "Savage at Intensity 1",
        bold["number"]: "Bold at Intensity 1",
        horns["number"]: "the descriptor Horns",
    }
