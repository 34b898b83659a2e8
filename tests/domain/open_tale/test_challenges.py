"""Sheets, scores, and common challenges (4.1)."""

import json
from collections import Counter
from fractions import Fraction
from itertools import product

from tests.support.table import event, holds, types

BRAM = {"character": "Bram", "attribute": "strength"}


def roll(table, **fields):
    return event(table.do("challenge", **BRAM | fields), "challenge_rolled")


def test_health_and_the_guards_follow_from_level_and_attributes(open_tale, ana):
    start = {"level": 1, "health": 17, "defense": 11, "toughness": 10, "resolve": 8}
    assert holds(start | {"attributes": {"persuasion": 1}}, open_tale.sheet("Bram"))

    ana.do("level_up", character="Bram")
    assert holds({"level": 2, "health": 17, "max_health": 18}, open_tale.sheet("Bram"))
    ana.do("set_attribute", character="Bram", attribute="vitality", value=1)
    assert holds({"health": 14, "max_health": 14, "toughness": 8}, open_tale.sheet("Bram"))


def test_level_and_attributes_stop_at_nine(open_tale):
    open_tale.do("create_character", name="Elder", level=9)

    assert open_tale.refused("level_up", character="Elder")["code"] == "highest_level"
    assert open_tale.refused("set_attribute", **BRAM, value=10)["status"] == 400


def test_health_stays_between_nothing_and_its_maximum(open_tale):
    open_tale.do("damage", character="Bram", amount=40)
    assert open_tale.sheet("Bram")["health"] == 0
    open_tale.do("heal", character="Bram", amount=40)
    assert open_tale.sheet("Bram")["health"] == 17
    assert (
        open_tale.refused("adjust", character="Bram", path="health", value=18)["code"]
        == "bad_value"
    )


def test_a_score_must_be_greater_than_the_dc(open_tale):
    equal = open_tale.do("challenge", **BRAM, dc=12, dice=[4, 4], label="force the hatch")

    assert equal["text"] == (
        "Bram rolls for Strength (force the hatch): 2d6 (4, 4) + 4 Strength = 12 "
        "against DC 12 (A little bit challenging). Failure."
    )
    assert roll(open_tale, dc=12, dice=[4, 5])["outcome"] == "success"


def test_a_dc_between_two_names_takes_the_lower(open_tale):
    names = {
        "Piece of cake": (1, 6, 7),
        "Everyday": (8, 9),
        "Somewhat easy": (10, 11),
        "A little bit challenging": (12, 13),
        "Tough endeavor": (14, 15),
        "Very hard": (16, 17),
        "Legendary": (18, 30),
    }
    for name, dcs in names.items():
        assert {roll(open_tale, dc=dc)["dc_name"] for dc in dcs} == {name}


def test_the_books_examples_know_their_attribute(open_tale):
    examples = {
        "dexterity": ("Pick a lock", "Sneak in and listen"),
        "strength": ("Break a door", "Move a rigid lever"),
        "motion": ("Slide under the gate", "Jump the chasm", "Climb a tree"),
        "volition": ("Stay awake on watch", "Study all night"),
        "intelligence": ("Gather clues in a book", "Recall the legend", "Anticipate the plot"),
    }
    for attribute, labels in examples.items():
        assert {roll(open_tale, attribute=None, label=x)["attribute"] for x in labels} == {
            attribute
        }
    assert open_tale.refused("challenge", character="Bram", label="Whistle")["status"] == 400


def test_advantage_keeps_the_higher_score_and_disadvantage_the_lower(open_tale):
    dice = [6, 1, 4, 5]

    assert roll(open_tale, modifier="advantage", dice=dice)["score"] == 13
    assert roll(open_tale, modifier="disadvantage", dice=dice)["score"] == 11
    assert open_tale.refused("challenge", **BRAM, dice=dice)["code"] == "dice_do_not_fit"


def test_a_heroic_badge_adds_a_d4_and_nobody_carries_two(open_tale, ana):
    open_tale.do("grant_badge", character="Bram")
    assert types(open_tale.do("grant_badge", character="Bram")) == ["badge_lost"]

    assert roll(ana, badge=True, modifier="advantage", dice=[1, 1, 2, 3, 4])["score"] == 13
    assert roll(ana)["pool"] == [6, 6]
    assert ana.refused("challenge", **BRAM, badge=True)["code"] == "no_badge"


