import pytest

from kiledger.domain.core.refusals import Refusal
from kiledger.domain.games import SYSTEMS
from kiledger.services.auditing import remedies
from kiledger.testing.troupe import MENDING
from tests.support.moves import Troupe
from tests.support.table import Table, event, holds

FIRE = {"character": "Mei", "element": "fire"}
EARTH = {"character": "Mei", "element": "earth"}


def test_a_forgotten_break_is_found_and_mended_with_the_books_remedy(seln):
    roll = seln.do("challenge", **EARTH, difficulty=10, dice=[5, 5])["number"]
    seln.do("challenge", **EARTH, difficulty=10, dice=[5, 5])  # the Break would be gone by now

    (affected,) = seln.what_if(insert={"type": "break", **EARTH}, after=roll - 1)["affected"]

    assert (affected["entry"], seln.last) == (roll, roll + 1)
    assert holds({"pool": [8, 8], "result": 10, "outcome": "success"}, affected["was"])
    assert holds({"pool": [6, 6], "result": 8, "outcome": "failure"}, affected["would_be"])
    correction, *amends = affected["remedies"]
    assert holds({"type": "correct_roll", "mistake": "missed_break"}, correction)
    assert [remedy["type"] for remedy in amends] == ["settle_mistake"] * 4
    assert event(seln.call("send_command", correction), "roll_corrected")["result"] == 8


def test_a_die_that_was_never_thrown_gives_a_range(seln):
    lock = seln.do("lock_ki", **EARTH)["number"]
    seln.do("challenge", **EARTH, difficulty=10, dice=[5])

    (affected,) = seln.what_if(without=[lock])["affected"]

    would_be = {
        "pool": [8, 8],
        "result": None,
        "range": [6, 13],
        "outcomes": ["failure", "success"],
    }
    assert holds(would_be, affected["would_be"])
    assert affected["remedies"][0]["mistake"] == "overpaid_penalty"


def test_a_bonus_ki_and_aid_that_were_never_there_both_come_off(seln):
    grant = seln.do("grant_bonus_ki", **FIRE)["number"]
    aid = seln.do("aid", character="Tao", target="Mei", element="fire")["number"]
    roll = seln.do("challenge", **FIRE, difficulty=10, bonus_ki=True, dice=[2, 6, 3])["number"]

    (affected,) = seln.what_if(without=[grant, aid])["affected"]

    for remedy in affected["remedies"][:2]:
        seln.call("send_command", remedy)
    assert affected["would_be"]["result"] == seln.entry(roll)["rolls"][0]["result"] == 7


def test_a_command_that_would_have_been_refused_says_why(seln):
    seln.do("spend_charge", **FIRE)

    (affected,) = seln.what_if(insert={"type": "spend_charge", **FIRE}, after=4)["affected"]

    assert affected["would_be"]["refused"] == "Mei has no Fire Charge to spend."


def test_an_earlier_sessions_roll_is_offered_no_correction(seln):
    boost = seln.do("boost", **FIRE)["number"]
    seln.do("challenge", **FIRE)
    seln.do("end_session")
    seln.do("start_session")

    (affected,) = seln.what_if(without=[boost])["affected"]

    (shrug,) = affected["remedies"]
    assert seln.call("send_command", shrug)["text"].endswith("an earlier Session: a shrug.")


def test_it_shows_how_the_sheets_would_differ_now(seln):
    answer = seln.what_if(without=[seln.do("spend_charge", **FIRE)["number"]])

    assert answer["affected"] == []
    assert [(c["path"], c["after"]) for c in answer["changes"]] == [("elements.fire.charge", 1)]


def test_it_tells_how_the_inserted_command_would_read(seln):
    roll = seln.do("challenge", **FIRE, difficulty=9, dice=[4, 4])["number"]
    correction = {"type": "correct_roll", "entry": roll, "mistake": "missed_break"}

    told = seln.what_if(insert=correction, after=roll)["inserted"]

    assert told == seln.call("send_command", correction)["text"]


def test_in_the_tables_view_it_leaves_out_rolls_that_hold_a_secret(seln):
    boost = seln.do("boost", **FIRE)["number"]
    seln.do("challenge", **FIRE, difficulty=9, secrecy="hidden_outcome")

    found = [len(place.what_if(without=[boost])["affected"]) for place in (seln, seln.shared)]

    assert found == [1, 0]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "Give entries to go without"),
        ({"insert": {"type": "challenge", **FIRE}, "after": 4}, "The server does not roll here"),
        ({"insert": {"type": "undo"}, "after": 4}, "go without its entry"),
        ({"without": [1]}, "cannot be voided"),
        ({"without": [9]}, "There is no entry 9"),
    ],
)
def test_a_question_that_cannot_be_answered_says_why(seln, body, cause):
    with pytest.raises(Refusal, match=cause):
        seln.what_if(**body)


