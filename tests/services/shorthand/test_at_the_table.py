"""What a line records and replies: reasons, secrets, corrections and choices."""

import pytest

from kiledger.domain.core.refusals import Refusal
from kiledger.domain.games import SYSTEMS
from kiledger.services.shorthand import grammar_of
from kiledger.testing.contract import names_in
from tests.support.table import Table, event, types

from .conftest import KI


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_command_takes_a_reason_or_has_text_that_runs_to_the_end(system):
    grammar = grammar_of(system)
    for kind in grammar.codec.commands.values():
        known = names_in(kind.example)
        command = grammar.parse(kind.example, known)
        if getattr(command, "reason", None) is None:
            line = f"{grammar.write(command, known)} because the tide turned"
            assert "the tide turned" in repr(grammar.read(line, known)), line


@pytest.mark.parametrize("word", ["because", "from", "for"])
def test_a_reason_is_told_to_the_table(seln, ana, word):
    entry = seln.say(f"advance Mei {word} her long training")

    assert ana.entry(entry["number"])["text"].endswith("Circle 3. Reason: her long training.")


@pytest.mark.parametrize(
    "line", ["advance Shade", "challenge Mei fire vs 9 hidden difficulty", "boost Mei, Shade air"]
)
def test_the_reason_for_what_is_hidden_is_hidden_too(seln, ana, line):
    seln.say(f"create Shade hidden {KI}")

    entry = seln.say(f"{line} because the curse{' is long' * 10}")

    assert "the curse" in entry["text"]
    assert "curse" not in str(ana.entry(entry["number"]))
    assert entry["sealed"] == (line == "advance Shade")


def test_a_players_reason_stands_though_their_roll_has_a_secret(seln, ana):
    call = seln.say("call Mei fire vs 9 hidden difficulty")["number"]

    assert ana.say(f"answer {call} because I must")["text"].endswith("Reason: I must.")


def test_an_entry_with_a_reason_is_voided_kept_and_verified_like_any_other(seln):
    boost = seln.say("boost Tao air")["number"]
    roll = seln.say("challenge Mei fire vs 9 because the rope is wet")["number"]
    advance = seln.say("advance Mei because of the rope")["number"]

    seln.say(f"void {boost}")
    seln.say(f"void {advance}")

    assert (seln.entry(roll)["voided_by"], seln.sheet("Mei")["circle"]) == (None, 2)
    verified = seln.call("verify_campaign", rules=True)
    assert verified["ok"]
    assert not verified["rules"]["broken"]


def test_the_reason_for_a_late_line_is_the_reason_for_putting_it_in(seln):
    assert "(I forgot)" in seln.say("insert 4 advance Mei because I forgot")["text"]


def test_parsing_gives_the_reason_back(seln):
    parsed = seln.call("parse_shorthand", {"text": "advance mei for valour"})

    assert (parsed["line"], parsed["reason"]) == ('advance Mei because "valour"', "valour")


def test_a_reason_is_checked_as_any_text_is(seln, refusal):
    assert "cannot be shown" in refusal(seln, "advance Mei because \x1b[2J")


@pytest.mark.parametrize("mark", ["private", "secret", "hidden", "gm only:"])
def test_a_secret_note_is_sealed_and_the_reply_says_so(seln, ana, refusal, mark):
    entry = seln.say(f"note {mark} Wen lies")

    assert "sealed" in entry["notice"]
    assert types(ana.entry(entry["number"])) == ["sealed"]
    assert "Only the Storyteller" in refusal(ana, f"note {mark} I stole it")


def test_a_roll_against_an_entry_names_it_and_the_reply_points_to_vs(seln, refusal):
    first = seln.say("challenge Tao air dice 1 1 1")["number"]

    entry = seln.say(f"challenge Mei air against {first} dice 5 5")

    assert f"against 13, from the Result of entry {first}." in entry["text"]
    assert f"write vs {first}" in entry["notice"]
    assert "notice" not in seln.entry(entry["number"])
    assert "write vs 15" in refusal(seln, "challenge Mei air against 15")
    assert "write vs 2" in refusal(seln, "challenge Mei air against 2")


def test_a_forgotten_bonus_is_added_to_the_one_that_the_roll_had(seln, refusal):
    roll = seln.say("challenge Mei fire vs 14 dice 5 5")["number"]

    corrected = event(seln.say(f"correct {roll} forgot +2"), "roll_corrected")

    assert (corrected["bonus"], corrected["result"], corrected["outcome"]) == (4, 14, "success")
    assert "missed bonus +2. To replace it" in refusal(seln, f"correct {roll} wrong bonus +2")
    assert event(seln.say(f"correct {roll} wrong bonus 1"), "roll_corrected")["result"] == 11


def test_a_forgotten_bonus_is_added_to_a_foes_attack(seln):
    seln.say("foe Ogre any 9")
    attack = seln.say("foe attack Ogre Mei earth 1d6+1 dice 4")["number"]

    seln.say(f"correct {attack} missed bonus 3")

    assert seln.entry(attack)["rolls"][0]["result"] == 8


def test_a_choice_in_json_is_taken_in_any_case_and_by_the_books_spelling(seln):
    ki = {"Air": 8, "WATER": 8, "earth": 8, "fire": 8}
    created = seln.do("create_character", name="Fire", ki=ki, attributes={"Insight": 2})
    roll = seln.do("challenge", character="Mei", element="Fire", bonuses=[BLADE])

    assert (created["command"]["name"], created["command"]["attributes"]) == ("Fire", {"air": 2})
    assert roll["command"]["bonuses"][0]["category"] == "equipment"
    assert seln.refused("create_character", name="Two", ki=ki | {"air": 6})["code"] == "malformed"


def test_a_refusal_names_a_command_and_a_field_in_words(seln, ana, refusal):
    assert refusal(ana, "bonus ki Mei fire") == "A player cannot grant bonus ki."
    assert refusal(seln, "bonus ki fire") == "Say who: grant bonus ki needs a character."
    wrong = seln.refused("challenge", character="Mei", element="fire", bonuses=[{"value": "2"}])
    assert "value in item 1 of bonuses must be a whole number, not text." in wrong["detail"]


BLADE = {"category": "Weapon", "value": 1}


@pytest.mark.parametrize("method", ["Feelings", "4", 4, "Fantasy & Feelings"])
def test_a_house_rule_is_taken_by_the_books_spelling(gateway, method):
    created, adjusted = (
        Table.create(gateway, "blows", method=method),
        Table.create(gateway, "blows"),
    )

    adjusted.do("adjust", path="method", value=method)

    assert created.state()["rules"]["method"] == adjusted.state()["rules"]["method"] == "feelings"


@pytest.mark.parametrize(("tier", "meant"), [("Difficult", "difficult"), ("Tier 4", 4), ("d10", 4)])
def test_a_tier_in_json_is_taken_by_the_books_spelling(tier, meant):
    codec = grammar_of("echelon").codec

    assert codec.command({"type": "set_difficulty", "challenge": 5, "tier": tier}).tier == meant
    with pytest.raises(Refusal, match="cannot be d7"):
        codec.command({"type": "set_difficulty", "challenge": 5, "tier": "d7"})
