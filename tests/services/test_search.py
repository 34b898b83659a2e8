"""Finding entries by their words, by any name, by date and by whether they rolled."""

import re
from functools import partial

import pytest

from kiledger.domain.core.refusals import Refusal
from kiledger.domain.games import SYSTEMS
from tests.support.moves import Troupe
from tests.support.postgres import run_sql
from tests.support.table import Table

CLIMB = 'challenge Tao earth vs 9 to "climb the cliff"'


def found(table, q=None, **filters):
    return [entry["number"] for entry in table.entries(q=q, **filters)]


@pytest.fixture(params=["recent", "stored"])
def settle(request, seln):
    """Leaves the entries so far in memory, or puts them behind a checkpoint."""
    return lambda: request.param == "stored" and seln.call("send_batch", ["note x"] * 64)


def said(table, *lines):
    return [table.say(line)["number"] for line in lines]


def test_every_word_must_match_but_the_small_ones(seln, settle):
    tao, mei = said(seln, CLIMB, CLIMB.replace("Tao", "Mei"))
    settle()

    [entry] = seln.entries(q="when Tao climbed the cliff?")
    marks = [entry["text"][match["start"] : match["end"]] for match in entry["matches"]]
    assert (entry["number"], marks) == (tao, ["Tao", "climb", "cliff"])
    assert found(seln, "cliffs") == [tao, mei]
    assert found(seln, "cliff", character="Mei") == found(seln, "cliff", after=tao) == [mei]
    assert found(seln, "cliff sea") == found(seln, "*") == found(seln, "'; --\0%") == []
    assert mei in found(seln, "the")
    assert found(seln, " ") == found(seln)
    assert seln.call("export_csv", q="cliff").count(b"climb the cliff") == 2


def test_the_closest_entries_have_the_most_words(seln, settle):
    tao, mei = said(seln, CLIMB, CLIMB.replace("Tao", "Mei"))
    settle()
    closest = partial(found, seln, closest=True)

    assert found(seln, "Tao scaled the cliff") == closest("dragon hoard") == []
    assert closest("Tao scaled the cliff") == closest("Tao cliff") == [tao]
    assert closest("scaled cliff") == [tao, mei]
    assert closest("Tao scaled the cliff", character="Mei") == [mei]
    assert closest("Tao scaled the cliff", after=tao) == []  # a later page of the same answer


def test_a_rare_word_is_closer_than_a_common_one(seln):
    seln.call("send_batch", ["note Mei waits"] * 30)
    [climb] = said(seln, CLIMB)

    assert found(seln, "Mei scaled the cliff", closest=True) == [climb]


def test_a_scene_is_known_by_its_title(seln, ana):
    lines = "damage Mei 1", "start scene The Bridge", "damage Mei 1", "note secret Mei at a bridge"
    _, started, hit, secret = said(seln, *lines)

    assert found(ana, "that time at the bridge when Mei got hit", closest=True) == [started, hit]
    assert found(seln, scene="the bridge") == [hit, secret]
    with pytest.raises(Refusal, match="no scene"):
        found(seln, scene="the docks")


def test_a_small_word_that_is_a_name_must_match(seln):
    hers = said(seln, "rename Mei to An", CLIMB, CLIMB.replace("Tao", "An"))[-1]

    assert found(seln, "An cliff") == [hers]


def test_the_same_search_and_filter_keep_up_across_checkpoints(seln):
    notes = []
    for _ in range(5):
        notes += said(seln, "note cliff")
        seln.call("send_batch", ["bookmark Later"] * 30)

        assert found(seln, "cliff") == [e["number"] for e in seln.entries(type="note")] == notes


def test_only_a_last_word_that_nothing_has_is_taken_as_half_typed(seln, settle):
    climbing, cat, catapult = said(seln, "note climbing", "note cat", "note catapult 1234")
    settle()

    assert found(seln, "cli") == found(seln, "note climbin") == [climbing]
    assert (found(seln, "cat"), found(seln, "cata")) == ([cat], [catapult])
    assert found(seln, "cli note") == found(seln, "123") == []
    assert seln.entries(q="climbin")[0]["matches"] == [{"start": 6, "end": 14}]


def test_what_follows_from_a_roll_is_found_by_its_label(seln, settle):
    lines = 'call Tao earth vs 8 to "climb the cliff"', "answer 5 Tao dice 4 4 4"
    story = said(seln, *lines, "correct 6 missed break", "void 7")
    seln.say("insert 5 note The gulls scatter")
    settle()

    assert found(seln, "cliff") == story


def test_an_echelon_roll_is_found_by_the_goal_that_was_declared(gateway):
    table = Table.create(gateway, "echelon")
    said(table, "create Ira skills Brawn 3", "start session")
    lines = 'declare Ira "Raise the gate" with Brawn', "difficulty 4 difficult", "roll 4"

    assert said(table, *lines) == found(table, "raising gates")


