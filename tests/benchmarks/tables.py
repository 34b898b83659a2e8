"""How many tables a server carries before a command takes over 100 ms to reach the screens."""

import asyncio
import random
import statistics
import time
from contextlib import ExitStack, closing

from tests.support.postgres import Cluster

from . import load
from .measure import Row
from .play import commands, gateway_on, new_campaign

COUNTS = 50, 100, 150, 200, 250, 300, 400, 500, 750, 1000  # a process takes 5,000 streams
SCREENS = 5
EVERY = 10  # seconds between a table's commands
ROUNDS = 2  # after one to warm up
LIMIT = 100  # milliseconds, at the 99th percentile


async def _play(url, table, opened, start):
    """Each screen's waits, from a command being sent until it has the entry and the new sheets."""
    sheets = load.message("GET", f"/v1/campaigns/{table.id}", table.token)

    async def ask(request):  # a browser's connection would have timed out since the last
        with closing(await load.Connection.to(url)) as connection:
            await connection.exchange(request)

    async def show(screen, sent):
        await screen.next_entry()
        await ask(sheets)
        return 1000 * (time.perf_counter() - sent)

    with ExitStack() as stack:
        async with opened:
            screens = [
                stack.enter_context(closing(await load.Connection.to(url))) for _ in range(SCREENS)
            ]
            for screen in screens:
                await screen.follow(table, table.last)
        await start.wait()
        rng, waits, first = random.Random(table.id), [], time.perf_counter()
        first += rng.uniform(0, EVERY)
        for round in range(1 + ROUNDS):
            await asyncio.sleep(first + round * EVERY - time.perf_counter())
            sent, command = time.perf_counter(), load.command(table, next(table.commands))
            _, *shown = await asyncio.gather(ask(command), *(show(s, sent) for s in screens))
            table.last += 1
            waits += shown if round else []
        return waits


class _Table:
    def __init__(self, gateway, seed):
        made = new_campaign(gateway)
        self.id, self.token, self.last = made.id, made.token, made.last
        self.commands = commands(seed)


async def _p99(urls, tables):
    opened, start = asyncio.Semaphore(20), asyncio.Barrier(len(tables))
    plays = (_play(urls[n % len(urls)], table, opened, start) for n, table in enumerate(tables))
    waits = [wait for waits in await asyncio.gather(*plays) for wait in waits]
    return statistics.quantiles(waits, n=100)[98]


def _carried(name, store, folder, processes):
    gateway, tables, best = gateway_on(store), [], (0, 0)
    with closing(gateway.ledger.store), ExitStack() as stack:
        urls = [stack.enter_context(load.serving(store, folder)).url for _ in range(processes)]
        for count in COUNTS:
            tables += [_Table(gateway, seed) for seed in range(len(tables), count)]
            if (p99 := load.run(_p99(urls, tables))) > LIMIT:
                yield Row(f"{name}: p99 at {count:,} tables, which is too many", " ms", p99)
                break
            best = count, p99
    yield Row(f"{name}: p99 at {best[0]:,} tables", " ms", best[1])


def tables(folder):
    yield from _carried("One process on SQLite", folder / "tables.db", folder, 1)
    cluster = Cluster(durable=True)
    try:
        yield from _carried("Two processes on PostgreSQL", cluster.database(), folder, 2)
    finally:
        cluster.stop()
