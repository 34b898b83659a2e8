"""Fantasy & Feelings, and its variation with doubles."""

import pytest

from tests.support.table import event, holds, types

from .kit import aim, hold, outcome, player, resistance, strike


def test_a_die_must_be_above_the_points_or_else_one_is_lost(blows):
    table = blows("feelings")

    assert outcome(strike(table, "hard", 4, 4, 2)) == "damaged"
    assert resistance(table)["points"] == 3
    assert outcome(strike(table, "mean", 2, 4)) == "overcome"


def test_losing_its_last_point_overcomes_a_resistance(blows):
    table = blows("feelings", sigils={"points": 1})

    assert outcome(strike(table, "lesser", 1)) == "overcome"
    assert holds({"points": 0, "status": "overcome"}, resistance(table))


def test_ones_cost_one_hold_in_all_even_on_a_win(blows):
    table = blows("feelings")

    assert (outcome(strike(table, "hard", 1, 1, 5)), hold(table)) == ("overcome", 3)


def test_an_opening_adds_a_die_drops_the_lowest_and_is_spent(blows):
    table = blows("feelings")
    table.do("grant_opening", character="Ash")

    entry = strike(table, "lesser", 1, 5, opening=True)

    assert entry["text"] == (
        "Ash strikes a lesser Blow against Vault's Sigils, and rolls 2d6 (1, 5), with 1 for the "
        "opening, keeping 5: 5 against 4 points. The opening is spent. Sigils is overcome!"
    )
    assert hold(table) == 4
    assert table.refused("strike", **aim("mean", "Traps", opening=True))["code"] == "no_opening"


def test_an_opening_keeps_until_it_is_used(blows):
    table = blows("feelings")
    table.do("grant_opening", character="Ash")

    strike(table, "lesser", 3)

    assert table.sheet("Ash")["opening"]


def test_being_vulnerable_adds_a_die_drops_the_highest_and_lasts(blows):
    table = blows("feelings")
    table.do("make_vulnerable", character="Ash")

    assert outcome(strike(table, "lesser", 6, 1)) == "damaged"
    assert holds({"hold": 3, "vulnerable": True}, table.sheet("Ash"))


def test_an_opening_and_being_vulnerable_can_both_apply(blows):
    table = blows("feelings")
    opened = table.do("grant_opening", character="Ash")["number"]
    exposed = table.do("make_vulnerable", character="Ash")["number"]

    entry = strike(table, "mean", 6, 3, 1, 2, opening=True)

    assert event(entry, "blow_struck")["kept"] == [2, 3]
    why = {cause["entry"]: cause["why"] for cause in table.trace(entry["number"])["causes"]}
    assert (why[opened], why[exposed]) == ("the opening", "Vulnerable")


def test_an_opening_and_a_spill_belong_to_this_method(blows):
    table = blows("active", doubles=True)
    table.do("grant_opening", character="Ash")

    assert table.refused("strike", **aim("mean", opening=True))["code"] == "not_in_this_method"
    assert table.refused("strike", **aim("mean", spill="Traps"))["code"] == "not_in_this_method"


def test_doubles_count_for_nothing_without_the_variation(blows):
    table = blows("feelings", sigils={"points": 7})

    assert types(strike(table, "mean", 6, 6)) == ["blow_struck", "points_lost"]


def test_a_double_one_costs_two_hold(blows):
    table = blows("feelings", doubles=True)

    strike(table, "hard", 1, 1, 1)

    assert hold(table) == 2


def test_a_double_six_overcomes_any_points_and_damages_the_other_named(blows):
    table = blows("feelings", doubles=True, sigils={"points": 9})

    assert outcome(strike(table, "mean", 6, 6, spill="Traps")) == "overcome"
    assert resistance(table, "Traps")["points"] == 3


def test_only_kept_dice_make_a_double(blows):
    table = blows("feelings", doubles=True, sigils={"points": 9})
    table.do("make_vulnerable", character="Ash")

    assert outcome(strike(table, "mean", 6, 6, 2, spill="Traps")) == "damaged"
    assert resistance(table, "Traps")["points"] == 4


def test_the_striker_can_name_the_other_resistance_after_the_roll_once(blows):
    ana = player(table := blows("feelings", doubles=True))
    table.do("adjust", path="Traps.points", value=1)
    blow = strike(ana, "mean", 6, 6)["number"]
    assert ana.refused("spill", character="Ash", resistance="Sigils")["code"] == "not_standing"

    entry = ana.do("spill", character="Ash", resistance="Traps")

    assert entry["concerns"] == [blow]
    assert ana.state()["oppositions"][0]["overcome"]
    assert ana.refused("spill", character="Ash", resistance="Traps")["code"] == "no_spill"


def test_a_spill_lapses_at_the_strikers_next_blow(blows):
    table = blows("feelings", doubles=True)
    strike(table, "mean", 6, 6)

    strike(table, "lesser", 2, resistance="Traps")

    assert table.refused("spill", character="Ash", resistance="Traps")["code"] == "no_spill"


def test_a_double_six_cannot_spill_onto_its_own_target_or_onto_nothing(blows):
    table = blows("feelings", doubles=True)
    assert table.refused("strike", **aim("mean", spill="Sigils"))["code"] == "same_resistance"
    strike(table, "lesser", 5, resistance="Traps")

    assert "spill_earned" not in types(strike(table, "mean", 6, 6))


@pytest.mark.parametrize(
    ("doubles", "lost"),
    [(False, {"0": "25/36", "1": "11/36"}), (True, {"0": "25/36", "1": "5/18", "2": "1/36"})],
)
def test_a_preview_gives_the_risk_to_hold_beside_the_odds(blows, doubles, lost):
    preview = blows("feelings", doubles=doubles).preview("strike", **aim("mean"))

    assert preview["odds"] == {"damaged": "4/9", "overcome": "5/9"}
    assert preview["besides"] == {"hold_lost": lost}
