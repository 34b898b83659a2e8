import pytest

from tests.support.table import event, types


@pytest.fixture
def call(seln):
    def call(**fields):
        return seln.do("call_challenge", **{"element": "earth", "difficulty": 10, **fields})[
            "number"
        ]

    return call


def test_an_ally_aids_and_the_player_rolls_once(seln, ana, call):
    number = call(character="Mei", penalty=2)
    seln.do("aid", character="Tao", target="Mei", element="earth")

    entry = ana.do("answer_challenge", call=number, character="Mei", dice=[4, 5])

    assert entry["text"].startswith("Mei challenges Earth: 2d8 (4, 5) + 3 Aid = 12 against 12")
    assert seln.state()["calls"] == []
    assert (
        ana.refused("answer_challenge", call=number, character="Mei")["code"] == "already_attempted"
    )


def test_a_call_for_one_character_is_not_for_another(seln, call):
    refusal = seln.refused("answer_challenge", call=call(character="Mei"), character="Tao")

    assert refusal["code"] == "not_called"


def test_only_a_voluntary_challenge_can_be_declined(seln, ana, call):
    voluntary, mandatory = call(character="Mei"), call(character="Mei", mandatory=True)

    ana.do("decline_challenge", call=voluntary, character="Mei")

    assert ana.refused("decline_challenge", call=mandatory, character="Mei")["code"] == "mandatory"
    assert [call["call"] for call in seln.state()["calls"]] == [mandatory]


def test_a_challenge_for_anyone_stays_open_to_the_others_when_one_declines(seln, ana, call):
    number = call()
    ana.do("decline_challenge", call=number, character="Mei")

    assert ana.refused("answer_challenge", call=number, character="Mei")["code"] == "declined"
    assert "challenge_rolled" in types(seln.do("answer_challenge", call=number, character="Tao"))


def test_voluntary_calls_lapse_with_the_scene_and_any_can_be_withdrawn(seln, call):
    voluntary, mandatory = call(), call(mandatory=True)

    seln.do("end_scene")
    assert [call["call"] for call in seln.state()["calls"]] == [mandatory]
    seln.do("withdraw_challenge", call=mandatory)

    for number in (voluntary, mandatory):
        assert (
            seln.refused("answer_challenge", call=number, character="Mei")["code"] == "call_closed"
        )


def test_another_element_needs_the_storytellers_leave(seln, ana, call):
    answer = {"call": call(), "character": "Mei", "element": "water"}
    assert ana.refused("answer_challenge", **answer)["code"] == "wrong_element"

    seln.do("allow_element", call=answer["call"], element="water")

    assert event(ana.do("answer_challenge", **answer), "challenge_rolled")["pool"] == [10, 10]


def test_voiding_an_answer_opens_the_call_again(seln, ana, call):
    answer = {"call": call(), "character": "Mei"}

    seln.do("void", entry=ana.do("answer_challenge", **answer)["number"])

    assert "challenge_rolled" in types(ana.do("answer_challenge", **answer))


def test_on_a_groups_flourish_each_gains_charge_whatever_they_rolled(seln):
    seln.do("spend_charge", characters=["Mei", "Tao"], element="earth")
    parts = [{"character": "Mei", "dice": [1, 1]}, {"character": "Tao", "dice": [8, 8, 7]}]

    entry = seln.do("group_challenge", element="earth", difficulty=8, participants=parts)

    assert event(entry, "group_challenge_resolved")["mean"] == "25/2"
    assert "Together: (2 + 23) / 2 = 12.5 against 8. Flourish!" in entry["text"]
    assert types(entry).count("flourish_charge_gained") == 2


def test_a_called_group_is_graded_when_the_last_has_rolled_with_corrected_parts(seln, ana, call):
    number = call(group=True)
    part = ana.do("answer_challenge", call=number, character="Mei", dice=[2, 2])
    ana.do("correct_roll", entry=part["number"], mistake="wrong_dice", dice=[2, 6])

    last = seln.do("answer_challenge", call=number, character="Tao", dice=[4, 4, 4])

    group = event(last, "group_challenge_resolved")
    assert (group["results"], group["outcome"]) == ({"mei": 8, "tao": 12}, "success")


def test_a_called_group_can_be_closed_without_the_absent(seln, ana, call):
    number = call(group=True)
    assert seln.refused("close_group", call=number)["code"] == "no_parts"
    ana.do("answer_challenge", call=number, character="Mei", dice=[2, 2])

    group = event(seln.do("close_group", call=number), "group_challenge_resolved")

    assert (group["mean"], group["outcome"]) == ("4", "disaster")


def test_correcting_a_part_grades_the_group_again(seln, ana, call):
    number = call(group=True)
    part = ana.do("answer_challenge", call=number, character="Mei", dice=[4, 4])
    last = seln.do("answer_challenge", call=number, character="Tao", dice=[4, 4, 4])

    seln.do("correct_roll", entry=part["number"], mistake="incorrect_boost")

    assert {"character": None, "result": None, "outcome": "failure"} in seln.entry(last["number"])[
        "rolls"
    ]
    assert [entry["number"] for entry in seln.entries(outcome="failure")] == [last["number"]]
    assert seln.entries(outcome="success") == []


def test_the_only_call_that_waits_for_a_character_needs_no_number(seln, ana, call):
    assert ana.refused("answer_challenge", character="Mei")["code"] == "no_call"
    _, first, second = call(character="Tao"), call(character="Mei"), call()
    assert ana.refused("answer_challenge", character="Mei")["detail"] == (
        f"The calls in entries {first} and {second} wait for Mei: say which."
    )
    ana.do("decline_challenge", call=second, character="Mei")

    answered = ana.call("say", {"text": "answer dice 5 6"})
    last = call(character="Mei")
    declined = ana.call("say", {"text": "decline"})

    assert (answered["concerns"], declined["concerns"]) == ([first], [last])


def test_a_call_tells_the_storyteller_its_hidden_difficulty_and_the_table_its_hint(seln, ana, call):
    number = call(character="Mei", secrecy="hidden_difficulty", hint="likely")

    assert [place.entry(number)["text"] for place in (seln, ana)] == [
        "A Challenge in Earth for Mei, at Difficulty 10, which is hidden (likely).",
        "A Challenge in Earth for Mei, at a hidden Difficulty (likely).",
    ]
