"""Direct damage (4.5) and active skills (4.9)."""

import json

from tests.support.table import event, holds, types

BRAM = {"character": "Bram", "attribute": "strength"}
FIREBALL = {"character": "Cora", "skill": "Fireball", "attribute": "magicy"}


def health(table, *names):
    return [table.sheet(name)["health"] for name in names]


def rats(open_tale, count):
    names = [f"Rat {n}" for n in range(count)]
    for name in names:
        open_tale.do("create_character", name=name, npc=True)
    return names


def test_damage_is_attack_power_less_defense(open_tale, ana):
    ana.do("equip", character="Bram", item="Sword", attack_power=2)

    entry = ana.do("attack", **BRAM, targets=["Rat"], equipment=["sword"], dice=[3, 4])

    assert entry["text"] == (
        "Bram attacks Rat: 2d6 (3, 4) + 4 Strength = 11. Attack Power 11 + 2 Sword = 13. "
        "Rat takes 6 damage (13 - Defense 7), down to 7 Health."
    )
    assert health(open_tale, "Rat") == [7]


def test_a_difference_below_one_is_a_complete_defense(open_tale):
    equal = open_tale.do("attack", **BRAM, targets=["Rat"], dice=[1, 2])
    above = open_tale.do("attack", **BRAM, targets=["Rat"], dice=[2, 2])

    assert types(equal) == ["attack_rolled", "withstood"]
    assert [e["rolls"][0]["outcome"] for e in (equal, above)] == ["defended", "hit"]
    assert health(open_tale, "Rat") == [12]


def test_only_strength_or_dexterity_deals_direct_damage(open_tale):
    problem = open_tale.refused("attack", character="Cora", attribute="magicy", targets=["Rat"])

    assert problem["status"] == 400


def test_only_equipment_that_is_held_and_used_counts(open_tale):
    open_tale.do("equip", character="Bram", item="Axe", attack_power=3)
    unused = open_tale.do("attack", **BRAM, targets=["Rat"], dice=[1, 1])
    open_tale.do("unequip", character="Bram", item="Axe")

    assert event(unused, "attack_rolled")["attack_power"] == 6
    assert open_tale.refused("attack", **BRAM, targets=["Rat"], equipment=["Axe"])["status"] == 404


def test_close_range_is_one_du_and_long_range_five_more_than_dexterity(open_tale):
    for reach, most in (("close", 1), ("long", 7)):
        aim = BRAM | {"targets": ["Rat"], "range": reach}

        open_tale.do("attack", **aim, distances=[most])

        problem = open_tale.refused("attack", **aim, distances=[most + 1])
        assert problem["detail"] == f"Rat is {most + 1} du away: Bram's {reach} range is {most} du."


def test_every_target_must_be_in_range(open_tale):
    aim = BRAM | {"targets": ["Rat", "Cora"]}

    assert open_tale.refused("attack", **aim, distances=[1, 2])["detail"].startswith("Cora is 2 du")
    assert open_tale.refused("attack", **aim, distances=[1, 1, 1])["status"] == 400
    assert open_tale.refused("attack", **BRAM, targets=["Rat", "rat"])["status"] == 400


def test_a_player_aims_in_shorthand(ana):
    line = "attack at Rat, Cora dexterity long aligned distance 3 7"

    assert holds(
        {"character": "bram", "range": "long"}, ana.call("say", {"text": line})["events"][0]
    )


def test_two_targets_mean_disadvantage_and_share_one_roll(open_tale):
    entry = open_tale.do("attack", **BRAM, targets=["Rat", "Cora"], dice=[6, 6, 2, 3])

    rolled = event(entry, "attack_rolled")
    assert holds({"modifier": "disadvantage", "attack_power": 9, "outcome": "partial_hit"}, rolled)
    assert health(open_tale, "Rat", "Cora") == [11, 13]


def test_each_target_beyond_two_costs_a_point_of_attack_power(open_tale):
    names = rats(open_tale, 5)

    for count, power in ((3, 14), (5, 12)):
        entry = open_tale.do("attack", **BRAM, targets=names[:count], dice=[6, 6, 5, 6])
        assert event(entry, "attack_rolled")["attack_power"] == power

    assert "Attack Power 15 - 3 for 5 targets = 12." in entry["text"]
    assert health(open_tale, names[0], names[4], "Rat") == [1, 8, 13]


def test_advantage_cancels_the_disadvantage_of_several_targets(open_tale):
    preview = open_tale.preview("attack", **BRAM, targets=["Rat", "Cora"], modifier="advantage")

    assert preview["pool"] == [6, 6]
    assert preview["odds"] == {"hit": "13/18", "partial_hit": "7/36", "defended": "1/12"}


def test_long_range_hits_several_only_if_they_are_aligned(open_tale):
    aim = BRAM | {"targets": ["Rat", "Cora"], "range": "long"}

    assert open_tale.refused("attack", **aim)["code"] == "not_aligned"
    assert event(open_tale.do("attack", **aim, aligned=True), "attack_rolled")["targets"] == [
        "rat",
        "cora",
    ]


