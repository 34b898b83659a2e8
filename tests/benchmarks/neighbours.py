"""One table's roll and read while another table, or a stranger, does its worst."""

import json
import socket
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from http.client import HTTPConnection
from urllib.parse import urlsplit

from . import load
from .measure import Row
from .play import gateway_on, new_campaign

ROLL = {"type": "challenge", "character": "Mei", "element": "fire", "difficulty": 9, "dice": [4, 5]}
MANY_DICE = "d999+d199+d160+d140+d130+d120+d110+d99+d99+d99+d90+d90+d80+d80+d80+d70+d70+d70"
SAMPLES = 40  # of each probe, at least
PAUSE = 0.01


@dataclass(frozen=True)
class Seat:
    """A member's requests, each on a new connection."""

    port: int
    id: str
    token: str

    def ask(self, path, body=None):
        data = body if isinstance(body, bytes | None) else json.dumps(body)
        with closing(HTTPConnection("127.0.0.1", self.port, 120)) as connection:
            method, headers = "POST" if data else "GET", {"Authorization": f"Bearer {self.token}"}
            connection.request(method, f"/v1/campaigns/{self.id}{path}", data, headers)
            return json.loads(connection.getresponse().read())

    def send(self, command):
        return self.ask("/commands", command)["number"]

    def fill(self, commands):
        for start in range(0, len(commands), 1000):
            last = self.ask("/batch", commands[start : start + 1000])["entries"][-1]["number"]
        return last

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), 120)


def at_once(count, work):
    with ThreadPoolExecutor(count) as threads:
        list(threads.map(lambda _: work(), range(count)))


# Each case makes its campaign ready, and gives the work. That is repeated until there are samples.


def endless_header(seat):
    def work():
        with seat.connect() as connection, suppress(ConnectionError):
            connection.sendall(b"GET /healthz HTTP/1.1\r\nX: ")
            for _ in range(64):
                connection.sendall(b"a" * 2**20)

    return work


def half_requests(seat):
    head = (
        f"POST /v1/campaigns/{seat.id}/batch HTTP/1.1\r\nContent-Length: {2**20}\r\n\r\n".encode()
    )

    def work():
        with ExitStack() as held:
            for sent in (b"", head[:30], head + b" " * (2**20 - 1)) * 100:
                held.enter_context(seat.connect()).sendall(sent)
            time.sleep(2)

    return work


def refused_lines(seat):
    return lambda: at_once(20, lambda: seat.ask("/say", {"text": "note " + '"a ' * 1300}))


def streams(seat):
    seat.fill([ROLL, "boost Mei air", "break Mei air"] * 150)
    token = seat.ask("/members", {"name": "Sam", "role": "spectator"})["token"]

    def work():
        with ExitStack() as held:
            connections = [held.enter_context(seat.connect()) for _ in range(200)]
            for after, connection in enumerate(connections):
                path = f"/v1/campaigns/{seat.id}/stream?include=changes&after={after}"
                connection.sendall(load.message("GET", path, token))
            assert all(connection.recv(12).endswith(b"200") for connection in connections)

    return work


def far_voids(seat):
    boost = seat.fill(["boost Mei water"])
    seat.fill(["note Something to undo", *[ROLL] * 9000])

    def work():
        seat.send({"type": "void", "entry": seat.send({"type": "void", "entry": boost})})
        seat.send({"type": "undo"})

    return work


def void_among_corrections(seat):
    correction = {"type": "correct_roll", "entry": seat.send(ROLL), "mistake": "wrong_dice"}
    last = seat.fill([correction | {"dice": [1 + n % 2, 3]} for n in range(400)])
    entries = iter(range(last - 200, last))
    return lambda: seat.send({"type": "void", "entry": next(entries), "dependents": "keep"})


def far_void_in_play(seat):
    voided = [seat.fill(["boost Mei water"])]
    seat.fill([ROLL] * 9000)

    def work():
        with ThreadPoolExecutor() as threads:
            void = threads.submit(seat.send, {"type": "void", "entry": voided[-1]})
            while not void.done():
                threads.submit(seat.send, {"type": "note", "text": "Still here"})
                time.sleep(0.2)
            voided.append(void.result())

    return work


def previews(seat):
    roll = {"type": "roll", "expression": MANY_DICE}
    return lambda: at_once(2, lambda: seat.ask("/preview", roll))


def oversized_batch(seat):
    zeros = b"[" + b"0," * 499_999 + b"0]"
    return lambda: seat.ask("/batch", zeros)["code"]


def forks(seat):
    seat.fill([ROLL] * 1000)
    return lambda: [seat.ask("/forks", {})["id"] for _ in range(30)]


CASES = {
    "a header of 64 MiB": endless_header,
    "300 unfinished requests": half_requests,
    "twenty refused lines": refused_lines,
    "200 streams with changes": streams,
    "a far void, its void and an undo": far_voids,
    "a void among 400 corrections": void_among_corrections,
    "a far void at a table in play": far_void_in_play,
    "two previews of many dice": previews,
    "a batch of 500,000 zeros": oversized_batch,
    "thirty forks": forks,
}


def beside(work, probes):
    """For each probe, the milliseconds that it took each time that it began during the work."""
    times, working, done = [[] for _ in probes], threading.Event(), threading.Event()

    def probe_in_turns():
        while not done.is_set():
            for probe, taken in zip(probes, times, strict=True):
                counts, start = working.is_set(), time.perf_counter()
                probe()
                taken += [1000 * (time.perf_counter() - start)] * counts
                time.sleep(PAUSE)

    with ThreadPoolExecutor() as threads:
        probing = threads.submit(probe_in_turns)
        try:
            while min(map(len, times)) < SAMPLES and not probing.done():
                working.set()
                work()
                working.clear()
                time.sleep(PAUSE)
        finally:
            done.set()
        probing.result()
    return times


def neighbours(folder):
    gateway = gateway_on(folder / "neighbours.db")
    with closing(gateway.ledger.store):
        quiet, *tables = [new_campaign(gateway) for _ in range(len(CASES) + 1)]
    with load.serving(folder / "neighbours.db", folder) as server:
        other = Seat(urlsplit(server.url).port, quiet.id, quiet.token)
        probes = lambda: other.send(ROLL), lambda: other.ask("/characters/Mei")["name"]
        for (name, case), table in zip(CASES.items(), tables, strict=True):
            work = case(replace(other, id=table.id, token=table.token))
            idle = map(statistics.median, beside(lambda: time.sleep(1), probes))
            pairs = list(zip(beside(work, probes), idle, strict=True))
            for what, summary, most in (("median", statistics.median, 3), ("worst", max, 30)):
                figures = [(summary(times), usual) for times, usual in pairs]
                worse = max(figures, key=lambda figure: figure[0] / figure[1])
                yield Row(f"Beside {name}: {what}", " ms", *worse, most=most)
