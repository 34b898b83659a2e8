"""Resist Blows, Active Rolls, Damage as Established, and Deodatus's suggestion."""

import pytest

from tests.support.table import Table, event, holds, types

from .kit import aim, hold, outcome, player, resistance, strike, suffer

BY_ONE_FACE = pytest.mark.parametrize(("method", "face"), [("resist", 1), ("active", 6)])


def test_the_default_method_is_resist(gateway):
    assert Table.create(gateway, "blows").state()["rules"]["method"] == "resist"


@pytest.mark.parametrize("method", ["resist", "active", "feelings", "deodatus"])
def test_a_lesser_mean_and_hard_blow_are_one_two_and_three_dice(blows, method):
    table = blows(method)

    pools = [table.preview("strike", **aim(s))["pool"] for s in ("lesser", "mean", "hard")]

    assert pools == [[6], [6, 6], [6, 6, 6]]


@BY_ONE_FACE
def test_the_texts_mean_blow_against_a_damaged_resistance_is_three_dice(blows, method, face):
    table = blows(method, sigils={"damage": 1})

    assert event(strike(table, "mean"), "blow_struck")["pool"] == [6, 6, 6]


@BY_ONE_FACE
def test_a_blow_adds_damage_until_the_telling_face_overcomes(blows, method, face):
    table = blows(method)

    assert outcome(strike(table, "mean", 7 - face, 3)) == "damaged"
    assert outcome(strike(table, "lesser", 2, 5)) == "damaged"
    assert outcome(strike(table, "lesser", 3, face, 3)) == "overcome"

    assert holds({"damage": 2, "status": "overcome"}, resistance(table))
    assert table.refused("strike", **aim("hard"))["code"] == "not_standing"


@BY_ONE_FACE
def test_the_gms_blow_costs_one_hold_however_many_dice_tell(blows, method, face):
    table = blows(method)

    assert event(suffer(table, "mean", 7 - face, 3), "blow_suffered")["outcome"] == "withstood"
    assert hold(table) == 4
    suffer(table, "hard", face, face, 3)
    assert hold(table) == 3


@BY_ONE_FACE
def test_being_vulnerable_adds_a_die_to_the_gms_blow_only(blows, method, face):
    table = blows(method)
    table.do("make_vulnerable", character="Ash")

    odds = table.preview("suffer_blow", character="Ash", severity="lesser")["odds"]

    assert odds == {"withstood": "25/36", "hurt": "11/36"}
    assert table.preview("strike", **aim("lesser"))["pool"] == [6]


def test_the_trail_says_who_rolled_and_where_each_die_came_from(blows):
    table = blows(sigils={"damage": 1})
    table.do("make_vulnerable", character="Ash")

    assert strike(table, "mean", 2, 5, 6)["text"] == (
        "Ash strikes a mean Blow against Vault's Sigils. "
        "The GM rolls 3d6 (2, 5, 6), with 1 for damage: no 1. Sigils now has 2 damage."
    )
    assert suffer(table, "lesser", 4, 1, opposition="Vault")["text"] == (
        "Ash faces a lesser Blow from Vault, and rolls 2d6 (4, 1), "
        "with 1 for being Vulnerable: a 1. Ash loses 1 Hold, and has 3 left."
    )


def test_under_resist_a_player_throws_the_dice_for_the_gms_blows_only(blows):
    ana = player(blows("resist"))

    assert ana.refused("strike", **aim("lesser", dice=[1]))["status"] == 403
    assert event(strike(ana, "lesser"), "blow_struck")["dice_from"] == "server"
    assert event(suffer(ana, "lesser", 2), "blow_suffered")["dice_from"] == "table"


def test_under_active_a_player_throws_the_dice_for_their_own_blows_only(blows):
    ana = player(blows("active"))

    assert outcome(strike(ana, "lesser", 6)) == "overcome"
    assert ana.refused("suffer_blow", character="Ash", severity="hard")["status"] == 403


def test_a_trusted_player_may_enter_the_gms_dice(blows):
    ana = player(blows("resist", trust_players=True))

    assert outcome(strike(ana, "lesser", 1)) == "overcome"


def test_the_most_damaged_resistance_can_still_be_struck(blows):
    table = blows(sigils={"damage": 97})

    strike(table, "hard", *[2] * 100)

    assert len(table.preview("strike", **aim("hard"))["pool"]) == 100


def test_the_texts_established_mean_blow_overcomes_two_points(blows):
    table = blows("established", sigils={"points": 2})

    assert outcome(strike(table, "mean")) == "overcome"
    assert holds({"points": 0, "status": "overcome"}, resistance(table))


@pytest.mark.parametrize(("severity", "left"), [("lesser", 3), ("mean", 2), ("hard", 1)])
def test_an_established_blow_deals_its_severity_either_way(blows, severity, left):
    table = blows("established")
    table.do("make_vulnerable", character="Ash")

    strike(table, severity)
    suffer(table, severity)

    assert (resistance(table)["points"], hold(table)) == (left, left)


def test_an_established_blow_takes_no_dice(blows):
    table = blows("established")

    assert table.refused("strike", **aim("lesser", dice=[3]))["code"] == "dice_do_not_fit"
    assert table.preview("strike", **aim("hard"))["odds"] == {"damaged": "1", "overcome": "0"}


@pytest.mark.parametrize(
    ("dice", "expected", "status"),
    [
        ([6], "hard_counter", "standing"),
        ([3, 3, 3], "hard_counter", "standing"),
        ([3, 1, 4], "soft_counter", "standing"),
        ([4, 5], "soft_counter", "standing"),
        ([5, 2, 5], "beaten", "beaten"),
        ([6, 5], "beaten", "beaten"),
        ([6, 1, 6], "destroyed", "destroyed"),
    ],
)
def test_deodatus_sums_the_two_highest_dice(blows, dice, expected, status):
    table = blows("deodatus")

    entry = strike(table, ("lesser", "mean", "hard")[len(dice) - 1], *dice)

    assert (outcome(entry), resistance(table)["status"], hold(table)) == (expected, status, 4)


def test_a_beaten_resistance_is_inactive_until_healed_and_a_destroyed_one_for_good(blows):
    table = blows("deodatus")
    heal = {"opposition": "Vault", "resistance": "Sigils"}
    strike(table, "mean", 5, 5)
    assert table.refused("strike", **aim("mean"))["code"] == "not_standing"

    table.do("heal_resistance", **heal)

    assert types(strike(table, "mean", 6, 6)) == ["blow_struck", "resistance_fell"]
    assert table.refused("heal_resistance", **heal)["code"] == "not_beaten"


@pytest.mark.parametrize("method", ["feelings", "deodatus"])
def test_the_gm_strikes_no_blows_where_only_players_roll(blows, method):
    refusal = blows(method).refused("suffer_blow", character="Ash", severity="mean")

    assert refusal["code"] == "not_in_this_method"


def test_a_loss_of_hold_or_points_tells_how_much_there_was_to_lose(blows):
    table = blows("established", sigils={"points": 1})

    texts = [table.do("lose_hold", character="Ash", amount=9)["text"] for _ in range(2)]

    assert texts == ["Ash loses 4 Hold, and has none left.", "Ash has no Hold left to lose."]
    assert "Sigils loses 1 point, and has none left." in strike(table, "hard")["text"]
