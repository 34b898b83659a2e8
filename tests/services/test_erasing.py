"""Erasing a campaign, as one process sees it, and another that has it in memory."""

import sqlite3
from contextlib import closing

import pytest

from kiledger.adapters.store import sqlite
from kiledger.adapters.store.removal import SCRUB
from kiledger.adapters.wiring import open_gateway
from kiledger.domain.core.refusals import Refusal
from kiledger.services.archiving.sweeping import Sweeper
from kiledger.services.engine.errors import NoCampaign, Unavailable
from kiledger.services.engine.rebuild import rebuild
from tests.support import postgres
from tests.support.postgres import run_sql
from tests.support.remains import remains, rows
from tests.support.table import ADMIN, Table

location, settings = postgres.location, postgres.settings

WORDS = "Quagmire", "Zenobia", "Xanthippe", "marzipan", "chat:4711"


@pytest.fixture
def doomed(gateway, seln):
    """A fork with a key, snapshots and both indexes, whose rows lie among another campaign's."""
    forked = seln.call("fork_campaign", {"name": "Quagmire"}, key="k")
    table = Table(gateway, forked["id"], forked["token"])
    table.admit("Zenobia", external_id="chat:4711")
    table.say("rename Mei to Xanthippe")
    for round in range(12):
        table.call("send_batch", [f"note marzipan {'x' * 40 * round}", "boost Xanthippe air"] * 3)
        seln.call("send_batch", ["note It goes on"] * 2)
    assert table.entries(q="marzipan")
    return table


def erase(place, id=None):
    return place.call("erase_campaign", confirm=id or place.id)


def test_nothing_of_it_remains_and_nothing_of_another_is_touched(seln, doomed):
    store = seln.gateway.ledger.store
    kept = [row for row in rows(store) if seln.id in str(row[:1])]
    log = [logged for logged in store.log(0, 999) if logged.campaign == seln.id]
    end = store.log_end()
    assert remains(store, *WORDS) == [*WORDS]

    assert "backups" in erase(doomed)["remains"][0]

    assert remains(store, *WORDS) == []
    assert sorted(map(str, kept)) == sorted(str(r) for r in rows(store) if seln.id in str(r[:1]))
    assert store.log(0, 999) == log  # at the same positions, though the file was written anew
    assert store.position(seln.id, seln.do("note", text="Still here")["number"]) > end
    assert seln.call("verify_campaign")["ok"]


@pytest.mark.parametrize("confirm", [None, "yes", "Quagmire"])
def test_it_takes_the_id(doomed, confirm):
    with pytest.raises(Refusal, match="Export it first"):
        doomed.call("erase_campaign", confirm=confirm)

    assert doomed.call("verify_campaign")["ok"]


def test_only_whoever_erased_it_or_the_admin_can_ask_again(gateway, seln):
    other = seln.admit("Sam", "storyteller")

    assert erase(seln) == erase(seln) == erase(Table(gateway, seln.id, ADMIN))
    for stranger in (other, Table(gateway, "never-was", ADMIN)):
        with pytest.raises(NoCampaign):
            erase(stranger)


def test_the_admin_erases_a_campaign_that_cannot_be_opened(gateway, seln):
    run_sql(gateway.ledger.store, "UPDATE campaigns SET system = 'lost'")
    run_sql(gateway.ledger.store, "DELETE FROM events WHERE originator_version = 2")

    erase(Table(gateway, seln.id, ADMIN))

    assert gateway.ledger.store.listings() == []


@pytest.mark.parametrize(
    "act",
    [
        lambda table, loaded: table.state(),
        lambda table, loaded: table.do("note", text="marzipan"),
        lambda table, loaded: table.admit("Zenobia 2"),
        lambda table, loaded: [*loaded.journal.stored(0, loaded.number)],
        lambda table, loaded: rebuild(loaded.journal),
        lambda table, loaded: loaded.journal.store.keep_search_rows(table.id, {"marzipan": b""}),
    ],
)
def test_another_process_neither_reads_it_nor_brings_any_of_it_back(settings, doomed, act):
    elsewhere = open_gateway(settings)
    with closing(store := elsewhere.ledger.store):
        there = Table(elsewhere, doomed.id, doomed.token)
        loaded = there.loaded
        erase(doomed)

        with pytest.raises(NoCampaign):
            act(there, loaded)

        assert remains(store, *WORDS) == []


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_it_is_not_acknowledged_while_a_reader_holds_the_words(doomed, location, monkeypatch):
    monkeypatch.setattr(sqlite, "PATIENCE", 0.1)
    store = doomed.gateway.ledger.store
    with closing(sqlite3.connect(location, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT COUNT(*) FROM events").fetchall()

        with pytest.raises(Unavailable, match="is erased, but the disk is not yet clear"):
            erase(doomed)

    assert remains(store, "marzipan")
    Sweeper(store).sweep()
    assert (remains(store, *WORDS), store.setting(SCRUB)) == ([], None)
