import pytest

from kiledger.domain.core import rerun
from tests.support.table import Table, event

FIRE = {"character": "Mei", "element": "fire"}


def fire(table):
    return table.sheet("Mei")["elements"]["fire"]


@pytest.fixture
def boosted_roll(seln):
    """The numbers of a Boost, and of a roll that used it."""
    boost = seln.do("boost", **FIRE)["number"]
    return boost, seln.do("challenge", **FIRE, difficulty=12, dice=[8, 3])["number"]


def test_voiding_a_flourish_made_at_full_charge_moves_nothing(seln):
    before = seln.sheet("Mei")

    seln.do("void", entry=seln.do("challenge", **FIRE, difficulty=1)["number"])

    assert seln.sheet("Mei") == before


def test_a_voided_roll_stays_listed_and_is_linked_both_ways(seln, ana):
    roll = ana.do("challenge", **FIRE, dice=[1, 1])

    void = seln.do("void", entry=roll["number"], reason="the cat rolled it")

    listed = ana.entries(event="challenge_rolled")
    assert listed == [roll | {"followed_by": [8], "mended_by": [8], "voided_by": 8}]
    said = "It was Ana's: “Mei challenges Fire: 2d6 (1, 1) + 2 = 4.”"
    assert (void["concerns"], void["text"]) == (
        [7],
        f"Entry 7 is voided (the cat rolled it). {said}",
    )


def test_dependents_are_listed_with_why_until_the_caller_chooses(seln, boosted_roll):
    boost, roll = boosted_roll
    correction = seln.do("correct_roll", entry=roll, mistake="missed_boost")["number"]

    refusal = seln.refused("void", entry=boost)

    assert (refusal["status"], refusal["code"]) == (409, "has_dependents")
    assert refusal["dependents"] == [
        {"entry": roll, "text": "The pool would have been 2d6."},
        {"entry": correction, "text": f"It would have been refused: Entry {roll} would be gone."},
    ]


def test_voiding_a_void_brings_its_dependents_back(seln, boosted_roll):
    boost, roll = boosted_roll
    void = seln.do("void", entry=boost, dependents="void")["number"]

    again = seln.do("void", entry=void)

    assert event(again, "entry_voided")["restored"] == [boost, roll]
    assert [seln.entry(n)["voided_by"] for n in (boost, roll, void)] == [
        None,
        None,
        again["number"],
    ]


def test_a_players_entry_depends_on_the_one_that_gave_her_the_character(seln, ana):
    roll = ana.do("challenge", **FIRE)["number"]

    assert [d["entry"] for d in seln.refused("void", entry=roll - 1)["dependents"]] == [roll]


def test_an_entry_is_voided_once(seln, boosted_roll):
    seln.do("void", entry=boosted_roll[1])

    assert seln.refused("void", entry=boosted_roll[1])["code"] == "voided"


def test_a_kept_entry_is_no_dependent_of_later_voids_that_do_not_touch_it(seln):
    other = seln.do("boost", character="Tao", element="air")["number"]
    boost = seln.do("boost", **FIRE)["number"]
    seln.do("challenge", **FIRE, difficulty=12, dice=[8, 3])
    seln.do("void", entry=boost, dependents="keep")

    assert event(seln.do("void", entry=other), "entry_voided")["kept"] == []


def test_a_later_void_does_not_bring_back_what_an_earlier_one_struck(seln):
    boost = seln.do("boost", **FIRE)["number"]
    lock = seln.do("lock_ki", **FIRE)["number"]
    seln.do("void", entry=boost)

    seln.do("void", entry=lock)

    assert (fire(seln)["boosts"], fire(seln)["locked"]) == (0, 0)


def test_what_follows_from_a_kept_entry_is_held_within_bounds(seln):
    seln.do("spend_charge", **FIRE)
    flourish = seln.do("challenge", **FIRE, difficulty=1)["number"]
    seln.do("spend_charge", **FIRE)

    seln.do("void", entry=flourish, dependents="keep")

    assert fire(seln)["charge"] == 0


def test_a_kept_roll_still_clears_its_element_and_a_kept_flourish_still_gives_charge(seln):
    seln.do("spend_charge", **FIRE)
    seln.do("break", **FIRE)
    slips = seln.do("heal_break", **FIRE)["number"], seln.do("grant_charge", **FIRE)["number"]
    seln.do("challenge", **FIRE, difficulty=1)

    for slip in slips:
        seln.do("void", entry=slip, dependents="keep")

    assert (fire(seln)["breaks"], fire(seln)["charge"]) == (0, 1)


def test_an_entry_whose_character_or_call_would_be_gone_cannot_be_kept(seln, boosted_roll):
    call = seln.do("call_challenge", element="air", difficulty=9)["number"]
    seln.do("answer_challenge", call=call, character="Tao")

    for entry in (2, call):
        assert seln.refused("void", entry=entry, dependents="keep")["code"] == "cannot_keep"
        assert seln.refused("void", entry=entry)["can_keep"] is False
        assert seln.what_if(without=[entry])["can_keep"] is False
    assert seln.refused("void", entry=boosted_roll[0])["can_keep"] is True