@pytest.mark.parametrize("system", SYSTEMS)
def test_any_entry_of_any_game_can_be_traced_and_supposed_away(gateway, system):
    troupe = Troupe(gateway, system, 5, without=MENDING)
    table, played = troupe.table, troupe.play(50)
    affected = 0

    for entry in table.entries(after=2):
        trace = table.trace(entry["number"])
        assert all(link["entry"] < entry["number"] for link in trace["causes"])
        if trace["dependents"]:
            answer = table.what_if(without=[entry["number"]])["affected"]
            assert answer[0]["entry"] == trace["dependents"][0]["entry"]
            affected += len(answer)

    assert affected
    assert table.last == played[-1]["number"]


def test_a_remedy_that_has_been_applied_is_not_offered_again(seln):
    seln.do("challenge", **EARTH, difficulty=10, dice=[5, 5])
    question = {"insert": {"type": "break", **EARTH}, "after": 4}
    remedy = seln.what_if(**question)["affected"][0]["remedies"][0]

    mending = seln.call("send_command", remedy | {"reason": "it was Broken"})["number"]

    again = seln.what_if(**question)["affected"][0]
    assert again["mended_by"] == [mending]
    assert (again["mended"], {r["type"] for r in again["remedies"]}) == (True, {"settle_mistake"})


def test_a_command_cannot_be_inserted_for_a_member_who_had_not_joined(seln, ana):
    with pytest.raises(Refusal, match="Only a player"):
        seln.what_if(insert={"type": "hand_over", "character": "Tao", "player": "Ana"}, after=3)


def test_a_roll_that_could_not_have_been_made_is_not_shown_as_the_same(seln):
    seln.do("challenge", **EARTH, difficulty=10, dice=[5, 5])

    (affected,) = seln.what_if(insert={"type": "end_session"}, after=4)["affected"]

    assert holds({"result": None, "outcome": None}, affected["would_be"])
    assert affected["would_be"]["refused"] == "No Session is running: start one first."


def test_a_roll_with_every_ki_locked_would_have_been_a_zero(seln):
    seln.do("challenge", **EARTH, difficulty=10, dice=[5, 5])

    (affected,) = seln.what_if(insert={"type": "lock_ki", **EARTH, "count": 2}, after=4)["affected"]

    assert affected["why"] == "Its dice would not have fitted the pool."
    assert holds({"pool": [], "result": 0, "outcome": "disaster"}, affected["would_be"])


def test_a_foe_that_would_be_gone_is_called_by_its_name(seln):
    foe = seln.do("create_foe", name="Bog King", defenses={"any": 5})["number"]
    seln.do("attack", **EARTH, foe="Bog King")

    (affected,) = seln.what_if(without=[foe])["affected"]

    assert affected["why"] == "It would have been refused: There is no foe Bog King."
    assert affected["would_be"]["refused"] == "There is no foe Bog King."


def figures(affected):
    return [(affected[side]["result"], affected[side]["outcome"]) for side in ("was", "would_be")]


def test_a_roll_that_was_graded_later_shows_how_its_outcome_would_change(seln):
    roll = seln.do("challenge", **EARTH, dice=[5, 5])["number"]
    seln.do("grade", entry=roll, difficulty=10)

    (affected,) = seln.what_if(insert={"type": "break", **EARTH}, after=roll - 1)["affected"]

    assert figures(affected) == [(10, "success"), (8, "failure")]


def test_a_secret_grade_gives_the_tables_view_no_outcome(seln):
    roll = seln.do("challenge", **EARTH, dice=[5, 5])["number"]
    seln.do("grade", entry=roll, difficulty=10, secrecy="hidden_outcome")

    (affected,) = seln.shared.what_if(insert={"type": "break", **EARTH}, after=4)["affected"]

    assert figures(affected) == [(10, None), (8, None)]


