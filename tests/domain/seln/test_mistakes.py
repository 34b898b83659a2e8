import pytest

from tests.support.table import event, types

FIRE = {"character": "Mei", "element": "fire"}


@pytest.mark.parametrize(
    ("correction", "result", "outcome"),
    [
        ({"mistake": "too_many_dice"}, 5, "failure"),
        ({"mistake": "too_many_dice", "count": 2}, 0, "disaster"),
        ({"mistake": "incorrect_boost"}, 8, "failure"),
        ({"mistake": "missed_break", "count": 3}, 4, "disaster"),
        ({"mistake": "incorrect_break"}, 12, "success"),
        ({"mistake": "missed_boost", "count": 3}, 16, "flourish"),
        ({"mistake": "overpaid_penalty", "dice": [6]}, 16, "flourish"),
        ({"mistake": "wrong_difficulty", "value": 21}, 10, "disaster"),
        ({"mistake": "wrong_bonus", "value": -1}, 7, "failure"),
        ({"mistake": "wrong_dice", "dice": [6, 6]}, 14, "success"),
    ],
)
def test_the_books_table_of_ki_mistakes(seln, roll, correction, result, outcome):
    first = roll(difficulty=10, dice=[3, 5])

    entry = seln.do("correct_roll", entry=first["number"], **correction)

    corrected = event(entry, "roll_corrected")
    assert (corrected["result"], corrected["outcome"]) == (result, outcome)
    now = seln.entry(first["number"])
    assert (now["events"], now["mended_by"]) == (first["events"], [entry["number"]])


def test_a_dropped_die_of_unknown_face_leaves_one_for_each_other(seln, roll):
    number = roll(difficulty=10, total=4)["number"]

    entry = seln.do("correct_roll", entry=number, mistake="too_many_dice")

    assert event(entry, "roll_corrected")["result"] == 1 + 2


def test_an_empty_pool_stays_zero_unless_dice_are_added(seln, roll):
    seln.do("lock_ki", **FIRE, count=2)
    number = roll(difficulty=5)["number"]

    shifted = seln.do("correct_roll", entry=number, mistake="missed_boost")
    added = seln.do("correct_roll", entry=number, mistake="overpaid_penalty", value=6, dice=[3])

    assert event(shifted, "roll_corrected")["result"] == 0
    assert event(added, "roll_corrected")["result"] == 3 + 2 + 2


def test_too_few_dice_thrown_are_made_up_by_the_server_in_the_same_entry(roll):
    entry = roll(difficulty=10, thrown=[6], dice=[4])

    assert event(entry, "roll_corrected")["pool"] == [6, 6]
    assert [throw["dice_from"] for throw in entry["throws"]] == ["table", "server"]


def test_wrongly_thrown_dice_earn_charge_only_by_the_mended_outcome(roll):
    assert "flourish_charge_gained" not in types(roll(difficulty=8, thrown=[8, 8], dice=[5, 5]))


def test_a_lost_flourish_takes_back_only_a_charge_that_it_really_gave(seln, ki):
    number = seln.do("challenge", **FIRE, difficulty=8, dice=[5, 5])["number"]

    seln.do("correct_roll", entry=number, mistake="incorrect_boost")

    assert ki("Mei", "fire")["charge"] == 1


def test_once_the_scene_is_over_a_correction_leaves_charge_alone(seln, roll, ki):
    number = roll(difficulty=8, dice=[5, 5])["number"]
    seln.do("end_scene")

    entry = seln.do("correct_roll", entry=number, mistake="incorrect_boost")

    assert types(entry) == ["roll_corrected", "too_late"]
    assert ki("Mei", "fire")["charge"] == 1


def test_a_session_is_not_earlier_until_the_next_has_started(seln, roll):
    number = roll(difficulty=8, dice=[1, 1])["number"]
    seln.do("end_session")

    assert "roll_corrected" in types(seln.do("correct_roll", entry=number, mistake="missed_boost"))