def test_undo_steps_back_through_play_passing_over_facts_and_voids(seln, boosted_roll):
    seln.admit("Ana")

    undone = [event(seln.do("undo"), "entry_voided")["target"] for _ in range(5)]

    assert undone == [6, 5, 4, 3, 2]
    assert seln.refused("undo")["code"] == "nothing_to_undo"


def test_a_fact_of_the_ledger_cannot_be_voided(seln):
    assert seln.refused("void", entry=1)["code"] == "not_voidable"


def test_a_void_reaches_back_only_so_far(seln, boosted_roll, monkeypatch):
    monkeypatch.setattr(rerun, "REACH", 2)
    seln.do("note", text="Later")

    assert seln.refused("void", entry=boosted_roll[0])["code"] == "too_far_back"
    assert "too far back" in seln.trace(boosted_roll[0])["note"]
    assert seln.do("void", entry=boosted_roll[1])["concerns"] == [boosted_roll[1]]


def test_voiding_a_sealed_entry_is_sealed_too(seln, ana):
    seln.do("note", text="The ferryman is the spy", private=True)

    assert seln.shared.do("undo", reason="he is not")["type"] == "sealed"


def test_an_adjustment_shows_who_when_before_after_and_why(seln, ana):
    entry = seln.do("adjust", character="Mei", path="fire.attribute", value=4, reason="training")

    seen = ana.entry(entry["number"])

    assert (seen["by"], seen["time"]) == ("Storyteller", "2026-03-01T19:07:00Z")
    assert seen["text"] == "Mei: fire attribute 2 → 4 (training)."
    assert fire(seln)["defense"] == 10


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("elements.fire.charge", 2, "over its limit"),
        ("elements.fire.charge", -1, "must be at least 0"),
        ("elements.fire.base", 7, "base cannot be 7: it is one of 6, 8, 10."),
        ("fire.charge", [1], "fire.charge must be a whole number, not a list."),
        ("fire.charge", "\x1b", "fire.charge holds a character that cannot be shown"),
        ("elements.fire.strength", 8, "is not a stored value"),
        ("charge", 0, "could be elements.air.charge or"),
        ("id", "tao", "is not a stored value"),
    ],
)
def test_an_adjustment_keeps_the_sheet_whole(seln, path, value, cause):
    assert cause in seln.refused("adjust", character="Mei", path=path, value=value)["detail"]


def test_a_roll_depends_on_its_difficulty_even_where_its_outcome_would_be_the_same(seln):
    seln.do("create_foe", name="Warden", defenses={"earth": 10})
    lowered = seln.do("change_defense", foe="Warden", amount=-2)["number"]
    seln.do("attack", character="Mei", foe="Warden", element="earth", dice=[5, 5])

    (dependent,) = seln.refused("void", entry=lowered)["dependents"]

    assert dependent["text"] == "It would have come out the same, but from other figures."


def test_a_cure_can_be_kept_though_its_condition_is_voided(seln):
    inflicted = seln.do("inflict_condition", character="Mei", condition="Burnt")["number"]
    cure = seln.do("end_condition", character="Mei", condition="Burnt")["number"]

    void = seln.do("void", entry=inflicted, dependents="keep")

    assert event(void, "entry_voided")["kept"] == [cure]


def test_an_adjustment_cannot_be_kept_out_of_its_bounds(seln):
    limit = seln.do("adjust", character="Mei", path="fire.charge_limit", value=5)["number"]
    seln.do("adjust", character="Mei", path="fire.charge", value=5)

    assert seln.refused("void", entry=limit, dependents="keep")["code"] == "cannot_keep"


def test_the_timeline_outlasts_a_title_kept_without_its_session(seln):
    seln.do("title_scene", title="The ferry")

    seln.do("void", entry=4, dependents="keep")

    assert seln.call("get_timeline")["marks"] == []


@pytest.mark.parametrize("path", ["warden_5.id", "calls.6.difficulty", "calls.6.elements"])
def test_an_id_or_a_call_is_not_set_by_hand(seln, path):
    seln.do("create_foe", name="Warden", defenses={"earth": 10})
    seln.do("call_challenge", element="air", difficulty=8, secrecy="hidden_difficulty")

    assert seln.refused("adjust", path=path, value=1)["code"] == "unknown_path"


def test_a_name_set_by_hand_is_printable_too(seln):
    seln.do("create_foe", name="Warden", defenses={"earth": 10})

    assert seln.refused("adjust", path="warden_5.name", value="\x1b[2J")["code"] == "bad_value"


@pytest.mark.parametrize("then", ["the roll", "the void"])
def test_a_void_can_be_taken_back_though_it_touched_an_entry_kept_before(seln, boosted_roll, then):
    boost, roll = boosted_roll
    keeping = seln.do("void", entry=boost, dependents="keep")["number"]
    before = seln.sheet("Mei")
    slip = seln.do("void", entry=roll if then == "the roll" else keeping)["number"]

    seln.do("void", entry=slip)

    assert seln.sheet("Mei") == before
    assert [seln.entry(n)["voided_by"] is None for n in (boost, roll)] == [False, True]


