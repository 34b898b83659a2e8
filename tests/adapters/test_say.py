import pytest

from kiledger.domain.core.refusals import Refusal
from tests.support.table import event


def say(table, text, **terms):
    return table.call("say", {"text": text}, **terms)


def refusal_of(table, text, **terms):
    before = table.last
    with pytest.raises(Refusal) as refusal:
        say(table, text, **terms)
    assert table.last == before
    return refusal.value


def test_a_line_makes_the_entry_that_its_command_would(seln):
    entry = say(seln, "challenge Mei fire vs 10 dice 6 5")
    assert event(entry, "challenge_rolled")["result"] == 13


def test_a_player_need_not_name_their_one_character(seln, ana):
    assert event(say(ana, "roll Cd4 dice 1 2"), "dice_rolled")["character"] == "mei"
    seln.do("hand_over", character="Tao", player="Ana")
    assert "needs character" in refusal_of(ana, "advance").detail


def test_a_repeated_key_gets_the_first_answer(seln):
    first = say(seln, "challenge Mei fire vs 10", key="k")
    say(seln, "rename Mei Lin")
    assert say(seln, "challenge Mei fire vs 10", key="k")["hash"] == first["hash"]
    assert refusal_of(seln, "boost Tao air", key="k").code == "key_reused"


def test_a_line_sent_on_stale_knowledge_is_refused(seln):
    assert refusal_of(seln, "boost Mei fire", expect=1).code == "stale"


@pytest.mark.parametrize("text", ["aid Shade air", "aid Shad air", "aid Shabe air"])
def test_a_hidden_name_is_neither_matched_nor_suggested(seln, ana, text):
    before = refusal_of(ana, text).detail, refusal_of(seln.shared, text).detail
    say(seln, "create Shade hidden air 8 water 8 earth 8 fire 8")
    assert (refusal_of(ana, text).detail, refusal_of(seln.shared, text).detail) == before


def test_parsing_records_nothing(seln):
    before = seln.last
    parsed = seln.call("parse_shorthand", {"text": "CHALLENGE me fire 10"})
    assert parsed["line"] == "challenge Mei fire vs 10"
    assert seln.last == before
    assert seln.call("send_command", parsed["command"])["type"] == "challenge"


@pytest.mark.parametrize("route", ["preview_roll", "send_command"])
def test_a_line_sent_in_place_of_a_command_is_pointed_to_say_and_parse(seln, route):
    with pytest.raises(Refusal, match="shorthand to say, or to parse"):
        seln.call(route, {"text": "challenge Mei fire vs 10"})


def test_a_batch_line_can_name_someone_made_earlier_in_it(seln):
    lines = ["create Lin air 8 water 8 earth 8 fire 8", "boost Lin air", {"type": "end_scene"}]
    assert len(seln.call("send_batch", lines)["entries"]) == 3
