"""The broker, the service and a second relay are killed at random while commands come in."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import httpx
import pytest
from nats.js.errors import NotFoundError

from kiledger.adapters.nats.subjects import STREAMS
from tests.support.postgres import KINDS, new_location
from tests.support.processes import Server
from tests.support.servers import wait_until
from tests.support.table import Table

from .load import SOAK

FAULTS = ["broker", "broker", "service", "relay", "delete_stream", "purge_stream"]
ROUNDS = 10 if SOAK else 1
BATCHES = 12  # under way around each fault
ROLL = {"type": "challenge", "character": "Tao", "element": "air", "difficulty": 2, "dice": [8] * 3}
NOTES = [{"type": "note", "text": "Rain.", "private": private} for private in (True, False)]


@pytest.fixture(params=KINDS if SOAK else ["sqlite"])
def settings(request, settings, tmp_path):
    return replace(settings, store=new_location(request.param, tmp_path))


def send(service, table, commands, key):
    headers = {"Authorization": f"Bearer {table.token}", "Idempotency-Key": key}

    def kept():
        with suppress(httpx.TransportError):
            path = f"/v1/campaigns/{table.id}/batch"
            return service.http.post(path, json=commands, headers=headers).raise_for_status()

    wait_until(kept, "a batch to be kept", seconds=120)


def test_both_streams_end_equal_to_the_log(broker, settings, gateway, seln, tmp_path):
    chance, another = random.Random(5), Table.create(gateway, name="Another")
    loads = [(seln, [ROLL, *NOTES] * 5), (another, NOTES * 7)]
    entries = seln.last + another.last
    service = Server(settings.store, tmp_path, KILEDGER_NATS=broker.url)
    relay = Server(settings.store, tmp_path, ["relay"], KILEDGER_NATS=broker.url)

    def strike(fault):
        if fault.endswith("_stream"):
            stream = chance.choice(sorted(STREAMS.values()))
            with suppress(NotFoundError):
                broker.do(lambda js: getattr(js, fault)(stream))
        elif fault == "broker":
            broker.kill()
            broker.start()
        else:
            victim = service if fault == "service" else relay
            victim.kill()
            victim.launch()

    with service, relay, ThreadPoolExecutor(3) as players:
        service.wait()
        for turn, fault in enumerate(chance.sample(FAULTS * ROUNDS, len(FAULTS) * ROUNDS)):
            before, batches = broker.count("table"), chance.choices(loads, k=BATCHES)
            sends = [
                players.submit(send, service, *batch, f"{turn}/{i}")
                for i, batch in enumerate(batches)
            ]
            broker.wait_for("table", before + 1)  # so that a relay is at work when it falls
            time.sleep(chance.uniform(0, 0.05))
            strike(fault)
            for sent in sends:
                sent.result()
            entries += sum(len(commands) for _, commands in batches)

        assert seln.last + another.last == entries
        broker.wait_for_the_log(gateway.ledger)
        assert (service.process.poll(), relay.process.poll()) == (None, None)
