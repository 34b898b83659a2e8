import json

import pytest
from jsonschema import Draft202012Validator

from kiledger.domain.core.refusals import Missing
from kiledger.domain.games import SYSTEMS
from kiledger.services.engine.codec import codec_of
from tests.support.table import Table


@pytest.fixture
def stranger(gateway):
    return Table(gateway, "", None)


def commands(stranger, system):
    described = stranger.call("get_system", path={"system": system})
    return {command["type"]: command for command in described["commands"]}


def test_anyone_may_list_the_games(stranger):
    listed = stranger.call("list_systems")["systems"]

    assert [game["system"] for game in listed] == list(SYSTEMS)
    assert listed[0] == {"system": "seln", "title": "Seln Alora"}


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_command_that_can_be_sent_is_described_in_full(stranger, system):
    described = commands(stranger, system)

    assert described.keys() == codec_of(system).commands.keys()
    for command in described.values():
        assert command["summary"].endswith(".")
        assert set(command["positional"]) <= set(command["schema"]["properties"])
        assert "$ref" not in json.dumps(command["schema"])


def test_a_schema_accepts_and_refuses_what_the_command_does(stranger):
    schema = Draft202012Validator(commands(stranger, "seln")["challenge"]["schema"])
    sound = {"type": "challenge", "character": "Mei", "element": "fire", "against": {"entry": 3}}

    assert schema.is_valid(sound)
    assert not schema.is_valid(sound | {"element": "wood"})
    assert not schema.is_valid(sound | {"against": {"entyr": 3}})


def test_a_schema_keeps_the_hints_that_a_form_needs(stranger):
    fields = json.dumps(commands(stranger, "seln")["challenge"]["schema"]["properties"])

    for hint in ('"x-names": "character"', '"x-word": "vs"', '"x-reserved": true'):
        assert hint in fields


def test_a_fact_of_the_ledger_is_marked_as_past_voiding(stranger):
    described = commands(stranger, "seln")

    assert (described["flag"]["voidable"], described["boost"]["voidable"]) == (False, True)


def test_house_rules_have_a_schema(stranger):
    rules = stranger.call("get_system", path={"system": "seln"})["rules"]

    assert rules["properties"]["compensation_ki_sessions"]["enum"] == [1, 2]


def test_an_unknown_game_is_missing_and_the_nearest_is_offered(stranger):
    with pytest.raises(Missing, match="Did you mean seln"):
        stranger.call("get_system", path={"system": "slen"})


def test_choices_come_in_the_rulebooks_order(stranger):
    seln, elements = commands(stranger, "seln"), ["air", "water", "earth", "fire"]
    ki = seln["create_character"]["schema"]["properties"]["ki"]

    assert seln["boost"]["schema"]["properties"]["element"]["enum"] == elements
    assert ki["propertyNames"]["enum"] == elements
