"""A real NATS server for a test, on a free loopback port."""

import asyncio
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager

import nats
from nats.js.api import ConsumerConfig
from nats.js.errors import NotFoundError

from kiledger.adapters.nats.messages import messages
from kiledger.adapters.nats.subjects import REQUESTS, STREAMS, all_events
from kiledger.services.engine.history import Past
from tests.support.servers import free_port, program, wait_until


class Broker:
    """Its methods are synchronous, and may be called beside a running event loop."""

    def __init__(self, folder, *arguments, env=None):
        self.folder, self.port = folder, free_port()
        self.url = f"nats://127.0.0.1:{self.port}"
        self.options = {}  # for connecting to it
        self._log = folder / "nats.log"
        self._command = [
            program("nats-server", "nats-server"),
            *("--addr", "127.0.0.1", "--port", str(self.port)),
            *("--jetstream", "--store_dir", str(folder / "nats"), *map(str, arguments)),
        ]
        self._env = os.environ | (env or {})

    def start(self):
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(self._command, stderr=log, env=self._env)
        wait_until(self._ready, "the broker to start")

    def _ready(self):
        assert self._process.poll() is None, self._log.read_text()
        return "Server is ready" in self._log.read_text()

    def kill(self):
        self._process.kill()
        self._process.wait()

    @asynccontextmanager
    async def client(self, **options):
        client = await nats.connect(self.url, allow_reconnect=False, **(options or self.options))
        try:
            yield client
        finally:
            await client.close()

    def do(self, work):
        """The result of awaiting `work(jetstream)`."""

        async def connected():
            async with self.client() as client:
                return await work(client.jetstream(timeout=30))

        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, connected()).result()

    def count(self, view):
        async def count(js):
            return (await js.stream_info(STREAMS[view])).state.messages

        try:
            return self.do(count)
        except NotFoundError:
            return 0

    def messages(self, view):
        """All that a view's stream holds, read through a consumer."""

        async def read(js):
            unacknowledged, got = ConsumerConfig(max_ack_pending=-1, ack_wait=3600), []
            reader = await js.pull_subscribe(all_events(view), None, STREAMS[view], unacknowledged)
            while len(got) < count:
                got += await reader.fetch(min(500, count - len(got)), timeout=30)
            return got

        return self.do(read) if (count := self.count(view)) else []

    def wait_for(self, view, count):
        wait_until(lambda: self.count(view) >= count, f"{count} messages for the {view}", 60)

    def wait_for_the_log(self, ledger):
        """Wait until both streams are as long as the log, and check that they equal it."""
        for view in STREAMS:
            wanted = logged(ledger, view)
            self.wait_for(view, len(wanted))
            assert [(m.subject, json.loads(m.data)) for m in self.messages(view)] == wanted


def logged(ledger, view):
    """What a view's stream should hold, by way of the loaded campaigns and not of the relay."""
    wanted, campaigns = [], {}
    for _, id, stored in ledger.store.log(0, 10**6):
        loaded = campaigns[id] = campaigns.get(id) or ledger.load(id)
        past = Past(loaded, sees_all=view == "storyteller")
        entry = past.entry(stored.number)
        wanted += messages(view, id, entry, loaded.directory.names, past.entry)
    return [(message.subject, json.loads(message.body)) for message in wanted]


async def ask(client, request, table, body=None, headers=None):
    """The answer to a request that a member makes over NATS."""
    data = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
    headers = {"Authorization": f"Bearer {table.token}", **(headers or {})}
    reply = await client.request(f"kiledger.{request}.{table.id}", data, 30, headers=headers)
    return json.loads(reply.data)


async def answering(client, count=1):
    """Wait until just so many servers take requests, by the service's own discovery."""
    async with asyncio.timeout(30):
        while True:
            replies = await client.subscribe(client.new_inbox())
            await client.publish("$SRV.INFO.kiledger", reply=replies.subject)
            await asyncio.sleep(0.05)
            found = [(await replies.next_msg()).data for _ in range(replies.pending_msgs)]
            await replies.unsubscribe()
            endpoints = [len(json.loads(data)["endpoints"]) for data in found if data]
            if found and endpoints == [len(REQUESTS)] * count:
                return


@contextmanager
def running(broker):
    broker.start()
    try:
        yield broker
    finally:
        broker.kill()
