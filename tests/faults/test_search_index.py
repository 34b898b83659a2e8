"""Searches make their own index, whoever else is at it and whatever has become of it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from kiledger.adapters.api.dispatcher import Dispatcher
from kiledger.adapters.api.registry import ROUTES
from kiledger.adapters.api.routes import Request
from kiledger.adapters.wiring import open_gateway
from kiledger.services.auditing import search_index
from kiledger.services.engine.errors import Unavailable
from kiledger.services.engine.rebuild import rebuild
from kiledger.services.engine.seats import Caller
from tests.support import postgres
from tests.support.postgres import run_sql
from tests.support.table import Table

location, settings = postgres.location, postgres.settings

ROWS = "campaign LIKE '%/search'"
CLIFFS = list(range(5, 205, 10))


@pytest.fixture
def table(seln, monkeypatch):
    """A campaign that takes three steps to index."""
    monkeypatch.setattr(search_index, "STEP", 64)
    seln.call("send_batch", ["note the cliff", *["note the sea"] * 9] * 20)
    return seln


@pytest.fixture
def store(gateway):
    return gateway.ledger.store


@pytest.fixture
def elsewhere(table, settings):
    """The same campaign, with nothing shared but the store."""
    gateway = open_gateway(settings)
    with closing(gateway.ledger.store):
        yield replace(table, gateway=gateway)


def cliffs(table):
    return [entry["number"] for entry in table.entries(q="cliff")]


def rows(store):
    return run_sql(store, f"SELECT term, bits FROM postings WHERE {ROWS} ORDER BY 1")


def step(table):
    return table.call("list_entries", q="cliff", wait=False).get("indexing")


def test_commands_write_none_of_it_and_any_process_goes_on_from_the_last_step(
    table, elsewhere, store
):
    assert rows(store) == []

    steps = [step(place) for place in (table, elsewhere, table)]

    assert steps == [{"done": 64, "total": 204}, {"done": 128, "total": 204}, None]
    made = rows(store)
    elsewhere.call("send_batch", ["note the cliff", *["note x"] * 64])
    assert rows(store) == made
    assert cliffs(table) == cliffs(elsewhere) == [*CLIFFS, 205]


def test_a_slower_process_may_write_its_step_late(table, store):
    step(table)
    late = rows(store)
    assert cliffs(table) == CLIFFS

    store.keep_search_rows(table.id, dict(late))

    assert cliffs(table) == CLIFFS


def test_searches_at_once_during_a_rebuild_agree(table, elsewhere, store):
    with ThreadPoolExecutor() as threads:
        searches = threads.map(cliffs, [table, elsewhere, table.shared, elsewhere.shared])
        rebuild(table.loaded.journal)
        assert list(searches) == [CLIFFS] * 4

    rebuild(table.loaded.journal)
    assert rows(store) == []
    assert cliffs(elsewhere) == CLIFFS


def test_a_damaged_or_misplaced_row_is_made_again(table, store):
    cliffs(table)
    sound = rows(store)
    name, data = next(row for row in sound if b"cliff" in row[1])

    for damage in (b"", data.replace(b"cliff", b"clift"), sound[0][1]):
        store.keep_search_rows(table.id, {name: damage})
        assert cliffs(table) == CLIFFS
    run_sql(store, "DELETE FROM postings WHERE term = ?", name)
    assert cliffs(table) == CLIFFS


def test_a_store_that_cannot_be_written_is_still_searched_within_a_step(table, store, monkeypatch):
    def refuse(*_):
        raise Unavailable("The disk is full.")

    assert step(table)
    assert step(table)
    monkeypatch.setattr(store, "keep_search_rows", refuse)

    assert cliffs(table) == CLIFFS
    with pytest.raises(Unavailable):
        cliffs(table.shared)


async def test_a_server_serves_another_campaign_between_the_steps(table, gateway, monkeypatch):
    monkeypatch.setattr("kiledger.adapters.api.dispatcher.SLOW_READERS", 1)
    other, loop, served = Table.create(gateway), asyncio.get_running_loop(), []

    async def ask(name, place, **query):
        request = Request(Caller(place.token), {"campaign": place.id}, query)
        reply = await dispatcher.handle(ROUTES[name], request)
        served.append(name)
        return reply

    def keep(*arguments):
        """At each step, another campaign asks for the only thread that there is for long work."""
        served.append("step")
        asked.append(asyncio.run_coroutine_threadsafe(ask("get_statistics", other), loop))
        kept(*arguments)

    asked, kept = [], gateway.ledger.store.keep_search_rows
    monkeypatch.setattr(gateway.ledger.store, "keep_search_rows", keep)
    with closing(Dispatcher(gateway)) as dispatcher:
        page = await ask("list_entries", table, q="cliff")
        await asyncio.gather(*map(asyncio.wrap_future, asked))

    assert [entry.number for entry in page.entries] == CLIFFS
    assert served[: served.index("list_entries")].count("get_statistics") >= 2
