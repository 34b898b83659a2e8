"""How soon, and how fast, entries reach those who follow them."""

import asyncio
import json
import os
import statistics
import time
from contextlib import closing
from itertools import islice
from pathlib import Path

from kiledger.adapters.nats.relay import Relay
from tests.support.nats import Broker, running
from tests.support.servers import wait_until

from . import load
from .growth import peak_megabytes
from .measure import ROUNDS, Row, in_turns
from .play import commands, gateway_on, new_campaign, played

IDLE_CLIENTS = 1000
IN_FLIGHT = 100


def _table(store):
    gateway = gateway_on(store)
    with closing(gateway.ledger.store):
        table = new_campaign(gateway)
        return table, table.last


async def _arrivals(url, table, arrive):
    """Medians, in milliseconds, of a command's time to arrive and of its round trip."""
    connection, pairs = await load.Connection.to(url), []

    async def arrival(start):
        await arrive()
        return time.perf_counter() - start

    for body in islice(commands(), 100 * ROUNDS):
        request = load.command(table, body)
        pairs.append(
            await asyncio.gather(arrival(time.perf_counter()), connection.exchange(request))
        )
        await asyncio.sleep(0.005)  # a table's commands do not overlap
    connection.close()
    return [1000 * statistics.median(column) for column in zip(*pairs, strict=True)]


def to_sse(folder):
    table, last = _table(folder / "sse.db")

    async def measure(url):
        with closing(await (await load.Connection.to(url)).follow(table, last)) as follower:
            return await _arrivals(url, table, follower.next_entry)

    with load.serving(folder / "sse.db", folder) as server:
        times = load.run(measure(server.url))
    yield Row("A command's arrival at an SSE client, against its round trip", " ms", *times, most=2)


def to_nats(folder):
    table, last = _table(folder / "nats.db")

    async def measure(url):
        async with broker.client() as client:
            consumer = await client.jetstream().subscribe("kiledger.table.>", ordered_consumer=True)

            async def next_entry():
                while True:
                    event = json.loads((await consumer.next_msg(30)).data)
                    if event["entry"] > last and event["index"] == 0:
                        return

            return await _arrivals(url, table, next_entry)

    (folder / "arrival").mkdir()
    with (
        running(Broker(folder / "arrival")) as broker,
        load.serving(folder / "nats.db", folder, KILEDGER_NATS=broker.url) as server,
    ):
        wait_until(lambda: broker.count("table"), "the relay to start")
        times = load.run(measure(server.url))
    yield Row("Its arrival at a NATS consumer, against its round trip", " ms", *times, most=2)


def backlog(folder):
    store, sizes = gateway_on(played(folder, 10_000).store).ledger.store, []

    async def ours():
        async with broker.client() as client:
            relay = Relay(store, "storyteller")
            await relay.reset(client)
            start = time.perf_counter()
            await relay.catch_up(client)
            seconds, js = time.perf_counter() - start, client.jetstream()
            count = (await js.stream_info(relay.stream)).state.messages
            sizes[:] = [len((await js.get_msg(relay.stream, n)).data) for n in range(100, 300)]
            return count / seconds

    async def bare():
        async with broker.client() as client:
            js, body = client.jetstream(), b"x" * int(statistics.mean(sizes))
            await js.add_stream(name="BARE", subjects=["bare"])
            start = time.perf_counter()
            for _ in range(150):
                await asyncio.gather(*(js.publish("bare", body) for _ in range(IN_FLIGHT)))
            seconds = time.perf_counter() - start
            await js.delete_stream("BARE")
            return 150 * IN_FLIGHT / seconds

    (folder / "backlog").mkdir()
    with closing(store), running(Broker(folder / "backlog")) as broker:
        rates = in_turns(lambda: load.run(ours()), lambda: load.run(bare()))
    yield Row("The relay catching up, messages", "/s", *rates, least=0.5)


def _cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def idle_clients(folder):
    table, last = _table(folder / "idle.db")

    async def measure(url, pid):
        before = peak_megabytes(pid)
        idle = [
            await (await load.Connection.to(url)).follow(table, last) for _ in range(IDLE_CLIENTS)
        ]
        await asyncio.sleep(2)
        cpu = _cpu_seconds(pid)
        await asyncio.sleep(30)  # two heartbeats
        cpu, memory = _cpu_seconds(pid) - cpu, peak_megabytes(pid) - before
        sender, times = await load.Connection.to(url), []
        for body in islice(commands(), 20):
            start = time.perf_counter()
            sent = sender.exchange(load.command(table, body))
            await asyncio.gather(sent, *(client.next_entry() for client in idle))
            times.append(time.perf_counter() - start)
        for connection in (sender, *idle):
            connection.close()
        return memory, 100 * cpu / 30, 1000 * statistics.median(times)

    with load.serving(folder / "idle.db", folder) as server:
        memory, cpu, reach = load.run(measure(server.url, server.process.pid))
    yield Row("1,000 idle SSE clients: memory", " MB", memory)
    yield Row("Their share of one core", "%", cpu)
    yield Row("One entry reaching all of them", " ms", reach)