def test_a_player_mends_only_the_typed_dice_of_their_own_latest_roll(seln, ana):
    old, latest = (ana.do("challenge", **FIRE, dice=[1, 2])["number"] for _ in range(2))
    taos = seln.do("challenge", character="Tao", element="fire", ki=2, dice=[1, 2])["number"]
    mend = {"mistake": "wrong_dice", "dice": [6, 2]}

    for fields in ({"entry": old}, {"entry": taos}, {"entry": latest, "mistake": "missed_boost"}):
        assert ana.refused("correct_roll", **mend | fields)["status"] == 403
    assert event(ana.do("correct_roll", entry=latest, **mend), "roll_corrected")["result"] == 10
    by_server = ana.do("challenge", **FIRE)["number"]
    assert ana.refused("correct_roll", entry=by_server, **mend)["status"] == 403


def test_the_storytellers_small_mistake_gives_each_player_character_one(seln, roll):
    ki = {"air": 8, "water": 8, "earth": 8, "fire": 8}
    seln.do("create_character", name="Ferryman", ki=ki, npc=True)

    seln.do("settle_mistake", entry=roll()["number"], fault="storyteller", size="small")

    assert [sheet["compensation_ki"] for sheet in seln.state()["characters"]] == [1, 1, 0]


def test_dissonance_stays_until_it_is_spent(seln, roll):
    seln.do("settle_mistake", entry=roll()["number"], fault="player", size="small", dice=[5])
    seln.do("end_session")

    seln.do("spend_dissonance", amount=3)

    assert seln.state()["dissonance"] == 2
    assert seln.refused("spend_dissonance", amount=3)["code"] == "no_dissonance"


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        ("wrong_dice", "the right faces as dice"),
        ("wrong_difficulty", "the right Difficulty as value"),
        ("wrong_bonus", "the right bonus as value"),
    ],
)
def test_a_correction_says_which_field_it_lacks(seln, roll, mistake, advice):
    number = roll(difficulty=10, dice=[4, 4])["number"]

    assert advice in seln.refused("correct_roll", entry=number, mistake=mistake, count=6)["detail"]


@pytest.mark.parametrize(
    ("first", "second", "outcome", "charge", "taken"),
    [
        (("missed_break", 1), ("missed_boost", 1), "flourish", 1, 1),
        (("missed_break", 3), ("missed_boost", 1), "success", 0, 1),
        (("missed_break", 3), ("missed_break", 1), "failure", 0, 0),
        (("missed_break", 3), ("missed_boost", 4), "flourish", 1, 1),
    ],
)
def test_charge_and_hits_follow_a_kept_correction(seln, ki, first, second, outcome, charge, taken):
    seln.do("spend_charge", **FIRE)
    seln.do("create_foe", name="Eel", defenses={"fire": 8}, hits=3)
    number = seln.do("attack", **FIRE, foe="Eel", dice=[5, 5])["number"]
    for mistake, count in (first, second):
        seln.do("correct_roll", entry=number, mistake=mistake, count=count)

    seln.do("void", entry=number + 1, dependents="keep")

    assert seln.entry(number)["rolls"][0]["outcome"] == outcome
    assert (ki("Mei", "fire")["charge"], seln.state()["foes"][0]["taken"]) == (charge, taken)


def test_a_flourish_kept_in_a_correction_keeps_its_charge_without_its_grade(seln, roll, ki):
    number = roll(dice=[5, 5])["number"]
    grade = seln.do("grade", entry=number, difficulty=8)["number"]
    seln.do("correct_roll", entry=number, mistake="missed_boost")

    seln.do("void", entry=grade, dependents="keep")

    assert ki("Mei", "fire")["charge"] == 1


def test_a_groups_charge_follows_a_kept_correction(seln, ki):
    seln.do("spend_charge", **FIRE)
    parts = [{"character": "Mei", "dice": [4, 4]}]
    number = seln.do("group_challenge", element="fire", difficulty=8, participants=parts)["number"]
    for _ in range(2):
        seln.do("correct_roll", entry=number, mistake="missed_boost")

    seln.do("void", entry=number + 1, dependents="keep")

    assert ki("Mei", "fire")["charge"] == 1


def test_the_table_is_not_told_why_a_hidden_characters_mistake_is_settled(seln, roll):
    ki = {"air": 8, "water": 8, "earth": 8, "fire": 8}
    seln.do("create_character", name="Shade", ki=ki, hidden=True)
    terms = {"fault": "player", "size": "major", "character": "Shade", "reason": "Shade's trap"}

    number = seln.do("settle_mistake", entry=roll()["number"], **terms)["number"]

    assert "Shade" not in str(seln.shared.entry(number))


