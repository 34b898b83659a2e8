"""Sheets and Oppositions, their secrets, and mending a Blow."""

import pytest

from tests.support.table import event, holds, types

from .kit import aim, hold, player, resistance, strike, suffer


def warnings(table, *resistances):
    entry = table.do("create_opposition", name="Moat", resistances=resistances)
    return event(entry, "opposition_created")["warnings"]


def lurk(table, name="Wraith"):
    return table.do("create_opposition", name=name, resistances=[{"name": "Chill"}], hidden=True)


def test_hold_stops_at_zero_and_is_regained_up_to_what_it_was(blows):
    table = blows()

    table.do("lose_hold", character="Ash", amount=9)
    assert hold(table) == 0
    table.do("regain_hold", character="Ash", amount=3)
    assert hold(table) == 3
    table.do("regain_hold", character="Ash", amount=3)
    assert hold(table) == 4
    assert table.refused("adjust", character="Ash", path="hold", value=5)["code"] == "bad_value"


@pytest.mark.parametrize(
    ("state", "start", "end", "code"),
    [
        ("vulnerable", "make_vulnerable", "clear_vulnerable", "not_vulnerable"),
        ("opening", "grant_opening", "close_opening", "no_opening"),
    ],
)
def test_the_gm_starts_and_ends_a_state_on_the_sheet(blows, state, start, end, code):
    ana = player(table := blows())
    assert ana.refused(start, character="Ash")["status"] == 403

    table.do(start, character="Ash")
    assert table.sheet("Ash")[state]
    table.do(end, character="Ash")
    assert table.refused(end, character="Ash")["code"] == code


@pytest.mark.parametrize(("total", "warned"), [(4, True), (5, False), (15, False), (16, True)])
def test_points_outside_five_to_fifteen_get_a_warning(blows, total, warned):
    spread = {"name": "Eels", "points": 2}, {"name": "Depth", "points": total - 2}

    assert bool(warnings(blows("established"), *spread)) == warned


def test_what_the_method_does_not_use_gets_a_warning(blows):
    assert warnings(blows("deodatus"), {"name": "Eels", "points": 2, "damage": 1}) == [
        "Points play no part under the deodatus method.",
        "Damage plays no part under the deodatus method.",
    ]


def test_a_resistance_needs_points_where_they_count_and_a_name_of_its_own(blows):
    table = blows("feelings")
    twice = [{"name": "Eels", "points": 3}, {"name": "EELS", "points": 3}]

    for resistances, code in (([{"name": "Eels"}], "no_points"), (twice, "name_taken")):
        assert (
            table.refused("create_opposition", name="Moat", resistances=resistances)["code"] == code
        )


def test_a_change_of_method_asks_for_the_points_that_it_needs(blows):
    table = blows("resist")
    table.do("adjust", path="method", value="established")
    assert table.refused("strike", **aim("mean"))["code"] == "no_points"

    table.do("adjust", path="Sigils.points", value=5)
    strike(table, "mean")

    assert resistance(table)["points"] == 3


def test_an_opposition_with_nothing_left_strikes_no_more_and_leaves_with_the_scene(blows):
    table = blows()
    strike(table, "lesser", 1)

    assert "opposition_overcome" in types(strike(table, "lesser", 1, resistance="Traps"))
    blow = {"character": "Ash", "severity": "mean", "opposition": "Vault"}
    assert table.refused("suffer_blow", **blow)["code"] == "not_standing"
    table.do("end_scene")
    assert table.state()["oppositions"] == []


def test_an_opposition_that_could_heal_stays_until_it_is_dismissed(blows):
    table = blows("deodatus")
    strike(table, "mean", 6, 6)
    strike(table, "mean", 5, 5, resistance="Traps")

    table.do("end_scene")
    assert table.state()["oppositions"][0]["overcome"]
    table.do("dismiss_opposition", opposition="Vault")
    assert table.state()["oppositions"] == []


def test_a_hidden_opposition_can_strike_but_is_not_named_or_struck(blows):
    ana = player(table := blows())
    lurk(table)

    seen = ana.entry(suffer(table, "lesser", 1, opposition="Wraith")["number"])

    assert "from someone unseen" in seen["text"]
    assert "Wraith" not in str([ana.entries(), ana.state()])
    blow = aim("mean", "Chill", opposition="Wraith")
    assert ana.refused("strike", **blow)["code"] == "unknown_opposition"
    assert table.refused("strike", **blow)["code"] == "hidden_opposition"


def test_a_hidden_opposition_is_revealed_by_its_entry_or_by_name(blows):
    table = blows()
    wraith, _ = lurk(table), lurk(table, "Ghoul")

    shown = table.do("reveal", entry=wraith["number"])
    table.do("reveal_opposition", opposition="Ghoul")

    assert shown["text"] == "Wraith comes into view, with Chill."
    assert [o["name"] for o in table.shared.state()["oppositions"]] == ["Vault", "Wraith", "Ghoul"]


def test_a_hidden_opposition_clashes_with_a_name_only_when_it_is_revealed(blows):
    table = blows()

    assert table.refused("reveal", entry=lurk(table, "Vault")["number"])["code"] == "name_taken"


def test_of_a_hidden_characters_blow_the_table_sees_only_the_damage_until_a_reveal(blows):
    table = blows()
    table.do("create_character", name="Shade", hold=2, hidden=True)

    number = strike(table, "mean", 2, 3, character="Shade")["number"]

    assert holds({"text": "Sigils now has 1 damage.", "throws": []}, table.shared.entry(number))
    assert "Shade strikes a mean Blow" in table.shared.do("reveal", entry=number)["text"]


def test_a_trace_leads_to_the_blows_that_added_its_dice(blows):
    table = blows()
    created = table.last
    first = strike(table, "lesser", 3)["number"]
    strike(table, "lesser", 3, resistance="Traps")

    second = strike(table, "lesser", 3, 4)["number"]

    assert [cause["entry"] for cause in table.trace(second)["causes"]] == [created, first]
    assert [link["entry"] for link in table.trace(first)["dependents"]] == [second]


def test_voiding_a_blow_takes_back_its_damage_and_keeps_the_later_ones(blows):
    table = blows()
    first = strike(table, "lesser", 3)["number"]
    strike(table, "lesser", 3, 4)

    table.do("void", entry=first, dependents="keep")

    assert resistance(table)["damage"] == 1


def test_an_established_blow_depends_on_those_that_let_it_overcome(blows):
    table = blows("established")
    first = strike(table, "mean")["number"]
    strike(table, "mean")

    (affected,) = table.what_if(without=[first])["affected"]

    assert (affected["was"]["outcome"], affected["would_be"]["outcome"]) == ("overcome", "damaged")


def test_an_oppositions_id_cannot_be_adjusted(blows):
    assert blows().refused("adjust", path="id", value="vault")["code"] == "unknown_path"
