from itertools import pairwise

import pytest

from kiledger.domain.core.entries import Placed
from kiledger.projections.causes import reader
from kiledger.projections.sheet_values import changed_paths, tree
from kiledger.services.engine.history import Past
from tests.support.moves import Troupe

SYSTEMS = ["seln", "blows", "echelon", "open-tale", "alyria"]
FIRE = {"character": "Mei", "element": "fire"}
KI = {"air": 8, "water": 8, "earth": 8, "fire": 8}


def whys(trace):
    return {link["entry"]: link["why"] for link in trace["causes"]}


def test_a_roll_is_traced_to_the_entry_behind_each_die_step_and_bonus(seln):
    seln.do("boost", **FIRE)
    seln.do("challenge", **FIRE)  # uses that Boost up
    seln.do("boost", character="Mei", element="air")
    steps = {
        "2 Boosts": [("boost", FIRE), ("boost", FIRE)],
        "1 Break": [("break", FIRE)],
        "1 Ki locked": [("lock_ki", FIRE)],
        "the Bonus Ki": [("grant_bonus_ki", FIRE)],
        "+3 Aid": [("aid", {"character": "Tao", "target": "Mei", "element": "fire"})],
        "+2 from Staff": [("sync", FIRE | {"category": "equipment", "name": "Staff", "bonus": 2})],
        "the Condition Chill": [
            ("inflict_condition", {"character": "Mei", "condition": "Chill", "breaks": {"fire": 1}})
        ],
        "it follows from this": [("call_challenge", {"element": "fire", "difficulty": 9})],
    }
    expected = {seln.do(t, **f)["number"]: why for why, sent in steps.items() for t, f in sent}

    roll = seln.do("answer_challenge", call=seln.last, character="Mei", bonus_ki=True)

    assert (
        whys(seln.trace(roll["number"])) == {2: "2 Fire Ki, d6 at rest, +2 from Drive"} | expected
    )


def test_a_boost_that_was_voided_before_the_roll_is_no_cause(seln):
    kept, voided = (seln.do("boost", **FIRE)["number"] for _ in range(2))
    seln.do("void", entry=voided)

    causes = whys(seln.trace(seln.do("challenge", **FIRE)["number"]))

    assert kept in causes
    assert voided not in causes


def test_only_the_storyteller_is_told_what_depends_on_an_entry(seln, ana):
    broken = seln.do("break", **FIRE)["number"]
    seln.do("challenge", character="Tao", element="fire")
    roll = ana.do("challenge", **FIRE)

    (link,) = seln.trace(broken)["dependents"]

    assert (link["entry"], link["text"]) == (roll["number"], roll["text"])
    assert ana.trace(broken)["dependents"] == []


def test_a_trace_does_not_point_the_table_at_a_sealed_entry(seln, ana):
    seln.do("create_character", name="Shade", ki=KI, hidden=True)
    seln.do("boost", character="Shade", element="air")
    shown = seln.do("reveal", character="Shade")["number"]

    roll = seln.do("challenge", character="Shade", element="air")["number"]

    assert (len(seln.trace(roll)["causes"]), [*whys(ana.trace(roll))]) == (2, [shown])


def test_a_boost_that_a_void_gave_back_is_traced_to_where_it_came_from(seln):
    seln.do("boost", **FIRE)
    seln.do("challenge", **FIRE)
    boost, ki = (seln.do(type, **FIRE)["number"] for type in ("boost", "grant_bonus_ki"))
    seln.do("challenge", **FIRE, bonus_ki=True)
    undo = seln.do("undo")["number"]

    causes = whys(seln.trace(seln.do("challenge", **FIRE, bonus_ki=True)["number"]))

    del causes[2]
    assert causes == {boost: "1 Boost", ki: "the Bonus Ki", undo: "1 Boost, the Bonus Ki"}