def test_a_hidden_attacker_shows_only_the_wound(open_tale, ana):
    open_tale.do("create_character", name="Shade", hidden=True, attributes={"strength": 5})

    entry = open_tale.shared.do(
        "attack", **BRAM | {"character": "Shade"}, targets=["Bram"], dice=[4, 5]
    )

    assert entry["text"] == (
        "Bram takes 3 damage (someone unseen: 14 - Defense 11), down to 14 Health."
    )
    assert entry["throws"] == []
    assert "unseen_" not in json.dumps(ana.entries())
    assert open_tale.refused("attack", **BRAM, targets=["Shade"])["code"] == "hidden_character"


def test_a_trace_finds_the_weapon_and_the_targets_defense(open_tale):
    sword = open_tale.do("equip", character="Bram", item="Sword", attack_power=2)["number"]
    grown = open_tale.do("set_attribute", character="Rat", attribute="strength", value=3)["number"]

    attack = open_tale.do("attack", **BRAM, targets=["Rat"], equipment=["Sword"])["number"]

    causes = {cause["entry"]: cause["why"] for cause in open_tale.trace(attack)["causes"]}
    assert holds({sword: "+2 from Sword", grown: "Rat's Strength 3"}, causes)


def test_voiding_an_attack_gives_back_only_its_own_damage(open_tale):
    first = open_tale.do("attack", **BRAM, targets=["Rat"], dice=[6, 6])["number"]
    open_tale.do("attack", **BRAM, targets=["Rat"], dice=[5, 5])
    assert health(open_tale, "Rat") == [0]
    (dependent,) = open_tale.refused("void", entry=first)["dependents"]
    assert dependent["text"] == "It would not have brought the fall of Rat to 0 Health."

    open_tale.do("void", entry=first, dependents="keep")

    assert health(open_tale, "Rat") == [6]


def test_a_physical_skills_power_is_attack_power(open_tale):
    open_tale.do("equip", character="Bram", item="Staff", attack_power=1, magical_power=5)
    whirl = BRAM | {
        "skill": "Whirl",
        "targets": ["Rat", *rats(open_tale, 2)],
        "equipment": ["Staff"],
    }

    entry = open_tale.do("use_skill", **whirl, dice=[6, 6, 3, 3])

    assert event(entry, "skill_used")["skill_power"] == 6 + 4 + 1 - 1
    assert open_tale.refused("use_skill", **whirl, distances=[2])["code"] == "out_of_range"


def test_a_magical_skills_power_is_the_score_and_a_wands_magical_power(open_tale):
    open_tale.do("equip", character="Cora", item="Wand", attack_power=1, magical_power=2)
    targets = ["Rat", *rats(open_tale, 2)]

    entry = open_tale.do("use_skill", **FIREBALL, targets=targets, equipment=["Wand"], dice=[3, 4])

    assert event(entry, "skill_used")["skill_power"] == 14
    assert health(open_tale, "Rat") == [13]


def test_the_storyteller_turns_skill_power_into_damage_healing_or_a_mark(open_tale, ana):
    used = open_tale.do("use_skill", **FIREBALL, targets=["Bram"], dice=[4, 4])["number"]

    open_tale.do("apply_skill", entry=used, effect="damage")
    assert health(open_tale, "Bram") == [17 - (13 - 11)]
    open_tale.do("apply_skill", entry=used, effect="damage", against="nothing")
    assert health(open_tale, "Bram") == [2]
    open_tale.do("apply_skill", entry=used, effect="healing", divisor=3)
    assert health(open_tale, "Bram") == [7]
    open_tale.do("apply_skill", entry=used, mark="Dazed", against="resolve", targets=["Rat"])
    assert open_tale.sheet("Rat")["marks"] == {"Dazed": 13 - 7}
    assert ana.refused("apply_skill", entry=used, effect="healing")["status"] == 403


def test_applying_needs_a_skill_an_effect_and_a_target(open_tale):
    used = open_tale.do("use_skill", **FIREBALL)["number"]

    assert open_tale.refused("apply_skill", entry=1, effect="damage")["code"] == "not_a_skill"
    assert (
        "name the targets"
        in open_tale.refused("apply_skill", entry=used, effect="damage")["detail"]
    )
    assert open_tale.refused("apply_skill", entry=used, targets=["Rat"])["status"] == 400


def test_what_a_skill_did_depends_on_its_roll(open_tale):
    used = open_tale.do("use_skill", **FIREBALL, targets=["Rat"], dice=[4, 4])["number"]
    open_tale.do("apply_skill", entry=used, effect="damage")
    assert open_tale.refused("void", entry=used)["code"] == "has_dependents"

    open_tale.do("void", entry=used, dependents="void")

    assert health(open_tale, "Rat") == [13]
