import hashlib

import pytest

from kiledger.domain.core.refusals import Refusal
from tests.support.table import event, types

KI = {"air": 8, "water": 8, "earth": 8, "fire": 8}


def test_the_table_sees_a_hint_and_the_outcome_but_no_difficulty(ana, roll):
    entry = roll(difficulty=9, penalty=2, secrecy="hidden_difficulty", hint="likely", dice=[5, 5])

    assert ana.entry(entry["number"])["text"] == (
        "Mei challenges Fire: 2d6 (5, 5) + 2 = 12 against a hidden Difficulty (likely). Success."
    )


def test_with_a_hidden_outcome_the_table_has_only_the_characters_own_sense(ana, roll):
    entry = roll(difficulty=30, secrecy="hidden_outcome", dice=[5, 5])

    assert ana.entry(entry["number"])["text"].endswith("hidden Difficulty. A strong showing.")
    assert ana.entries(outcome="disaster") == []


def test_a_reveal_proves_that_the_difficulty_was_fixed_before_the_roll(seln, ana):
    call = seln.do("call_challenge", element="fire", difficulty=9, secrecy="hidden_difficulty")
    answer = ana.do("answer_challenge", call=call["number"], character="Mei")

    reveal = seln.shared.do("reveal", entry=answer["number"])

    secret = event(reveal, "secret_revealed")
    opened = hashlib.sha256(f"{secret['salt']}:difficulty:9".encode()).hexdigest()
    assert ana.entry(call["number"])["commitments"] == [opened]
    assert seln.refused("reveal", entry=call["number"])["code"] == "nothing_hidden"


def test_a_corrected_flourishs_charge_also_waits_for_the_reveal(seln, ana, roll, ki):
    number = roll(difficulty=8, secrecy="hidden_outcome", dice=[4, 4])["number"]
    seln.do("correct_roll", entry=number, mistake="missed_boost")
    assert ki("Mei", "fire")["charge"] == 0

    seln.do("reveal", entry=number)

    assert ki("Mei", "fire")["charge"] == 1
    assert [entry["number"] for entry in ana.entries(outcome="flourish")] == [number]


def test_voiding_a_revealed_roll_takes_its_charge_but_not_what_was_disclosed(seln, ana, roll, ki):
    number = roll(difficulty=4, secrecy="hidden_outcome", dice=[4, 4])["number"]
    reveal = seln.do("reveal", entry=number)["number"]

    seln.do("void", entry=number)

    assert ki("Mei", "fire")["charge"] == 0
    assert ana.entry(reveal)["voided_by"] is None
    assert seln.refused("void", entry=reveal)["code"] == "not_voidable"


def test_a_call_revealed_before_its_roll_is_rolled_in_the_open(seln, ana):
    call = seln.do("call_challenge", element="fire", difficulty=9, secrecy="hidden_outcome")

    seln.do("reveal", entry=call["number"])

    answer = ana.do("answer_challenge", call=call["number"], character="Mei")
    assert event(answer, "challenge_rolled")["difficulty"] == 9


def test_a_hidden_groups_charge_waits_for_the_reveal(seln, ana):
    seln.do("spend_charge", characters=["Mei", "Tao"], element="air")
    parts = [{"character": "Mei"}, {"character": "Tao"}]
    fields = {"element": "air", "difficulty": 2, "secrecy": "hidden_outcome"}
    entry = seln.do("group_challenge", participants=parts, **fields)
    assert event(ana.entry(entry["number"]), "group_challenge_resolved")["outcome"] is None

    assert types(seln.do("reveal", entry=entry["number"])).count("flourish_charge_gained") == 2


def test_a_hidden_characters_defense_is_a_hidden_difficulty(seln, ana, roll):
    seln.do("create_character", name="Shade", ki=KI, hidden=True)

    seen = ana.entry(roll(against={"character": "Shade"})["number"])

    assert event(seen, "challenge_rolled")["difficulty"] is None
    assert seen["names"] == {"mei": "Mei"}


def test_a_hidden_characters_dice_do_not_come_from_the_seed(seln):
    seln.do("create_character", name="Shade", ki=KI, hidden=True)

    entry = seln.do("challenge", character="Shade", element="air", difficulty=9)

    assert entry["sealed"]
    assert [(throw["dice_from"], throw["secret"]) for throw in entry["throws"]] == [
        ("server", True)
    ]


def test_dissonance_is_the_storytellers_alone(seln, ana, roll):
    seln.do("settle_mistake", entry=roll()["number"], fault="player", size="small", dice=[4])

    assert (seln.state()["dissonance"], ana.state()["dissonance"]) == (4, None)


def test_a_hidden_characters_roll_stays_hidden_in_an_entry_that_is_partly_public(seln, ana, roll):
    seln.do("create_character", name="Shade", ki=KI, hidden=True)
    seln.do("create_foe", name="Imp", defenses={"any": 1})
    number = seln.do("attack", character="Shade", foe="Imp", element="air")["number"]
    against = {"character": "Mei", "element": "air", "against": {"entry": number}}

    assert ana.refused("challenge", **against)["code"] == "not_a_roll"
    assert ana.refused("correct_roll", entry=number, mistake="wrong_dice")["code"] == "not_a_roll"
    assert event(seln.shared.do("challenge", **against), "challenge_rolled")["difficulty"] is None


