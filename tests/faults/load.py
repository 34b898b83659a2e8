"""Clients that keep sending commands to real servers, and the check that none was lost."""

import os
import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import httpx

from tests.support.processes import kiledger
from tests.support.servers import wait_until

SOAK = os.environ.get("KILEDGER_SOAK") == "1"

ROLL = {"type": "challenge", "character": "Mei", "element": "water", "difficulty": 9}
# Several entries, and events in two characters' streams, that are kept all or none.
BATCH = [
    {"type": "boost", "character": "Mei", "element": "air"},
    {"type": "boost", "character": "Tao", "element": "air"},
    {"type": "note", "text": "The wind turns."},
]


def ask(server, table, path="", body=None, key=None):
    """One request about a campaign, as a member."""
    headers = {"Authorization": f"Bearer {table.token}"} | ({"Idempotency-Key": key} if key else {})
    method, url = "GET" if body is None else "POST", f"/v1/campaigns/{table.id}{path}"
    return server.http.request(method, url, json=body, headers=headers)


class Load:
    """Each client sends its command again under the same key until it is acknowledged."""

    def __init__(self, table, servers):
        self.table, self.servers, self.first = table, servers, table.last + 1
        self.acknowledged = {}  # by key: the body, and the entries that it made
        self.failures = Counter()
        self._clients, self._stop, self._abandon = [], threading.Event(), threading.Event()

    @contextmanager
    def running(self, clients):
        with ThreadPoolExecutor(clients) as threads:
            self._clients = [threads.submit(self._play, seed) for seed in range(clients)]
            try:
                yield self
            finally:
                self._abandon.set()

    def finish(self):
        """Send nothing new, and wait until all that was sent is acknowledged."""
        self._stop.set()
        for client in self._clients:
            client.result(timeout=120)

    def _play(self, seed):
        rng, sent = random.Random(seed), 0
        while not (self._stop.is_set() or self._abandon.is_set()):
            key, body = f"{seed}/{(sent := sent + 1)}", BATCH if rng.random() < 0.2 else ROLL
            while not (entries := self._send(rng.choice(self.servers), body, key)):
                if self._abandon.wait(0.05):
                    return
            self.acknowledged[key] = body, entries

    def _send(self, server, body, key):
        with suppress(httpx.TransportError):
            reply = ask(server, self.table, "/batch" if body is BATCH else "/commands", body, key)
            if reply.status_code == 201:
                return reply.json()["entries"] if body is BATCH else [reply.json()]
            assert (reply.status_code, reply.json()["code"]) == (503, "unavailable"), reply.text
            self.failures["unavailable"] += 1
            return None
        self.failures["no answer"] += 1
        return None

    def wait_until(self, condition, what):
        def met():
            for client in self._clients:
                assert not client.done(), client.result()
            return condition()

        wait_until(met, what, seconds=90)

    def goes_on(self, commands):
        wanted = len(self.acknowledged) + commands
        self.wait_until(lambda: len(self.acknowledged) >= wanted, "commands to be accepted")

    def is_turned_away(self):
        wanted = self.failures["unavailable"] + len(self._clients)
        self.wait_until(lambda: self.failures["unavailable"] >= wanted, "503s")

    def check_retries(self, keys):
        """These acknowledged commands, sent again, get the very same entries and dice."""
        for key in keys:
            body, entries = self.acknowledged[key]
            assert self._send(self.servers[-1], body, key) == entries

    def check(self, location):
        """The record is the acknowledged commands, each once and whole, and nothing else."""
        self.finish()
        told = [entry for _, entries in self.acknowledged.values() for entry in entries]
        told.sort(key=lambda entry: entry["number"])
        assert [entry["number"] for entry in told] == list(range(self.first, self.table.last + 1))
        for start in range(0, len(told), 1000):
            page = told[start : start + 1000]
            kept = self.table.entries(after=page[0]["number"] - 1)
            assert [(e["hash"], e["events"]) for e in kept] == [
                (e["hash"], e["events"]) for e in page
            ]
        self.check_retries(list(self.acknowledged)[-10:])
        self.table.do("end_session")  # so that the seed is revealed, and every die is checked
        verified = kiledger("verify", "--store", location)
        assert verified.returncode == 0, verified.stdout + verified.stderr
        print(f"{len(told)} entries of {len(self.acknowledged)} commands; {dict(self.failures)}")
