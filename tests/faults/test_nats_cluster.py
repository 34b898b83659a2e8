"""Two servers relay to a cluster of three brokers, whose leaders are killed during play."""

import asyncio
import secrets
from contextlib import ExitStack, suppress

import pytest
from nats.errors import Error as NatsError

from kiledger.adapters.nats.subjects import STREAMS
from tests.support.nats import Broker, answering, ask, running
from tests.support.processes import Server, kiledger
from tests.support.servers import free_port, wait_until

from .load import SOAK, Load

pytestmark = pytest.mark.skipif(not SOAK, reason="make soak runs it")

NAMES = "north", "east", "west"


@pytest.fixture
def brokers(tmp_path):
    """By name."""
    routes = {name: f"nats://127.0.0.1:{free_port()}" for name in NAMES}
    cluster = "--cluster_name", secrets.token_hex(4), "--routes", ",".join(routes.values())
    with ExitStack() as stack:
        started = {}
        for name, route in routes.items():
            (folder := tmp_path / name).mkdir()
            broker = Broker(folder, "--server_name", name, "--cluster", route, *cluster)
            started[name] = stack.enter_context(running(broker))
        yield started


def settled(broker, stream, replicas=3):
    """A stream's information, once it has a leader and so many replicas are level with it."""

    def look():
        with suppress(NatsError, TimeoutError):
            info = broker.do(lambda js: asyncio.wait_for(js.stream_info(stream), 2))
            level = [peer for peer in info.cluster.replicas or () if peer.current]
            return info.cluster.leader and len(level) + 1 >= replicas and info

    return wait_until(look, f"{replicas} replicas of {stream}", 90)


async def test_both_streams_end_equal_to_the_log(brokers, seln, settings, tmp_path):
    urls, store = ",".join(broker.url for broker in brokers.values()), settings.store
    variables = {"KILEDGER_NATS": urls, "KILEDGER_NATS_REPLICAS": "3"}
    first, ledger = brokers["north"], seln.gateway.ledger

    def kill_the_leader(stream, load):
        leader = brokers[settled(first, stream).cluster.leader]
        survivor = next(broker for broker in brokers.values() if broker is not leader)
        load.goes_on(50)
        leader.kill()
        reached = settled(survivor, stream, 2).state.last_seq
        load.wait_until(
            lambda: settled(survivor, stream, 2).state.last_seq > reached,
            "relaying to go on with two brokers",
        )
        leader.start()

    with Server(store, tmp_path, **variables) as one, Server(store, tmp_path, **variables) as other:
        with Load(seln, (one.wait(), other.wait())).running(1) as load:
            for stream in [*STREAMS.values()] * 2:
                kill_the_leader(stream, load)
            load.check(store)
        for stream in STREAMS.values():
            settled(first, stream)
        first.wait_for_the_log(ledger)
        async with first.client() as client:
            await answering(client, 2)
            assert (await ask(client, "state", seln))["entry"] == seln.last

    made = [settled(first, stream).created for stream in STREAMS.values()]
    reset = kiledger("relay", "--store", store, "--nats", urls, "--reset", "--once")
    assert reset.returncode == 0, reset.stderr
    for stream, before in zip(STREAMS.values(), made, strict=True):
        assert settled(first, stream).created > before  # with three replicas, though not told
    first.wait_for_the_log(ledger)
