import sqlite3
from contextlib import closing
from itertools import combinations

import pytest

from kiledger.adapters.store import audit_index
from kiledger.domain.core.refusals import Refusal
from tests.support.moves import Troupe

FIRE = {"character": "Mei", "element": "fire"}

FILTERS = {
    "character": ("mei", lambda e: "mei" in e["names"]),
    "by": ("Ana", lambda e: e["by"] == "Ana"),
    "type": ("challenge", lambda e: e["played"] == "challenge"),
    "event": ("challenge_rolled", lambda e: "challenge_rolled" in [x["type"] for x in e["events"]]),
    "outcome": ("success", lambda e: "success" in [roll["outcome"] for roll in e["rolls"]]),
    "session": (1, lambda e: e["session"] == 1),
    "scene": (2, lambda e: e["scene"] == 2),
}


def test_the_index_finds_what_reading_every_entry_finds(gateway, monkeypatch):
    monkeypatch.setattr(audit_index, "BLOCK", 48)
    monkeypatch.setattr(audit_index, "RUN", 16)
    troupe = Troupe(gateway, "seln", 3)
    troupe.play(200)

    commands = [entry["command"] for entry in troupe.table.entries()]
    played = [command.get("command", command)["type"] for command in commands]

    for place in (troupe.table, troupe.ana):
        everything = place.entries()
        # An amendment counts as what it played, in a view that sees its roll.
        types = {e["number"]: played[e["number"] - 1] for e in everything if e["rolls"]}
        known = [(e, e | {"played": types.get(e["number"], e["type"])}) for e in everything]
        for names in (*combinations(FILTERS, 1), *combinations(FILTERS, 2)):
            expected = [e for e, more in known if all(FILTERS[name][1](more) for name in names)]
            assert place.entries(**{name: FILTERS[name][0] for name in names}) == expected
            assert expected or len(names) > 1


@pytest.mark.parametrize(("order", "cursor"), [("asc", "after"), ("desc", "before")])
def test_pages_follow_on_until_next_is_null(seln, order, cursor):
    seln.call("send_batch", [{"type": "boost", **FIRE}, {"type": "end_scene"}] * 60)
    found, page = [], {"next": None}

    while not found or page["next"]:
        page = seln.call(
            "list_entries", character="Mei", limit=11, order=order, **{cursor: page["next"]}
        )
        assert len(page["entries"]) == 11
        found += [entry["number"] for entry in page["entries"]]

    assert found == sorted([2, *range(5, 125)], reverse=order == "desc")


def test_a_filter_goes_by_the_corrected_outcome_while_the_correction_stands(seln):
    roll = seln.do("challenge", **FIRE, difficulty=10, dice=[4, 4])["number"]

    def found():
        return [[e["number"] for e in seln.entries(outcome=o)] for o in ("success", "failure")]

    seln.do("correct_roll", entry=roll, mistake="missed_break")
    assert found() == [[], [roll]]
    seln.do("undo")
    assert found() == [[roll], []]


def test_an_entry_shows_each_value_before_and_after_alone_or_in_a_list(seln):
    entry = seln.entry(seln.do("spend_charge", **FIRE)["number"])

    assert entry["changes"] == [
        {"character": "mei", "path": "elements.fire.charge", "before": 1, "after": 0}
    ]
    assert seln.entries(include="changes", order="desc")[0] == entry


def test_a_voided_characters_entries_can_still_be_found(seln):
    seln.do("void", entry=3)

    assert [entry["number"] for entry in seln.entries(character="Tao")] == [3, 5]


@pytest.mark.parametrize(
    ("filter", "cause"),
    [
        ({"event": "ki_lock"}, "Did you mean ki_locked"),
        ({"outcome": "florish"}, "Did you mean flourish"),
        ({"caracter": "Mei"}, "Did you mean character"),
        ({"scene": "The ferry"}, "no scene called The ferry"),
        ({"limit": 1001}, "limit must be at most 1,000"),
    ],
)
def test_a_mistyped_filter_is_refused_rather_than_matching_nothing(seln, filter, cause):
    with pytest.raises(Refusal, match=cause):
        seln.entries(**filter)


def test_a_flag_stays_open_until_the_storyteller_closes_it(seln, ana):
    roll = ana.do("challenge", **FIRE)["number"]
    flag = ana.do("flag", entry=roll, reason="Wasn't my Fire still Broken?")["number"]
    seln.do("undo")
    assert [(f["flag"], f["flagged"], f["by"]) for f in seln.state()["flags"]] == [
        (flag, roll, "Ana")
    ]

    seln.do("close_flag", entry=roll)

    assert seln.state()["flags"] == []


def test_a_private_note_is_sealed_until_it_is_revealed(seln, ana):
    number = seln.do("note", text="The ferryman is the spy", private=True)["number"]
    assert (ana.entry(number)["type"], ana.entry(number)["sealed"]) == ("sealed", True)

    reveal = seln.do("reveal", entry=number)["number"]

    assert ana.entry(reveal)["text"].endswith("The ferryman is the spy")
    assert ana.entry(number)["events"] == [{"type": "sealed", "version": 1}]


@pytest.mark.parametrize("lost", ["about:20", "#about:1"])
def test_a_lost_index_row_of_a_late_entry_is_noticed_and_made_again(
    seln, settings, monkeypatch, lost
):
    monkeypatch.setattr(audit_index, "RUN", 16)
    notes = [{"type": "note", "text": "Hello"}] * 40
    seln.call("send_batch", [*notes, {"type": "void", "entry": 20}, *notes])

    with closing(sqlite3.connect(settings.store)) as database, database:
        assert database.execute("DELETE FROM postings WHERE term = ?", [lost]).rowcount == 1

    assert seln.entry(20)["voided_by"] == 45
    assert seln.gateway.ledger.store.postings(seln.id, ["about:20"]) == {"about:20": 1 << 45}


def test_a_command_is_also_found_by_the_word_that_one_types_for_it(seln):
    call = seln.do("call_challenge", **FIRE, difficulty=10)

    assert [entry["number"] for entry in seln.entries(type="Call")] == [call["number"]]