def test_a_remedy_builds_on_earlier_corrections_and_repeats_none(seln):
    roll = seln.do("challenge", **EARTH, difficulty=12, dice=[5, 5])["number"]
    seln.do("correct_roll", entry=roll, mistake="wrong_dice", dice=[7, 7])
    seln.do("correct_roll", entry=roll, mistake="missed_break")

    (affected,) = seln.what_if(insert={"type": "break", **EARTH, "steps": 2}, after=4)["affected"]

    assert figures(affected) == [(12, "success"), (10, "failure")]
    mended = seln.call("send_command", affected["remedies"][0])
    assert event(mended, "roll_corrected")["result"] == 10


def test_a_remedy_is_not_offered_again_though_it_undid_an_earlier_correction(seln):
    roll = seln.do("challenge", **EARTH, difficulty=10, dice=[5, 5])["number"]
    for mistake in ("missed_boost", "missed_break"):
        seln.do("correct_roll", entry=roll, mistake=mistake)

    (affected,) = seln.what_if(insert={"type": "break", **EARTH}, after=4)["affected"]

    assert {remedy["type"] for remedy in affected["remedies"]} == {"settle_mistake"}


PARTS = [{"character": "Mei", "dice": [5, 5]}, {"character": "Tao", "dice": [4, 4, 3]}]
BREAK_BOTH = {"type": "break", "characters": ["Mei", "Tao"], "element": "earth"}


@pytest.mark.parametrize("called", [False, True])
def test_a_group_gets_the_outcome_that_its_parts_remedies_will_give_it(seln, called):
    if called:
        seln.do("call_challenge", element="earth", difficulty=9, group=True)
        for part in PARTS:
            seln.do("answer_challenge", **part)
    else:
        seln.do("group_challenge", element="earth", difficulty=9, participants=PARTS)

    *parts, group = seln.what_if(insert=BREAK_BOTH, after=4)["affected"]

    assert [part["would_be"]["result"] for part in parts] == [8, 9]
    assert (group["entry"], figures(group)) == (seln.last, [(None, "success"), (None, "failure")])
    mended = [seln.call("send_command", part["remedies"][0]) for part in parts]
    assert [event(entry, "group_regraded")["outcome"] for entry in mended] == ["success", "failure"]


def test_a_group_with_a_die_never_thrown_gets_each_outcome_that_it_could_have_had(seln):
    lock = seln.do("lock_ki", **EARTH)["number"]
    parts = [{"character": "Mei", "dice": [5]}, PARTS[1]]
    terms = {"difficulty": 10, "secrecy": "hidden_outcome"}
    seln.do("group_challenge", element="earth", participants=parts, **terms)

    _, group = seln.what_if(without=[lock])["affected"]

    assert group["would_be"]["outcomes"] == ["failure", "success"]
    assert seln.shared.what_if(without=[lock])["affected"] == []


def test_a_group_is_graded_without_a_part_that_is_left_out(seln):
    seln.do("call_challenge", element="earth", difficulty=11, group=True)
    first, _ = (seln.do("answer_challenge", **part)["number"] for part in PARTS)

    group = seln.what_if(without=[first])["affected"][-1]

    assert figures(group) == [(None, "failure"), (None, "success")]


def test_an_inserted_command_names_a_foe_of_that_time(seln):
    foe = seln.do("create_foe", name="Eel", defenses={"any": 10})["number"]
    seln.do("attack", **EARTH, foe="Eel", dice=[5, 5])
    seln.do("end_scene")  # the fallen leave the table
    stronger = {"type": "change_defense", "foe": "Eel", "amount": 1}

    (affected,) = seln.what_if(insert=stronger, after=foe)["affected"]

    assert figures(affected) == [(10, "success"), (10, "failure")]


def test_a_void_is_offered_only_as_it_would_be_accepted(gateway):
    table = Table.create(gateway, "blows")
    table.do("create_character", name="Ash", hold=4)
    table.do("rename_character", character="Ash", name="Bo")
    table.do("create_character", name="Ash", hold=2)  # its name would have been taken
    table.do("lose_hold", character="ash_4")

    (remedy,) = table.what_if(without=[3])["affected"][0]["remedies"]

    void = table.call("send_command", remedy)
    assert event(void, "entry_voided")["voided"] == [4, 5]
    assert table.what_if(without=[void["number"], 3])["affected"][0]["remedies"] == []


def test_a_void_is_tried_before_it_is_offered_however_far_back(gateway):
    table = Table.create(gateway, "blows")
    lines = ["create Ash hold 4", "rename Ash Bo", "create Ash hold 2", "lose hold ash_4"]
    table.call("send_batch", [*lines, *["note Nothing happens"] * 120])

    (remedy,) = table.what_if(without=[3])["affected"][0]["remedies"]

    assert event(table.call("send_command", remedy), "entry_voided")["voided"] == [4, 5]


