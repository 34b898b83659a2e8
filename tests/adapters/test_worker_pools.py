"""One table's lengthy work holds up nobody else. It is kept from ending until they are served."""

import asyncio
import json
import threading
from dataclasses import replace

import pytest

from kiledger.adapters.api import worker_pools
from kiledger.adapters.api.dispatcher import READERS, SLOW_READERS, THREADS_PER_CAMPAIGN, Dispatcher
from kiledger.adapters.api.live import Following
from kiledger.adapters.api.registry import ROUTES
from kiledger.adapters.api.routes import Request
from kiledger.adapters.http import feeds
from kiledger.services.engine.errors import TooFast
from kiledger.services.engine.seats import Caller
from tests.support.table import Table

CROWD = READERS + SLOW_READERS + 1
ROLL = {"type": "challenge", "character": "Mei", "element": "water", "difficulty": 9}
LENGTHY = {
    "get_statistics": None,
    "verify_campaign": None,
    "ask_what_if": {"without": [1]},
    "fork_campaign": {},
}


class Stall:
    """Work that lasts until it is let go."""

    def __init__(self):
        self.started, self.over = [], threading.Event()

    def __call__(self, *_):
        self.started.append(threading.current_thread())
        assert self.over.wait(60)
        return b"done"

    async def takes_its_share(self):
        async with asyncio.timeout(30):
            while len(self.started) < THREADS_PER_CAMPAIGN:  # noqa: ASYNC110
                await asyncio.sleep(0.005)


@pytest.fixture
def stall():
    return Stall()


@pytest.fixture
def dispatcher(gateway, stall):
    dispatcher = Dispatcher(gateway)
    yield dispatcher
    stall.over.set()
    dispatcher.close()


@pytest.fixture
def busy(gateway):
    return Table.create(gateway)


def request(table, body=None):
    return Request(Caller(table.token), {"campaign": table.id}, body=json.dumps(body).encode())


async def is_served(dispatcher, table, *routes):
    async with asyncio.timeout(30):
        for name in routes:
            body = ROLL if ROUTES[name].method == "POST" else None
            assert await dispatcher.handle(ROUTES[name], request(table, body))


async def others_are_served_during(work, stall, dispatcher, seln):
    crowd = asyncio.gather(*(work() for _ in range(CROWD)))
    await stall.takes_its_share()

    await is_served(dispatcher, seln, "send_command", "get_campaign", "get_statistics")

    assert len(stall.started) == THREADS_PER_CAMPAIGN
    stall.over.set()
    assert await crowd == [b"done"] * CROWD


@pytest.mark.parametrize("name", [*LENGTHY, "list_entries", "preview_roll"])
async def test_another_table_rolls_and_reads_meanwhile(name, stall, dispatcher, busy, seln):
    route, asked = replace(ROUTES[name], run=stall), request(busy, LENGTHY.get(name, ROLL))
    await others_are_served_during(lambda: dispatcher.handle(route, asked), stall, dispatcher, seln)


async def test_another_table_rolls_and_reads_during_exports(stall, dispatcher, busy, seln):
    async def export():
        return b"".join([chunk async for chunk in dispatcher.pull(request(busy), map(stall, "x"))])

    await others_are_served_during(export, stall, dispatcher, seln)


@pytest.mark.parametrize("name", LENGTHY)
async def test_the_same_table_rolls_and_reads_meanwhile(name, stall, dispatcher, seln):
    route, asked = replace(ROUTES[name], run=stall), request(seln, LENGTHY[name])
    crowd = asyncio.gather(*(dispatcher.handle(route, asked) for _ in range(CROWD)))
    await stall.takes_its_share()
    await is_served(dispatcher, seln, "send_command", "get_campaign", "preview_roll")
    stall.over.set()
    await crowd


async def test_hanging_up_frees_no_turn_while_the_work_goes_on(stall, dispatcher, busy, seln):
    route = replace(ROUTES["get_statistics"], run=stall)
    for _ in range(CROWD):
        asking = asyncio.create_task(dispatcher.handle(route, request(busy)))
        await asyncio.sleep(0)
        asking.cancel()
    await stall.takes_its_share()
    await is_served(dispatcher, seln, "get_statistics")
    assert len(stall.started) == THREADS_PER_CAMPAIGN


async def test_another_table_rolls_and_reads_while_streams_are_read(
    stall, dispatcher, busy, seln, monkeypatch
):
    monkeypatch.setattr(feeds, "frames", stall)
    streams, places = feeds.Feeds(dispatcher), iter(range(CROWD))

    async def follow():
        await streams.follow(request(busy), Following(next(places)))
        return b"done"

    await others_are_served_during(follow, stall, dispatcher, seln)


async def test_strangers_take_none_of_a_tables_share(stall, dispatcher, seln):
    stranger = Request(Caller("kil_guess"), {"campaign": seln.id})
    crowd = asyncio.gather(*(dispatcher.read(stranger, stall) for _ in range(CROWD)))
    await stall.takes_its_share()
    await is_served(dispatcher, seln, "get_campaign")
    stall.over.set()
    await crowd


async def test_a_table_has_only_so_many_reads_waiting(stall, dispatcher, busy, seln, monkeypatch):
    monkeypatch.setattr(worker_pools, "MOST_WAITING", 3)
    reads = [dispatcher.read(request(busy), stall) for _ in range(THREADS_PER_CAMPAIGN + 3)]
    crowd = asyncio.gather(*reads)
    await stall.takes_its_share()
    with pytest.raises(TooFast, match="3 reads waiting"):
        await dispatcher.read(request(busy), stall)
    await is_served(dispatcher, seln, "get_campaign")
    stall.over.set()
    await crowd
