import pytest

from tests.support.table import event, types


@pytest.fixture
def fight(seln, ana):
    """Round 1, against a boss and a minion. It gives the Encounter as a member sees it."""
    seln.say("foe Imp any 9 attack 3")
    seln.say("foe Warden any 30 hits 3 attack 3")
    seln.say("start encounter")

    def seen(by=seln):
        state = by.state()
        names = {each["id"]: each["name"] for each in (*state["characters"], *state["foes"])}
        round, turn, acted, waiting = state["encounter"].values()
        return round, names.get(turn), [names[i] for i in acted], [names[i] for i in waiting]

    return seen


def test_bosses_wait_first_then_the_party_then_other_foes(seln, fight):
    seln.say("foe Captain any 9 boss")
    seln.say("foe Swarm any 9 hits 4 no boss")

    assert fight() == (1, None, [], ["Warden", "Captain", "Mei", "Tao", "Imp", "Swarm"])


def test_a_roll_starts_the_turn_and_acting_twice_is_remarked_on(seln, fight):
    first = seln.say("foe attack Warden Mei fire")
    in_order = seln.say("attack Tao Warden fire dice 1 1 1")
    again = seln.say("attack Tao Warden fire dice 1 1 1")

    assert first["text"].startswith("Round 1: Warden's Turn. Warden attacks")
    assert in_order["text"].startswith("Round 1: Tao's Turn. Tao attacks")
    assert again["text"].startswith("Tao has already acted this Round. Tao attacks")
    assert fight() == (1, "Tao", ["Warden", "Tao"], ["Mei", "Imp"])

    seln.say("next round")
    assert fight() == (2, None, [], ["Warden", "Mei", "Tao", "Imp"])


def test_a_turn_that_was_started_has_its_one_action(seln, ana, fight):
    seln.say("turn Warden")
    ana.say("start turn")

    assert ana.say("assess Warden")["text"].startswith("Mei Assesses")
    assert "Warden acts after their Turn" in seln.say("foe attack Warden Mei fire")["text"]
    assert ana.refused("start_turn", who="Imp")["code"] == "forbidden"
    assert ana.refused("start_turn", who="Tao")["code"] == "forbidden"


def test_going_out_of_phase_is_allowed_and_says_who_was_passed(seln, fight):
    seln.say("damage Tao 7")

    assert "Imp acts out of phase, ahead of Warden and Mei." in seln.say("turn Imp")["text"]


def test_what_is_forced_on_a_character_or_shared_takes_no_turn(seln, fight):
    seln.say("call Mei air vs 9 mandatory")
    seln.say("answer Mei")
    seln.say("group air vs 9 with Mei, Tao")
    assert fight()[2] == []

    seln.say("call Mei air vs 9")
    seln.say("answer Mei")
    assert fight()[2] == ["Mei"]


def test_a_hidden_foe_is_not_in_the_tables_view_nor_behind_any_remark(seln, ana, fight):
    seln.say("foe Wraith any 9 hits 2 hidden attack 1")
    seln.say("turn Warden")
    assert ana.say("start turn")["text"] == "Round 1: Mei's Turn."

    assert ana.entry(seln.say("turn Wraith")["number"])["sealed"]
    blow = seln.say("foe attack Wraith Mei fire")
    assert types(ana.entry(blow["number"])) == ["foe_attacked"]
    assert fight() == (1, "Wraith", ["Warden", "Mei", "Wraith"], ["Tao", "Imp"])
    assert fight(ana) == (1, "Mei", ["Warden", "Mei"], ["Tao", "Imp"])
    assert ana.say("challenge fire")["text"].startswith("Mei challenges")

    seln.say("reveal Wraith")
    assert fight(ana) == fight()


def test_others_join_by_acting_and_the_fallen_and_the_fled_stop_waiting(seln, fight):
    seln.say("create Wen npc air 8 water 8 earth 8 fire 8")
    seln.say("attack Wen Imp fire dice 8 8")
    seln.say("leave encounter Tao")
    seln.say("next round")

    assert fight()[3] == ["Warden", "Mei", "Wen"]


def test_it_outlasts_a_session_that_keeps_its_scene_and_ends_with_the_scene(seln, fight):
    seln.say("turn Warden")
    seln.say("end session keep scene")
    seln.say("start session")
    assert fight()[:2] == (1, "Warden")

    seln.say("end scene")
    assert seln.state()["encounter"] is None
    assert seln.refused("next_round")["code"] == "no_encounter"


def test_a_void_gives_the_turn_back_and_a_roll_outlives_its_encounter(seln, fight):
    started = seln.last
    seln.say("attack Tao Imp fire dice 1 1 1")
    seln.say("undo")
    assert fight()[1:3] == (None, [])

    seln.say("attack Tao Imp fire dice 8 8 8")
    seln.do("void", entry=started)
    assert (seln.state()["encounter"], seln.state()["foes"][0]["defeated"]) == (None, True)


def test_what_lasts_until_a_turn_is_gone_before_its_roll_boons_first(seln, fight):
    seln.say("inflict Mei Slowed breaks fire 1 until her next turn")
    slowed = seln.last
    seln.say("boon Mei Haste +4 until next turn")

    odds = seln.preview("challenge", character="Mei", element="fire", difficulty=9)
    entry = seln.say("challenge Mei fire vs 9 dice 6 1")

    assert "Mei loses the Boon Haste. Mei is free of Slowed. Mei challenges" in entry["text"]
    assert (odds["pool"], event(entry, "challenge_rolled")["result"]) == ([6, 6], 9)
    assert slowed not in [cause["entry"] for cause in seln.trace(entry["number"])["causes"]]


def test_rounds_are_counted_off_and_each_duration_has_its_end(seln, fight):
    seln.say("inflict Mei Dazed for 2 rounds")
    seln.say("inflict Warden Blinded 1 round")
    seln.say("inflict Mei Shaken rounds 9")
    seln.say("inflict Mei Soaked until the scene ends")
    seln.say("inflict Mei Cursed")

    def after(line):
        seln.say(line)
        return sorted(seln.sheet("Mei")["conditions"])

    assert after("next round") == ["Cursed", "Dazed", "Shaken", "Soaked"]
    assert seln.state()["foes"][1]["conditions"] == {}
    assert after("next round") == ["Cursed", "Shaken", "Soaked"]
    assert after("end encounter") == ["Cursed", "Soaked"]
    assert after("end scene") == ["Cursed"]


def test_an_attack_on_a_hidden_character_stays_sealed_in_an_encounter(seln, ana):
    seln.say("create Ghost hidden ki air 8 water 8 earth 8 fire 8")
    seln.call("send_batch", ["foe Boss any 10 hits 3 attack 2d6", "start encounter"])

    assert ana.entry(seln.say("foe attack Boss Ghost earth")["number"])["type"] == "sealed"