def test_correcting_a_hidden_characters_old_flourish_is_sealed(seln):
    seln.do("create_character", name="Shade", ki=KI, hidden=True)
    number = seln.do("challenge", character="Shade", element="air", difficulty=1)["number"]
    seln.do("end_scene")

    assert seln.do("correct_roll", entry=number, mistake="too_many_dice", count=2)["sealed"]


def test_a_group_is_revealed_once_whichever_of_its_entries_is_named(seln):
    parts = [{"character": "Mei"}, {"character": "Tao"}]
    fields = {"element": "air", "difficulty": 2, "secrecy": "hidden_outcome"}
    roll = seln.do("group_challenge", participants=parts, **fields)["number"]
    mending = seln.do("correct_roll", entry=roll, mistake="missed_boost", character="Mei")

    seln.do("reveal", entry=roll)

    assert seln.refused("reveal", entry=mending["number"])["code"] == "nothing_hidden"


def test_a_revealed_roll_stays_known_whichever_of_its_corrections_stand(seln, ana, roll):
    number = roll(difficulty=8, secrecy="hidden_outcome", dice=[4, 4])["number"]
    correction = seln.do("correct_roll", entry=number, mistake="missed_boost")["number"]
    seln.do("reveal", entry=number)

    void = seln.do("void", entry=correction)["number"]
    assert ana.entry(number)["rolls"] == [{"character": "mei", "result": 10, "outcome": "success"}]
    assert [entry["number"] for entry in ana.entries(outcome="success")] == [number]

    seln.do("void", entry=void)
    assert ana.entry(number)["rolls"] == [{"character": "mei", "result": 12, "outcome": "flourish"}]


def test_a_revealed_roll_shows_a_secret_correction_that_is_brought_back(seln, ana, roll):
    number = roll(difficulty=8, secrecy="hidden_outcome", dice=[4, 4])["number"]
    seln.do("correct_roll", entry=number, mistake="missed_boost")
    seln.do("undo")
    seln.do("reveal", entry=number)

    seln.do("redo")

    assert ana.entry(number)["rolls"] == [{"character": "mei", "result": 12, "outcome": "flourish"}]


def test_a_roll_graded_again_in_secret_is_secret_again(seln, roll, ki):
    number = roll(dice=[4, 4])["number"]
    grade = seln.do("grade", entry=number, difficulty=9, secrecy="hidden_outcome")["number"]
    seln.do("reveal", entry=number)
    seln.do("void", entry=grade)

    seln.do("grade", entry=number, difficulty=4, secrecy="hidden_outcome")
    seln.do("reveal", entry=number)

    assert ki("Mei", "fire")["charge"] == 1


def test_a_refusal_in_the_tables_view_tells_no_secret_by_its_code_or_its_words(seln, roll):
    number = roll(difficulty=1, secrecy="hidden_outcome")["number"]

    problem = seln.shared.refused("complicate", entry=number, complication="The rope snaps")

    assert problem["code"] == "refused"
    with pytest.raises(Refusal, match="own view says why"):
        seln.shared.what_if(insert={"type": "spend_dissonance", "amount": 9}, after=number)


def test_a_call_revealed_while_its_answer_was_void_gives_no_charge_twice(seln, ki):
    fire = {"character": "Mei", "element": "fire"}
    seln.do("adjust", character="Mei", path="fire.charge_limit", value=5)
    call = seln.do("call_challenge", **fire, difficulty=4, secrecy="hidden_outcome")["number"]
    answer = seln.do("answer_challenge", character="Mei", dice=[6, 6])["number"]
    void = seln.do("void", entry=answer)["number"]
    seln.do("reveal", entry=call)

    seln.do("void", entry=void)
    waiting = ki("Mei", "fire")["charge"]
    seln.do("reveal", entry=answer)

    assert (waiting, ki("Mei", "fire")["charge"]) == (1, 2)


def test_why_a_hidden_characters_mistake_is_settled_is_not_told_to_the_table(seln, ana):
    seln.do("create_character", name="Shade", ki=KI, hidden=True)
    roll = seln.do("challenge", character="Shade", element="air", difficulty=9)["number"]

    entry = seln.do(
        "settle_mistake", entry=roll, fault="storyteller", size="small", reason="Shade was Broken"
    )

    assert entry["command"]["reason"] == "Shade was Broken"
    assert "Shade" not in str(ana.entry(entry["number"]))


def test_a_bosss_tactics_are_the_storytellers_even_once_it_is_assessed(seln):
    swaps = [{"air": 7}]
    boss = {"defenses": {"fire": 9}, "swaps": swaps, "enrage": 2, "hits": 2}
    seln.do("create_foe", name="Warden", hidden_defenses=True, **boss)
    seln.do("reveal_foe", foe="Warden")

    tactics = {"stances": [{"fire": 9}, *swaps], "order": [], "enrage": 2}
    assert seln.state()["foes"][0]["tactics"] == tactics
    assert seln.shared.state()["foes"][0]["tactics"] is None
