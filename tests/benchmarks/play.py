"""Mixed play for six characters, with server dice, and campaigns made of it."""

import json
import random
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from itertools import islice

from kiledger.adapters.api.registry import ROUTES
from kiledger.adapters.api.routes import Request
from kiledger.adapters.wiring import Settings, open_gateway
from kiledger.services.engine.seats import Caller
from tests.support.table import ADMIN, Table

NAMES = ("Mei", "Tao", "Lin", "Yue", "Kato", "Nell")
ELEMENTS = ("air", "water", "earth", "fire")
MIX = {"challenge": 55, "boost": 20, "break": 10, "grant_bonus_ki": 10, "end_scene": 5}
SESSION = 250  # entries


def gateway_on(store):
    return open_gateway(Settings(str(store), admin_token=ADMIN, rate_limit=0))


def new_campaign(gateway):
    table = Table.create(gateway)
    for name in NAMES:
        ki = dict(zip(ELEMENTS, (8, 10, 8, 6), strict=True))
        table.do("create_character", name=name, ki=ki, attributes={"fire": 2, "water": 3})
    table.do("start_session")
    return table


def commands(seed=0):
    """Bodies of commands without end, none of which is ever refused."""
    rng = random.Random(seed)
    while True:
        (type,) = rng.choices(list(MIX), list(MIX.values()))
        command = {"type": type}
        if type != "end_scene":
            command |= {"character": rng.choice(NAMES), "element": rng.choice(ELEMENTS)}
        if type == "challenge":
            command["difficulty"] = rng.randint(6, 16)
        yield json.dumps(command).encode()


def _sessions():
    play = commands()
    while True:
        yield from islice(play, SESSION - 2)
        yield from (b'{"type": "end_session"}', b'{"type": "start_session"}')


def request(table, body):
    return Request(Caller(table.token), {"campaign": table.id}, body=body)


@dataclass(frozen=True)
class Played:
    store: str
    id: str
    token: str


@cache
def played(folder, entries):
    """A store with one campaign of so many entries. Copy it before writing much to it."""
    store = folder / f"played-{entries}.db"
    gateway = gateway_on(store)
    with closing(gateway.ledger.store):
        table = new_campaign(gateway)
        bodies = islice(_sessions(), entries - table.last)
        jobs = (gateway.job(ROUTES["send_command"], request(table, body)) for body in bodies)
        while some := list(islice(jobs, 500)):
            gateway.ledger.write(lambda draft, some=some: [job(draft) for job in some])
        assert table.last == entries
    return Played(str(store), table.id, table.token)
