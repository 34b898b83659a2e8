"""With `at`, the entries are answered as they were answered then."""

import random

import pytest

import kiledger
from kiledger.adapters.api.problems import problem_of
from kiledger.domain.core.refusals import Refusal
from kiledger.domain.games import SYSTEMS
from kiledger.services.engine import snapshots
from kiledger.services.engine.ledger import Ledger
from kiledger.testing.moment import NAMES
from tests.support.moves import Troupe

HIDDEN = {"character": "Mei", "element": "fire", "difficulty": 30, "secrecy": "hidden_outcome"}


def answer(place, route, arguments, at=None):
    try:
        return place.call(route, **arguments, at=at)
    except Refusal as refusal:
        return problem_of(refusal)


def questions(rng, troupe):
    codec, last = troupe.table.loaded.codec, troupe.table.last
    filter = rng.choice(
        [
            {"character": rng.choice([*NAMES, "Shade", *troupe.unseen])},
            {"by": rng.choice(["Ana", "Storyteller", "Latecomer"])},
            {"type": rng.choice(list(codec.commands))},
            {"event": rng.choice(list(codec.events))},
            {"after": rng.randrange(last), "before": last + 5},
        ]
    )
    return [
        ("list_entries", {"order": "desc", "limit": 8}),
        ("list_entries", {"outcome": rng.choice(list(codec.game.outcomes))}),
        ("list_entries", filter | {"limit": 2, "include": "changes"}),
        ("get_entry", {"path": {"entry": rng.randint(max(1, last - 8), last + 1)}}),
    ]


@pytest.mark.parametrize("system", SYSTEMS)
def test_what_was_answered_after_each_entry_is_answered_again_at_it(gateway, system, monkeypatch):
    monkeypatch.setattr(snapshots, "EVERY", 16)
    troupe, rng, asked = Troupe(gateway, system, seed=1), random.Random(system), []
    for _ in range(50):
        number = troupe.step()["number"]
        for place in (troupe.table, troupe.ana):
            asked += [(place, q, number, answer(place, *q)) for q in questions(rng, troupe)]
    troupe.table.admit("Latecomer")
    gateway.ledger = Ledger(gateway.ledger.store)

    for place, question, number, live in asked:
        assert answer(place, *question, at=number) == live, (question, number)
    then = [e for *_, live in asked[::4] for e in live["entries"][:1]]
    now = {entry["number"]: entry for entry in troupe.table.entries()}
    assert any(e["followed_by"] != now[e["number"]]["followed_by"] for e in then)


def test_an_outcome_is_hidden_at_any_point_before_its_reveal(seln, ana):
    roll = seln.do("challenge", **HIDDEN, dice=[5, 5])
    seln.do("bookmark", title="Unsure")
    seln.do("end_scene")
    seln.do("reveal", entry=roll["number"])

    assert [entry["number"] for entry in ana.entries(outcome="disaster")] == [roll["number"]]
    for at in (roll["number"], roll["time"], "bookmark:Unsure", "scene:1.1"):
        then = ana.call("get_entry", path={"entry": roll["number"]}, at=at)
        assert (then["rolls"][0]["outcome"], then["followed_by"]) == (None, [])
        assert ana.entries(outcome="disaster", at=at) == []


def test_a_filter_takes_the_names_of_the_time(seln):
    seln.do("rename_character", character="Mei", name="Lin")

    assert [entry["number"] for entry in seln.entries(character="Mei", at=4)] == [2]
    with pytest.raises(Refusal, match="no character called Lin"):
        seln.entries(character="Lin", at=4)


def test_neither_a_later_entry_nor_a_later_point_is_there(seln):
    with pytest.raises(Refusal, match="There is no entry 4"):
        seln.call("get_entry", path={"entry": 4}, at=3)
    with pytest.raises(Refusal, match="There is no entry 5"):
        seln.entries(at=5)


def test_the_library_reads_entries_at_a_point(seln, settings):
    with kiledger.open(settings.store) as ledger:
        campaign = ledger.campaign()
        boost = campaign.send("boost Mei fire").number
        campaign.send("undo")

        assert campaign.entry(boost).voided_by == boost + 1
        assert campaign.entry(boost, at=boost).voided_by is None
        assert [(e.number, e.voided_by) for e in campaign.entries(at=boost)][-1] == (boost, None)