def test_a_flourish_revealed_by_way_of_a_correction_keeps_its_charge_without_it(seln, ki):
    seln.do("spend_charge", **FIRE)
    terms = {"element": "fire", "difficulty": 8, "secrecy": "hidden_outcome"}
    group = seln.do("group_challenge", participants=[{"character": "Mei", "total": 12}], **terms)
    correction = seln.do("correct_roll", entry=group["number"], mistake="missed_boost")["number"]
    seln.do("reveal", entry=correction)

    seln.do("void", entry=correction)

    assert ki("Mei", "fire")["charge"] == 1


def test_a_player_cannot_mend_dice_over_a_storytellers_correction(seln, ana):
    number = ana.do("challenge", **FIRE, dice=[1, 2])["number"]
    mend = {"entry": number, "mistake": "wrong_dice", "dice": [6, 6]}
    ana.do("correct_roll", **mend | {"dice": [2, 2]})
    ruling = seln.do("correct_roll", **mend | {"dice": [1, 1]})["number"]

    refusal = ana.refused("correct_roll", **mend)

    assert (refusal["status"], f"in entry {ruling}" in refusal["detail"]) == (403, True)
    seln.do("void", entry=ruling)
    assert event(ana.do("correct_roll", **mend), "roll_corrected")["result"] == 14


def test_a_player_cannot_retype_the_servers_dice_once_an_amendment_has_kept_them(seln, ana):
    number = ana.do("challenge", **FIRE)["number"]
    amended = seln.say(f"amend {number} challenge Mei fire vs 9")["number"]

    refusal = ana.refused("correct_roll", entry=amended, mistake="wrong_dice", dice=[6, 6])

    assert refusal["status"] == 403


@pytest.mark.parametrize("size", ["large", "major"])
def test_something_never_recorded_is_settled_with_no_entry(seln, size):
    entry = seln.say(f"settle storyteller {size} because I forgot the poison")

    told = "Something that was never recorded is settled as the Storyteller's large mistake"
    assert entry["text"].startswith(told)
    assert [sheet["compensation_ki"] for sheet in seln.state()["characters"]] == [2, 3]


def test_a_settlement_says_what_it_lacks(seln, roll):
    assert "whose mistake" in seln.refused("settle_mistake", entry=roll()["number"])["detail"]
    assert seln.refused("settle_mistake", fault="player", size="large")["code"] == "which_character"


def test_a_correction_names_a_complication_that_it_leaves_and_offers_to_void_it(seln, ana):
    number = seln.say("challenge Mei fire vs 12 dice 1 1")["number"]
    brought = seln.say(f'complicate {number} "It snaps" condition Sprained 2')["number"]

    entry = seln.say(f"correct {number} wrong dice dice 6 6")

    told = f"Mei's Complication in entry {brought} still stands, with the Condition Sprained"
    assert told in entry["text"]
    assert told in ana.entry(entry["number"])["text"]
    assert ana.entry(entry["number"])["remedies"] == []
    (remedy,) = entry["remedies"]
    seln.call("send_command", remedy)
    assert seln.sheet("Mei")["conditions"] == {}
    assert seln.entry(entry["number"])["remedies"] == []


def test_a_groups_complication_is_named_and_a_secret_one_is_not_told_of(seln, ana):
    line = "group fire vs 30 hidden outcome with Mei dice 1 1, Tao dice 1 1 1"
    number = seln.say(line)["number"]
    seln.do("complicate", entry=number, character="Tao", complication="He is seen")

    entry = seln.do("correct_roll", entry=number, mistake="wrong_difficulty", value=3)

    assert [remedy["entry"] for remedy in entry["remedies"]] == [number + 1]
    assert "Complication" not in ana.entry(entry["number"])["text"]


def test_a_correction_names_a_roll_that_was_made_against_its_result(seln):
    first = seln.say("challenge Mei fire dice 4 4")["number"]
    second = seln.do(
        "challenge", character="Tao", element="fire", against={"entry": first}, dice=[3, 3, 3]
    )["number"]

    entry = seln.say(f"correct {first} missed break")

    assert entry["text"].endswith("was made against it, and its Difficulty would now be 8.")
    seln.call("send_command", entry["remedies"][0])
    assert seln.entry(second)["rolls"][0]["outcome"] == "success"
    assert seln.refused("correct_roll", **entry["remedies"][0])["code"] == "already_corrected"