def test_no_void_is_offered_that_there_was_no_time_to_try(gateway, monkeypatch):
    table = Table.create(gateway, "blows")
    table.call("send_batch", ["create Ash hold 4", "lose hold Ash", "note So it goes"])
    monkeypatch.setattr(remedies, "MOST_TRIED", 0)

    assert table.what_if(without=[2])["affected"][0]["remedies"] == []


def test_a_changed_result_is_carried_to_a_roll_made_against_it(seln):
    first = seln.do("challenge", **EARTH, dice=[5, 5])["number"]
    against = {"character": "Tao", "element": "earth", "against": {"entry": first}}
    second = seln.do("challenge", **against, dice=[3, 3, 3])["number"]

    _, carried = seln.what_if(insert={"type": "break", **EARTH}, after=first - 1)["affected"]

    assert (carried["entry"], figures(carried)) == (second, [(9, "failure"), (9, "success")])
    assert holds({"mistake": "wrong_difficulty", "value": 8}, carried["remedies"][0])


def test_a_line_of_shorthand_goes_by_the_names_of_its_time_or_of_today(seln):
    seln.say("foe Eel any 10")
    roll = seln.say("attack Mei Eel earth dice 5 5")["number"]
    seln.say("end scene")
    seln.say("rename Mei Lan")

    for line in ("change defense Eel +1", "break Mei earth", "break Lan earth"):
        (affected,) = seln.what_if(insert=line, after=roll - 1)["affected"]
        assert affected["would_be"]["outcome"] == "failure"


def test_two_storytellers_cannot_both_apply_one_remedy(seln):
    sam = seln.admit("Sam", "storyteller")
    roll = seln.do("challenge", **EARTH, difficulty=10, dice=[5, 5])["number"]
    question = {"insert": {"type": "break", **EARTH}, "after": roll - 1}
    first, second = (who.what_if(**question)["affected"][0]["remedies"][0] for who in (seln, sam))

    seln.call("send_command", first)
    refusal = sam.refused("correct_roll", **second)

    assert (refusal["status"], refusal["code"]) == (409, "already_corrected")
    assert seln.entry(roll)["rolls"][0]["result"] == 8


def test_a_roll_is_not_called_mended_while_a_remedy_is_due(seln):
    roll = seln.do("challenge", **EARTH, difficulty=10, dice=[5, 5])["number"]
    other = seln.do("correct_roll", entry=roll, mistake="wrong_bonus", value=1)["number"]

    (affected,) = seln.what_if(insert={"type": "break", **EARTH}, after=roll - 1)["affected"]

    assert (affected["corrected_by"], affected["mended"]) == ([other], False)


def test_what_was_forgotten_is_recorded_once_and_its_rolls_can_still_be_mended(seln):
    roll = seln.do("challenge", **EARTH, difficulty=10, dice=[5, 5])["number"]
    question = {"insert": "lock Mei earth", "after": roll - 1}
    record = seln.what_if(**question)["record"]

    number = seln.call("send_command", record)["number"]

    again = seln.what_if(**question)
    assert (again["record"], again["recorded_by"], again["changes"]) == (None, number, [])
    assert again["affected"][0]["remedies"][0]["mistake"] == "too_many_dice"
    assert seln.refused("insert", **record)["code"] == "already_recorded"
    assert seln.sheet("Mei")["elements"]["earth"]["locked"] == 1


def test_supposing_the_dependents_voided_lists_all_that_the_void_takes(seln):
    boost = seln.say("boost Mei fire")["number"]
    roll = seln.say("challenge Mei fire vs 30 dice 8 1")["number"]
    seln.say(f'complicate {roll} "The rope snaps" condition Sprained 2')
    seln.do("end_condition", character="Mei", condition="Sprained")

    kept, gone = (seln.what_if(without=[boost], dependents=way) for way in ("keep", "void"))
    void = seln.do("void", entry=boost, dependents="void")

    assert [row["entry"] for row in kept["affected"]] == [roll]
    taken = [boost, *(row["entry"] for row in gone["affected"])]
    assert taken == void["events"][0]["voided"] == [boost, roll, roll + 1, roll + 2]
    assert gone["changes"] == seln.entry(void["number"])["changes"]