def test_an_amendment_is_found_by_what_it_played_and_what_it_took(seln, ana, settle):
    roll = seln.say(CLIMB)["number"]
    amend = seln.say(f'amend {roll} challenge Mei air vs 9 dice 4 4 to "swim"')["number"]
    hidden = seln.say(f"amend {amend} note private It was a dream")["number"]
    settle()

    for place in (seln, ana):
        assert found(place, "cliff") == [roll, amend]
        assert found(place, "swimming", type="challenge", character="Mei", rolled=True) == [amend]
    assert found(seln, type="note", before=hidden + 1) == found(seln, "dream") == [hidden]
    assert found(ana, type="note", before=hidden + 1) == found(ana, "dream") == []


def test_a_secret_is_found_once_it_is_revealed_and_not_at_an_earlier_point(seln, ana, settle):
    secret, void, _ = said(seln, "note private The ferryman spies", "undo", "redo")
    assert (found(seln, "spy"), found(ana, "spy"), found(ana, "ferr")) == ([secret, void], [], [])

    reveal = seln.do("reveal", entry=secret)["number"]
    settle()

    assert found(ana, "spy") == found(seln.shared, "ferr") == [reveal]
    assert found(ana, "spy", at=reveal - 1) == found(ana, "ferr", at=reveal - 1) == []


def test_members_are_found_by_the_names_that_they_have_now(seln, ana, settle):
    flag = ana.do("flag", entry=2)["number"]
    settle()
    assert found(seln, "Ana flagged") == [flag]

    store = seln.gateway.ledger.store
    run_sql(store, "UPDATE members SET name = 'Bea Lund' WHERE name = 'Ana'")
    seln.gateway.ledger._campaigns.clear()

    assert (found(seln, "Lund flagged"), found(seln, "Ana flagged")) == ([flag], [])
    assert not any(b"\xa3ana" in bits for (bits,) in run_sql(store, "SELECT bits FROM postings"))


def test_the_character_filter_knows_every_life_of_a_foe(seln, ana, settle):
    first = said(seln, "foe Bandit earth 9", "dismiss Bandit")
    second = said(seln, "foe bandit earth 9", "dismiss Bandit")
    chief = said(seln, 'foe "Bandit Chief" earth 9')
    unseen = said(seln, "foe Bandit earth 9 hidden", "foe Wraith earth 9 hidden", "dismiss Wraith")
    settle()

    assert found(ana, character="Bandit") == first + second
    assert found(seln, character="Bandit") == first + second + unseen[:1]
    assert found(seln, character=f"bandit_{first[0]}") == first
    assert found(ana, character="Band") == chief
    assert found(seln, character="Wra") == unseen[1:]
    assert ana.call("list_names")["names"] == ["bandit", "Bandit Chief", "Mei", "Tao"]
    assert seln.call("list_names", at=first[1])["names"] == ["Bandit", "Mei", "Tao"]
    for place, more in ((ana, {}), (seln, {"at": chief[0]})):
        with pytest.raises(Refusal, match=r"no character called Wraith\.$"):
            place.entries(character="Wraith", **more)


def test_a_former_name_finds_the_whole_story(seln, settle):
    lines = "rename Mei to Lin", "boost Lin fire", "rename Lin to Yue", "boost Yue air"
    story = [2, *said(seln, *lines)]
    settle()

    assert [found(seln, character=name) for name in ("Mei", "lin", "Yue")] == [story] * 3


def test_since_and_until_include_their_ends(seln):
    times = [entry["time"] for entry in seln.entries()]

    assert found(seln, since=times[1], until=times[2]) == [2, 3]
    assert found(seln, since="2026-03-01T20:03+01:00", before=4) == [3]
    assert found(seln, since="2026-03-01", until="2026-03-01") == [1, 2, 3, 4]
    assert found(seln, since="2026-03-02") == found(seln, until="2026-02-28") == []


@pytest.mark.parametrize(
    ("since", "cause"),
    [("last week", "not a date"), ("2026-02-30", "not a date"), ("2026-03-01T19:00", "time zone")],
)
def test_a_bad_date_is_refused(seln, since, cause):
    with pytest.raises(Refusal, match=cause):
        seln.entries(since=since)


@pytest.mark.parametrize("system", SYSTEMS)
def test_in_every_game_each_entry_is_found_by_its_text_and_each_roll_as_one(gateway, system):
    troupe = Troupe(gateway, system, 1)
    troupe.play(70)

    for place in (troupe.table, troupe.ana):
        entries = place.entries()
        rolls = [e["number"] for e in entries if e["throws"] or e["rolls"]]
        assert found(place, rolled=True) == rolls != []
        assert len(found(place, rolled=False)) == len(entries) - len(rolls)
        for entry in entries:
            number, words = entry["number"], re.sub(r"\S*…", "", entry["text"])[:500]
            words = words if len(words) < 500 else words.rpartition(" ")[0]
            assert found(place, words, after=number - 1, before=number + 1) == [number], words
