"""Exporting a character, and importing them into another campaign."""

import json

import pytest

from kiledger.domain.games import SYSTEMS
from tests.support.moves import Troupe
from tests.support.table import Table


def export(place, character="Mei", **query):
    return place.call("export_character", path={"character": character}, **query)


@pytest.fixture
def other(gateway):
    return Table.create(gateway, name="Other")


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_character_of_every_game_arrives_and_can_be_voided(gateway, system):
    troupe = Troupe(gateway, system, 3)
    troupe.play(60)
    table, other = troupe.table, Table.create(gateway, system, "Other")

    for number, character in enumerate(table.loaded.campaign.cast()):
        document = export(table, character.id)
        assert document["sheet"] == table.sheet(character.id)
        assert (document["entry"], document["hash"]) == (table.last, table.state()["hash"])
        # As another program may have laid it out.
        document = json.loads(json.dumps(document, sort_keys=True))
        other.do("import_character", document=document, name=f"Guest {number}")
        assert other.sheet(f"Guest {number}")["hidden"] == character.hidden

    assert other.call("verify_campaign", rules=True)["ok"]
    other.do("void", entry=2)
    assert "Guest 0" not in [sheet["name"] for sheet in other.state()["characters"]]


def test_what_belongs_to_the_scene_stays_behind(seln, other):
    seln.call("send_batch", ["give Mei Spear +2", "sync Mei earth Spear", "wound Mei air 30"])
    lasting = seln.sheet("Mei")
    seln.call("send_batch", ["boost Mei fire", "aid Tao Mei air", "boon Mei Haste +2 for 2 rounds"])
    seln.say("inflict Mei Dazed chakra locks water 1 until scene end")

    entry = other.do("import_character", document=export(seln))

    assert other.sheet("Mei") == lasting
    assert entry["text"].endswith(f"from campaign {seln.id}, as of its entry {seln.last}.")


def test_the_old_player_is_neither_kept_nor_recorded(seln, ana, other):
    other.admit("Ben")

    other.do("import_character", document=export(ana), player="Ben")
    other.do(
        "insert", after=1, command={"type": "import_character", "document": export(ana, "Tao")}
    )

    assert export(ana)["sheet"]["player"] == "Ana"
    assert (other.sheet("Mei")["player"], other.sheet("Tao")["player"]) == ("Ben", None)
    assert b"Ana" not in other.call("export_campaign")
    assert other.refused("import_character", document=export(ana))["code"] == "name_taken"


def test_a_player_exports_only_what_the_table_knows(gateway):
    table, other = Table.create(gateway, "echelon"), Table.create(gateway, "echelon")
    skills = {"Guile": {"tier": 4}}
    table.do("create_character", name="Spy", npc=True, hidden_tiers=True, skills=skills)

    document = export(table.admit("Ana"), "Spy")

    assert "Guile" not in json.dumps(document)
    assert (
        "a Storyteller must export"
        in other.refused("import_character", document=document)["detail"]
    )


def by_hand(change):
    def edit(document):
        change(document["values"])
        return document | {"checksum": None}

    return edit


@pytest.mark.parametrize(
    ("damage", "code", "cause"),
    [
        (lambda d: d | {"system": "blows"}, "wrong_game", "of the game blows"),
        (lambda d: d | {"version": 2}, "later_format", "later release"),
        (lambda d: d["sheet"], "bad_document", "not the document"),
        (lambda d: "mei.json", "bad_document", "import-character"),
        (lambda d: d | {"hash": "abc"}, "bad_document", "hash"),
        (lambda d: {k: v for k, v in d.items() if k != "values"}, "bad_document", "is missing"),
        (lambda d: d | {"sheet": d["sheet"] | {"circle": 4}}, "bad_document", "has changed"),
        (lambda d: d | {"values": d["values"] | {"circle": 3}}, "bad_document", "has changed"),
        (by_hand(lambda v: v.update(circle=9)), "bad_document", "at most 4"),
        (by_hand(lambda v: v["counters"].update(Aura=1)), "bad_document", "one name twice"),
        (by_hand(lambda v: v.update(luck=1)), "bad_document", "no field luck"),
        (by_hand(lambda v: v.update(hidden=True)), "bad_document", "cannot include hidden"),
        (by_hand(lambda v: v["elements"].pop("air")), "bad_document", "has no Air"),
        (by_hand(lambda v: v["counters"].pop("aura")), "bad_document", "has no Aura"),
        (
            by_hand(lambda v: v["counters"].update({"\x1b[2J": 1})),
            "bad_document",
            "cannot be shown",
        ),
        (by_hand(lambda v: v["elements"]["air"].update(locked=3)), "bad_document", "only 2 Air Ki"),
    ],
)
def test_a_wrong_or_damaged_document_is_refused(seln, other, damage, code, cause):
    problem = other.refused("import_character", document=damage(export(seln)))

    assert problem["code"] == code
    assert cause in problem["detail"]


def test_values_can_be_changed_on_purpose(seln, other):
    other.do("import_character", document=by_hand(lambda v: v.update(aura_limit=9))(export(seln)))

    assert other.sheet("Mei")["aura_limit"] == 9
