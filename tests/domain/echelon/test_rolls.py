"""Tiers, totals, margins and the kinds of Challenge."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from tests.support.table import event, holds, types

IRA = {"character": "Ira", "skill": "Brawn"}
JUN = {"character": "Jun", "skill": "Craft"}
WARDEN = {"character": "Warden", "skill": "Vigilance"}


def sides(challengers, targets, **fields):
    return {"goal": "Get through", "challengers": challengers, "targets": targets, **fields}


def contest(table, challengers, targets, **fields):
    return event(table.do("challenge", **sides(challengers, targets, **fields)), "contest_resolved")


def test_each_tier_has_its_die_and_its_name(echelon):
    tiers = {"simple": 4, "moderate": 6, "advanced": 8, "difficult": 10}
    tiers |= {"intricate": 12, "impossible": 20}

    for number, (name, die) in enumerate(tiers.items(), 1):
        preview = echelon.preview("challenge", **sides([{"tier": number}], [{"tier": name}]))
        assert preview["pool"] == [die, die]
    assert echelon.refused("challenge", **sides([IRA], [{"tier": 7}]))["status"] == 400


def test_each_side_sums_its_dice_and_bonuses(echelon):
    entry = echelon.do("challenge", **sides([IRA, JUN], [{"tier": 6}], dice=[8, 4, 7]))

    assert event(entry, "contest_resolved")["totals"] == {"challengers": 13, "targets": 7}
    assert entry["text"] == (
        "Ira declares a Challenge: Get through. Environment Challenge. "
        "Challengers: Ira with Brawn 1d8 (8) + 1 + Jun with Craft 1d4 (4) = 13. "
        "Targets: the environment 1d20 (7) = 7. The Challengers prevail by 6: critical success."
    )


def test_the_margin_gives_the_degree_and_a_tie_goes_to_the_challengers(echelon):
    expected = {
        4: ("challengers", 6, "critical_success"),
        5: ("challengers", 5, "effective_success"),
        7: ("challengers", 3, "effective_success"),
        8: ("challengers", 2, "standard_success"),
        10: ("challengers", 0, "standard_success"),
        11: ("targets", 1, "standard_failure"),
        12: ("targets", 2, "standard_failure"),
        13: ("targets", 3, "effective_failure"),
        15: ("targets", 5, "effective_failure"),
        16: ("targets", 6, "critical_failure"),
    }
    for face, verdict in expected.items():
        rolled = contest(echelon, [{"tier": 6}], [{"tier": 6}], dice=[10, face])
        assert (rolled["winner"], rolled["margin"], rolled["outcome"]) == verdict
        assert rolled["degree"] == verdict[2].partition("_")[0]


def test_with_no_fitting_skill_a_character_rolls_tier_one(echelon):
    rolled = contest(echelon, [{"character": "Ira"}], [{"tier": 2}])

    assert holds({"tier": 1, "pool": [4], "bonus": 0}, rolled["parts"][0])


def test_a_misspelt_skill_is_refused_rather_than_rolled_at_tier_one(echelon):
    problem = echelon.refused("challenge", **sides([IRA | {"skill": "Brwan"}], [{"tier": 2}]))

    assert problem["detail"] == "There is no Skill called Brwan. Did you mean Brawn?"


def test_a_sprung_trap_is_the_challenger_and_so_wins_a_tie(echelon):
    rolled = contest(echelon, [{"tier": 3, "name": "the trap"}], [IRA, JUN], dice=[6, 3, 2])

    assert holds({"kind": "player", "winner": "challengers", "margin": 0}, rolled)


def test_an_npc_rolls_its_skills_die_in_an_opposition_or_a_social_challenge(echelon):
    opposed = contest(echelon, [IRA], [WARDEN], dice=[8, 10])
    social = contest(echelon, [IRA], [WARDEN], kind="social")

    assert holds({"kind": "opposition", "totals": {"challengers": 9, "targets": 12}}, opposed)
    assert (social["kind"], social["parts"][1]["pool"]) == ("social", [10])


def test_circumstances_raise_or_lower_either_total(echelon):
    circumstances = [{"value": 3}, {"value": -1}, {"value": -2, "side": "challengers"}]

    rolled = contest(echelon, [IRA], [{"tier": 2}], circumstances=circumstances, dice=[5, 3])

    assert rolled["totals"] == {"challengers": 4, "targets": 5}


def test_typed_and_server_dice_can_mix_and_each_says_which_it_is(echelon):
    rolled = contest(echelon, [IRA, JUN | {"dice": [3]}], [{"tier": 4, "dice": [0]}])

    assert [part["dice_from"] for part in rolled["parts"]] == ["server", "table", "table"]
    assert [part["dice"] for part in rolled["parts"][1:]] == [[3], [10]]


def test_dice_at_the_end_of_a_line_are_everyones(echelon):
    entry = echelon.call("say", {"text": 'challenge "Lift it" challengers Ira Brawn vs 4 dice 6 7'})

    assert event(entry, "contest_resolved")["totals"] == {"challengers": 7, "targets": 7}


def test_a_challenge_that_makes_no_sense_is_refused(echelon):
    wrong = {
        "dice_do_not_fit": [
            sides([IRA], [{"tier": 1}], dice=[3, 5]),
            sides([IRA], [{"tier": 1}], dice=[3]),
        ],
        "taking_part": [sides([IRA], [IRA])],
        "malformed": [
            sides([IRA], []),
            sides([IRA], [{}]),
            sides([IRA | {"tier": 2}], [JUN]),
            sides([IRA | {"hidden": True}], [JUN]),
            sides([IRA | {"dice": [2]}], [JUN], dice=[2, 2]),
        ],
    }
    for code, commands in wrong.items():
        assert {echelon.refused("challenge", **each)["code"] for each in commands} == {code}


def test_one_command_can_narrate_too(echelon):
    entry = echelon.do(
        "challenge", **sides([IRA], [JUN], stakes="Pride", narration="A draw of sorts")
    )

    assert types(entry) == ["challenge_declared", "contest_resolved", "scene_narrated"]
    assert echelon.state()["challenges"] == []


@pytest.mark.parametrize("against", [0, 3])
def test_odds_match_every_way_that_the_dice_can_fall(echelon, against):
    leads = Counter(
        (ira + 1 + jun) - (warden + 2 + wall + against)
        for ira, jun, warden, wall in product(*(range(1, n + 1) for n in (8, 4, 10, 6)))
    )
    command = sides([IRA, JUN], [WARDEN, {"tier": 2}], circumstances=[{"value": against}])

    preview = echelon.preview("challenge", **command)

    assert preview["results"] == {str(n): str(Fraction(ways, 1920)) for n, ways in leads.items()}
    narrow = sum(leads[n] for n in (0, 1, 2))
    assert preview["odds"]["standard_success"] == str(Fraction(narrow, 1920))


def test_a_player_advances_only_their_own_skills(echelon, ana):
    ana.do("set_skill", character="Ira", skill="brawn", tier=4)
    ana.do("set_skill", character="Ira", skill="Lore", tier=1, bonus=2)
    ana.do("remove_skill", character="Ira", skill="Wits")

    assert echelon.sheet("Ira")["skills"] == {
        "Brawn": {"tier": 4, "die": 10, "bonus": 1},
        "Lore": {"tier": 1, "die": 4, "bonus": 2},
    }
    assert ana.refused("set_skill", character="Jun", skill="Craft", tier=6)["status"] == 403


def test_two_skills_cannot_share_a_name(echelon):
    skills = {"Brawn": {"tier": 1}, "brawn": {"tier": 2}}

    assert echelon.refused("create_character", name="Kit", skills=skills)["code"] == "name_taken"