def test_a_void_tells_in_words_of_a_call_that_comes_back_or_goes(seln):
    seln.do("call_challenge", element="air", difficulty=99)
    seln.do("answer_challenge", character="Tao")

    assert seln.do("undo")["text"].endswith("The table: the Challenge of entry 5 is back.")
    assert seln.do("undo")["text"].endswith("the Challenge of entry 5 is off the table.")


def test_a_void_tells_by_name_who_plays_a_character_now(seln, ana):
    undone = seln.do("undo")

    assert undone["text"].endswith("Mei: now played by the Storyteller.")
    assert seln.do("void", entry=undone["number"])["text"].endswith("Mei: now played by Ana.")


def test_the_table_is_not_told_which_kept_rolls_a_sealed_entry_bore_on(seln, ana):
    seln.do("create_foe", name="Warden", defenses={"fire": 10}, hidden_defenses=True)
    lowered = seln.do("change_defense", foe="Warden", amount=-2)["number"]
    roll = ana.do("attack", **FIRE, foe="Warden", dice=[3, 3])["number"]

    void = seln.do("void", entry=lowered, dependents="keep")

    assert event(void, "entry_voided")["kept"] == [roll]
    assert ana.entry(void["number"])["type"] == "sealed"


def test_a_fall_is_part_of_an_outcome_and_a_kept_one_holds(seln):
    seln.say("foe Ogre any 5 hits 2")
    first, second = (seln.say("attack Mei Ogre earth dice 3 3")["number"] for _ in range(2))
    seln.say("end scene")

    assert seln.refused("void", entry=first)["dependents"] == [
        {"entry": second, "text": "It would not have brought the fall of Ogre."}
    ]
    void = seln.do("void", entry=first, dependents="keep")
    assert seln.state()["foes"] == []
    seln.do("void", entry=void["number"])
    seln.do("void", entry=first, dependents="void")
    assert [(foe["name"], foe["taken"]) for foe in seln.state()["foes"]] == [("Ogre", 0)]


def test_the_blow_that_overcomes_an_opposition_depends_on_the_blows_before(gateway):
    table = Table.create(gateway, "blows")
    for line in ("create Ash hold 4", "start session", "opposition Vault with Sigils, Traps"):
        table.say(line)
    first, last = (table.say(f"strike Ash Vault {x} lesser dice 1") for x in ("Sigils", "Traps"))

    assert table.refused("void", entry=first["number"])["dependents"] == [
        {"entry": last["number"], "text": "It would not have brought the fall of Vault."}
    ]


def test_undo_mine_passes_over_what_others_have_sent_since(seln):
    sam = seln.admit("Sam", "storyteller")
    own = seln.say("boost Mei fire")["number"]
    sam.say("damage Tao 1")

    undone = seln.say("undo mine")

    assert event(undone, "entry_voided")["target"] == own
    assert "It was Sam's: “Tao takes 1 damage: 1 from Aura.”" in seln.say("undo")["text"]
    assert sam.refused("undo", mine=True)["detail"] == "There is nothing of yours to undo."


def test_redo_takes_back_each_undo_in_turn(seln):
    seln.say("boost Mei fire")
    seln.say("lock Mei fire")
    seln.say("undo")
    seln.say("undo")

    after_each = [(seln.say("redo") and fire(seln)["boosts"], fire(seln)["locked"]) for _ in "12"]

    assert after_each == [(1, 0), (1, 1)]
    assert seln.refused("redo")["code"] == "nothing_to_redo"


def test_redo_takes_back_a_void_before_an_older_undo_and_passes_over_a_void_of_a_void(seln):
    seln.say("damage Mei 1")
    undo = seln.say("undo")["number"]
    void = seln.say(f"void {seln.say('damage Mei 2')['number']}")["number"]
    seln.say("damage Tao 1")
    seln.say(f"void {seln.say('undo')['number']}")

    targets = [event(seln.say("redo"), "entry_voided")["target"] for _ in "12"]

    assert targets == [void, undo]
    assert seln.refused("redo")["code"] == "nothing_to_redo"


def test_a_void_quotes_to_the_table_only_what_the_table_was_told(seln, ana):
    seln.say("challenge Mei fire vs 137 hidden difficulty dice 1 1")

    void = seln.say("undo")

    assert "137" in void["text"]
    assert "“Mei challenges Fire" in (told := ana.entry(void["number"])["text"])
    assert "137" not in told


def test_a_void_among_many_corrections_reads_each_a_few_times(seln, monkeypatch):
    roll = seln.do("challenge", character="Mei", element="fire", difficulty=20, dice=[1, 1])
    correction = {"type": "correct_roll", "entry": roll["number"], "mistake": "wrong_dice"}
    seln.call("send_batch", [correction | {"dice": [1 + n % 2, 3]} for n in range(130)])
    store, read = seln.gateway.ledger.store, []
    entries = store.entries
    monkeypatch.setattr(store, "entries", lambda *a: read.extend(found := entries(*a)) or found)

    seln.do("void", entry=roll["number"] + 65, dependents="keep")

    assert 130 < len(read) < 4 * 130
