"""Hidden dice and hidden opponents."""

import pytest

from tests.support.table import event, holds, types

from .kit import CRUEL, FORCE, contest, roll, trump

HIDDEN = {"opposing": None, "opposing_successes": None, "margin": None}


@pytest.fixture
def shade(alyria):
    alyria.do("create_character", name="Shade", hidden=True, characteristics=[CRUEL])


def test_of_a_secret_roll_the_table_sees_its_own_hand_and_the_outcome(alyria, ana):
    seen = ana.entry(roll(alyria, [4, 5], [7, 8, 9], secret=True)["number"])

    assert holds({"successes": 2, "outcome": "failure", **HIDDEN}, contest(seen))
    assert [throw["dice"] for throw in seen["throws"]] == [[4, 5]]
    assert len(seen["commitments"]) == 1


def test_a_secret_call_gives_the_player_no_odds_until_it_is_revealed(alyria, ana):
    call = alyria.do("call_challenge", **FORCE, difficulty=3, secret=True)["number"]
    assert ana.sheet("Vane")["call"]["against"] is None
    assert holds({"odds": None, "difficulty": None}, ana.preview("challenge", character="Vane"))

    alyria.do("reveal", entry=call)

    assert ana.preview("challenge", character="Vane")["difficulty"] == 3


@pytest.mark.parametrize("which", range(3), ids=["call", "roll", "trump"])
def test_a_call_its_roll_and_its_trump_share_one_secret(alyria, ana, which):
    entries = [
        alyria.do("call_challenge", **FORCE, difficulty=3, secret=True),
        alyria.do("challenge", character="Vane", dice=[1, 1], opposing_dice=[7, 8, 9]),
        trump(ana),
    ]
    assert holds({"outcome": "success", **HIDDEN}, event(entries[2], "contest_trumped"))

    shown = alyria.shared.do("reveal", entry=entries[which]["number"])

    assert holds({"opposing": {"dice": [7, 8, 9]}, "margin": 1}, event(shown, "contest_revealed"))
    assert holds({"of": entries[0]["number"], "value": 3}, event(shown, "secret_revealed"))
    for entry in entries:
        assert alyria.refused("reveal", entry=entry["number"])["code"] == "nothing_hidden"


def test_a_hidden_opponent_stays_hidden_through_their_trump_until_a_reveal(alyria, ana, shade):
    number = roll(alyria, [4, 5], [1, 1], opponent="Shade")["number"]

    seen = ana.entry(trump(alyria, "Shade")["number"])

    assert types(seen) == ["contest_trumped"]
    assert not any(word in str(ana.entries()) for word in ("Shade", "unseen"))
    assert "Shade trumps Force" in alyria.shared.do("reveal", entry=number)["text"]
    assert ana.sheet("Shade")["trump_spent"]


def test_a_call_can_be_answered_after_its_hidden_opponent_retires(alyria, ana, shade):
    alyria.do("call_challenge", **FORCE, opponent="Shade")
    alyria.do("retire_character", character="Shade")

    assert holds(HIDDEN, contest(ana.do("challenge", character="Vane")))


def test_against_someone_in_view_a_hidden_character_is_the_opponent(alyria, shade):
    refusal = alyria.refused("challenge", character="Shade", stat="force", opponent="Vane")

    assert refusal["code"] == "hidden_character"


def test_a_sealed_roll_cannot_be_trumped_in_the_open(alyria, shade):
    assert roll(alyria, [1, 1], [7], character="Shade")["sealed"]
    alyria.do("reveal", character="Shade")

    assert (
        alyria.refused("trump", character="Shade", characteristic="Cruel")["code"] == "sealed_roll"
    )


def test_a_secret_call_does_not_name_an_opponent_who_has_since_come_into_view(alyria, ana, shade):
    alyria.do("create_character", name="Imp", hidden=True)
    for character in ("Vane", "Imp"):
        alyria.do("call_challenge", character=character, stat="force", opponent="Shade")
    alyria.do("reveal", character="Shade")

    assert types(ana.do("challenge", character="Vane")) == ["contest_resolved"]
    assert alyria.do("challenge", character="Imp")["sealed"]


def test_the_secret_that_a_call_committed_to_cannot_be_adjusted(alyria):
    alyria.do("call_challenge", character="Vane", stat="force", difficulty=2, secret=True)

    refusal = alyria.refused("adjust", character="Vane", path="call.against.difficulty", value=9)

    assert refusal["code"] == "unknown_path"