def test_odds_match_every_way_that_the_dice_can_fall(open_tale):
    open_tale.do("grant_badge", character="Bram")
    for modifier, keep in (("advantage", max), ("disadvantage", min)):
        ways = product(*[range(1, 7)] * 4, range(1, 5))
        scores = Counter(keep(a + b, c + d) + d4 + 4 for a, b, c, d, d4 in ways)

        preview = open_tale.preview("challenge", **BRAM, dc=14, modifier=modifier, badge=True)

        assert preview["results"] == {str(s): str(Fraction(n, 5184)) for s, n in scores.items()}
        wins = sum(n for score, n in scores.items() if score > 14)
        assert preview["odds"]["success"] == str(Fraction(wins, 5184))
        assert preview["by_difficulty"]["14"] == preview["odds"]


def test_a_player_rolls_for_their_own_character_and_sets_no_dc(ana):
    assert roll(ana, dice=[3, 3])["outcome"] is None
    assert ana.refused("challenge", **BRAM, dc=2)["status"] == 403
    assert ana.refused("challenge", character="Cora", attribute="magicy")["status"] == 403
    assert ana.refused("grant_badge", character="Bram")["status"] == 403


def test_each_who_is_called_has_one_try(open_tale, ana):
    fields = {"characters": ["Bram", "Cora"], "attribute": "perception", "dc": 10}
    call = open_tale.do("call_challenge", **fields)["number"]

    bram = ana.do("answer_challenge", call=call, character="Bram", dice=[4, 4])
    again = ana.refused("answer_challenge", call=call, character="Bram")
    uncalled = open_tale.refused("answer_challenge", call=call, character="Rat")
    cora = open_tale.do("answer_challenge", call=call, character="Cora", dice=[4, 4])

    assert [e["rolls"][0]["outcome"] for e in (bram, cora)] == ["failure", "success"]
    assert (again["code"], uncalled["code"]) == ("already_attempted", "not_called")
    assert open_tale.state()["calls"] == []


def test_the_only_call_that_waits_for_a_character_needs_no_number(open_tale, ana):
    open_tale.do("call_challenge", characters=["Cora"], label="climb", dc=8)
    call = open_tale.do("call_challenge", label="climb", dc=8)["number"]

    assert ana.call("say", {"text": "answer"})["concerns"] == [call]
    assert ana.refused("answer_challenge", character="Bram")["code"] == "no_call"
    assert open_tale.refused("answer_challenge", character="Cora")["code"] == "which_call"


def test_a_call_for_anyone_stays_until_it_is_withdrawn_or_the_scene_ends(open_tale):
    first, second = (
        open_tale.do("call_challenge", label="climb", dc=8)["number"] for _ in range(2)
    )
    open_tale.do("answer_challenge", call=second, character="Rat")

    open_tale.do("withdraw_challenge", call=first)
    assert [call["call"] for call in open_tale.state()["calls"]] == [second]
    open_tale.do("end_scene")
    assert (
        open_tale.refused("answer_challenge", call=second, character="Bram")["code"]
        == "call_closed"
    )


def test_a_hidden_dc_shows_only_the_outcome_until_it_is_revealed(open_tale, ana):
    call = open_tale.do("call_challenge", attribute="strength", dc=17, hidden_dc=True)["number"]
    preview = ana.preview("answer_challenge", call=call, character="Bram")
    answer = ana.do("answer_challenge", call=call, character="Bram", dice=[5, 5])

    assert holds({"odds": None, "difficulty": None}, preview)
    assert answer["text"].endswith("= 14 against a hidden DC. Failure.")
    assert '"dc": 17' not in json.dumps([ana.entries(), ana.state()])
    assert "Very hard" not in json.dumps(ana.entries())

    revealed = open_tale.shared.do("reveal", entry=answer["number"])

    assert revealed["text"] == f"Revealed: entry {call} set DC 17 (Very hard)."
    assert holds({"of": call, "value": 17}, event(revealed, "secret_revealed"))
    assert ana.state()["calls"][0]["dc"] == 17
    assert open_tale.refused("reveal", entry=call)["code"] == "nothing_hidden"


def test_a_call_cannot_be_adjusted(open_tale):
    call = open_tale.do("call_challenge", attribute="strength", dc=9)["number"]

    for path, value in (("call", 1), ("dc", -5), ("label", "\x1b[2J")):
        assert (
            open_tale.refused("adjust", path=f"{call}.{path}", value=value)["code"]
            == "unknown_path"
        )
