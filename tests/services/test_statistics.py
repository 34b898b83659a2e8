import pytest

from kiledger.domain.core.refusals import Missing


def roll(table, dice=None, character="Mei", **fields):
    """Mei's Fire is 2d6 + 2."""
    fields = {"element": "fire", "difficulty": 9, "dice": dice} | fields
    return table.do("challenge", character=character, **fields)["number"]


def outcomes(found):
    return {o["outcome"]: (o["observed"], o["exactly"]) for o in found["outcomes"]}


def test_before_any_roll_there_is_nothing_to_tell(seln):
    found = seln.call("get_statistics")

    assert (found["fairness"], found["text"]) == ("too_few", "No dice have been thrown.")


def test_typed_dice_are_kept_apart_from_the_servers(seln):
    roll(seln, [6, 6])
    roll(seln)

    found = seln.call("get_statistics")

    server, typed = found["dice"]
    assert (server["dice_from"], server["count"]) == ("server", 2)
    assert (typed["faces"], typed["mean"], typed["expected_mean"]) == ([0, 0, 0, 0, 0, 2], 6, 3.5)
    assert typed["text"] == "Too few to tell: 2 of the 30 needed."
    assert found["text"].startswith("Too few rolls to tell from 4 dice")


def test_outcomes_are_set_against_their_exact_odds(seln):
    roll(seln, [3, 4])
    roll(seln, [3, 3])

    # Of 36 throws, 1 makes 4, 14 make 5 to 8, 20 make 9 to 13 and 1 makes 14.
    assert outcomes(seln.call("get_statistics")) == {
        "disaster": (0, "1/18"),
        "failure": (1, "7/9"),
        "success": (1, "10/9"),
        "flourish": (0, "1/18"),
    }


def test_a_corrected_roll_counts_once_as_corrected(seln):
    seln.do("correct_roll", entry=roll(seln, [3, 4]), mistake="wrong_bonus", value=0)

    found = seln.call("get_statistics")

    assert (found["rolls"], outcomes(found)["failure"][0]) == (1, 1)


def test_a_voided_rolls_dice_count_and_its_outcome_does_not(seln):
    seln.do("void", entry=roll(seln, [1, 1]))

    found = seln.call("get_statistics")

    assert (found["dice"][0]["faces"][0], found["rolls"], found["outcomes"]) == (2, 0, [])


def test_the_table_gets_no_odds_that_would_tell_a_hidden_difficulty(seln, ana):
    roll(seln, [3, 4], secrecy="hidden_difficulty")

    hers, his = ana.call("get_statistics"), seln.call("get_statistics")

    assert (hers["rolls"], hers["without_odds"], hers["outcomes"]) == (0, 1, [])
    assert (his["rolls"], his["without_odds"]) == (1, 0)


def test_uneven_dice_are_named_and_even_ones_are_cleared(seln):
    for face in range(15):
        roll(seln, [6, 6])
        roll(seln, [face % 8 + 1] * 3, "Tao")
    roll(seln, [8] * 3, "Tao")

    found, tao = seln.call("get_statistics"), seln.call("get_statistics", character="tao")

    assert found["fairness"] == "suspect"
    assert "Mei's typed d6" in found["text"]
    assert (tao["fairness"], [c["name"] for c in tao["characters"]]) == ("fair", ["Tao"])
    assert tao["text"] == "The dice look fair: no sign of bias in 48 throws."


def test_a_session_can_be_counted_by_itself(seln):
    roll(seln, [1, 1])
    seln.do("end_session")
    seln.do("start_session")
    roll(seln, [2, 2])

    assert seln.call("get_statistics", session=1)["dice"][0]["faces"] == [2, 0, 0, 0, 0, 0]
    assert seln.call("get_statistics", session=2)["dice"][0]["faces"] == [0, 2, 0, 0, 0, 0]
    with pytest.raises(Missing, match="no Session 3"):
        seln.call("get_statistics", session=3)
