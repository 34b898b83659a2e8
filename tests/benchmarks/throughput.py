"""Commands and events a second."""

import statistics
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path

from kiledger.adapters.api.dispatcher import Dispatcher
from kiledger.adapters.api.registry import ROUTES
from kiledger.services.engine.codec import encode
from kiledger.services.engine.rebuild import replay as replay_journal
from tests.support.postgres import Cluster

from . import load, stock
from .measure import Row, in_turns, timed
from .play import commands, gateway_on, new_campaign, played, request

COMMANDS = 2000
CONNECTIONS = 32
EACH = 150


def one_caller(folder):
    gateway = gateway_on(folder / "one.db")
    table, dispatcher, bodies = new_campaign(gateway), Dispatcher(gateway), commands()
    app, counter = stock.application(folder / "stock.db", cache=True), stock.Counter()
    app.save(counter)

    async def ours(some):
        for body in some:
            encode(await dispatcher.handle(ROUTES["send_command"], request(table, body)))

    def theirs():
        for _ in range(COMMANDS):
            aggregate = app.repository.get(counter.id)
            aggregate.add(1)
            app.save(aggregate)

    with closing(gateway.ledger.store), closing(dispatcher):
        rates = in_turns(
            lambda: COMMANDS / timed(load.run, ours(list(islice(bodies, COMMANDS)))),
            lambda: COMMANDS / timed(theirs),
        )
    yield Row("Durable commands, one caller", "/s", *rates, least=1)


def _scripts(store):
    gateway = gateway_on(store)
    with closing(gateway.ledger.store):
        tables = [new_campaign(gateway) for _ in range(CONNECTIONS)]
    return [
        [load.command(table, body) for body in islice(commands(seed), EACH)]
        for seed, table in enumerate(tables)
    ]


def over_http(folder):
    scripts, spreads = _scripts(folder / "http.db"), []
    empty = [[load.message("POST", "/empty", "none", b"{}")] * EACH] * CONNECTIONS

    def ours():
        rate, times = load.flood([server.url], scripts)
        spreads.append((statistics.quantiles(times, n=100)[98], statistics.mean(times)))
        return rate

    with load.serving(folder / "http.db", folder) as server:
        rates = in_turns(ours, lambda: load.flood([server.url], empty)[0])
    yield Row("Commands over HTTP, 32 connections and campaigns", "/s", *rates, least=0.25)
    p99, mean = (1000 * statistics.median(column) for column in zip(*spreads, strict=True))
    yield Row("Their p99, against their mean", " ms", p99, mean, most=5)


def reads(folder):
    campaign = played(folder, 1_000)
    script = [load.message("GET", f"/v1/campaigns/{campaign.id}", campaign.token)] * EACH
    with load.serving(campaign.store, folder) as server:
        (rate,) = in_turns(lambda: load.flood([server.url], [script] * 8)[0])
    yield Row("Reads of all six sheets over HTTP", "/s", rate)


def on_postgres(folder):
    cluster = Cluster(durable=True)
    with ExitStack() as stack:
        stack.callback(cluster.stop)
        store = cluster.database()
        scripts = _scripts(store)
        urls = [stack.enter_context(load.serving(store, folder)).url for _ in range(2)]
        one, two = in_turns(*(lambda n=n: load.flood(urls[:n], scripts)[0] for n in (1, 2)))
    yield Row("Commands over HTTP on PostgreSQL, one process", "/s", one)
    yield Row("The same with two processes, against one", "/s", two, one)


def replay(folder):
    campaign = played(folder, 10_000)
    gateway = gateway_on(campaign.store)
    journal = gateway.ledger.journal(campaign.id)
    events = sum(len(events) for _, events in journal.events(0, 10_000))
    app, counter = stock.application(folder / "stock-replay.db", cache=False), stock.Counter()
    for _ in range(events - 1):
        counter.add(1)
    app.save(counter)

    with closing(gateway.ledger.store):
        rates = in_turns(
            lambda: events / timed(replay_journal, journal, 10_000),
            lambda: events / timed(app.repository.get, counter.id),
        )
    yield Row("Replay from nothing, events", "/s", *rates, least=5)
    yield Row("Stored for each entry", " bytes", Path(campaign.store).stat().st_size / 10_000)