def test_a_roll_against_a_defense_is_traced_to_what_made_that_defense(seln):
    seln.do("create_foe", name="Eel", defenses={"any": 9}, attack="2d6")
    seln.do("boost", **FIRE)  # neither a Boost nor Aid counts in a Defense
    seln.do("aid", character="Tao", target="Mei", element="fire")
    broken = seln.do("break", **FIRE)["number"]

    attack = seln.do("foe_attack", foe="Eel", **FIRE)
    contest = seln.do("challenge", character="Tao", element="fire", against={"character": "Mei"})

    for roll in (attack, contest):
        since = {n: why for n, why in whys(seln.trace(roll["number"])).items() if n > 4}
        assert since == {broken: "1 Break in Mei's Defense"}


CHILL = "inflict Mei Chill 1 breaks fire 1"


@pytest.mark.parametrize(
    ("given", "clearing", "why"),
    [
        ("break Mei fire", "heal break Mei fire", "a Break gone"),
        ("lock ki Mei fire", "unlock ki Mei fire", "Ki no longer locked"),
        ("boost Mei fire", "end scene", "a Boost gone"),
        ("boost Mei fire", "undo", "a Boost gone"),
        ("grant bonus ki Mei fire", "end scene", "the Bonus Ki gone"),
        (CHILL, "end condition Mei Chill", "a Condition ended"),
        ("grant boon Mei Luck +1", "remove boon Mei Luck", "a bonus gone"),
    ],
)
def test_an_entry_that_only_cleared_a_value_is_a_cause(seln, given, clearing, why):
    seln.say(given)
    cleared = seln.say(clearing)["number"]

    causes = whys(seln.trace(seln.do("challenge", **FIRE)["number"]))

    del causes[2]
    assert causes == {cleared: why}


def test_what_was_cleared_scenes_ago_is_a_cause_only_if_it_would_have_lasted(seln):
    for line in ("boost Mei fire", "challenge Mei fire", "lock ki Mei fire"):
        seln.say(line)
    unlocked = seln.say("unlock ki Mei fire")["number"]
    seln.do("end_scene")

    assert [*whys(seln.trace(seln.do("challenge", **FIRE)["number"]))] == [2, unlocked]


def test_an_attack_is_traced_to_what_made_the_foes_defense(seln, ana):
    made = seln.say("foe Eel fire 9 air 9 hits 3 hidden defenses")["number"]
    lowered = seln.say("change defense Eel fire -2")["number"]
    seln.say("change defense Eel air -2")
    blind = seln.do("attack", foe="Eel", **FIRE)["number"]
    shown = seln.say("reveal foe Eel")["number"]
    roll = seln.do("attack", foe="Eel", **FIRE)["number"]

    def on_the_foe(place, roll):
        return {n: why for n, why in whys(place.trace(roll)).items() if n >= made}

    why = "Eel's Fire Defense of 7"
    assert on_the_foe(seln, roll) == {made: why, lowered: why}
    assert (on_the_foe(ana, blind), on_the_foe(ana, roll)) == ({}, {shown: why})


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_factor_names_the_paths_of_all_that_it_reads(gateway, system):
    troupe = Troupe(gateway, system, seed=4)
    troupe.play(70)
    past = Past(troupe.table.loaded, sees_all=True)
    states = [past.campaign_at(number) for number in range(troupe.table.last + 1)]
    rolls = (entry for entry in past.entries(0, troupe.table.last) if not entry.first(Placed))
    factors = [f for roll in rolls for e in roll.events for f in e.factors(states[roll.number - 1])]
    on_sheets = [factor for factor in factors if factor.character in states[-1].versions]

    assert on_sheets
    for factor in on_sheets:
        sheets = [state.characters.get(factor.character) for state in states]
        assert factor.paths
        for before, after in pairwise(filter(None, sheets)):
            if factor.read(before) != factor.read(after):
                assert any(map(reader(factor), changed_paths(tree(before), tree(after)))), factor
