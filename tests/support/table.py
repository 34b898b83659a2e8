"""A campaign to play at in tests, through the real API on a real store."""

import hashlib
import random
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

import pytest

from kiledger.adapters.api.calling import request_for
from kiledger.adapters.api.gateway import Gateway
from kiledger.adapters.api.problems import problem_of
from kiledger.adapters.api.registry import ROUTES
from kiledger.adapters.library.local import answer
from kiledger.domain.core.refusals import Refusal
from kiledger.domain.core.values import plain
from kiledger.services.engine.ports import World
from kiledger.services.engine.seats import Caller

ADMIN = "the-admin-token"
START = datetime(2026, 3, 1, 19, tzinfo=UTC)


class SeededWorld(World):
    """The same seeds, ids and times in every run. Each command takes a minute."""

    def __init__(self, seed=0):
        self._seed, self._counts, self._dice = seed, {}, random.Random(seed)

    def _next(self, what):
        self._counts[what] = self._counts.get(what, 0) + 1
        return hashlib.sha256(f"{self._seed}/{what}/{self._counts[what]}".encode()).hexdigest()

    def now(self):
        self._next("minute")
        return START + timedelta(minutes=self._counts["minute"])

    def seed(self):
        return self._next("seed")

    def salt(self):
        return self._next("salt")[:32]

    def token(self):
        return f"kil_{self._next('token')[:32]}"

    def suffix(self):
        return self._next("suffix")[:6]

    def face(self, sides):
        return self._dice.randint(1, sides)


@dataclass(frozen=True)
class Table:
    """One member's place at a campaign. Replies are plain JSON; refusals are raised."""

    gateway: Gateway
    id: str
    token: str
    view: dict = field(default_factory=dict)
    on_behalf_of: str | None = None

    @classmethod
    def create(cls, gateway, system="seln", name="Test", **rules):
        body = {"name": name, "system": system, "rules": rules}
        created = cls(gateway, "", ADMIN).call("create_campaign", body)
        return cls(gateway, created["id"], created["token"])

    def call(self, route, body=None, *, path=None, key=None, upload=None, **query):
        """Any route, by its name. A download comes back as bytes."""
        route, caller = ROUTES[route], Caller(self.token, self.on_behalf_of)
        given = {"campaign": self.id} if "{campaign}" in route.path else {}
        given |= (path or {}) | self.view | query
        reply = answer(self.gateway, route, request_for(route, caller, given, body, key, upload))
        return b"".join(reply) if isinstance(reply, Iterator) else reply

    def do(self, type, /, **fields):
        """Send a command, and get its entry."""
        return self.call("send_command", {"type": type, **fields})

    def refused(self, type, /, **fields):
        """Send a command that must be refused and record nothing, and get the problem."""
        before = self.last
        with pytest.raises(Refusal) as refusal:
            self.do(type, **fields)
        assert self.last == before
        return plain(problem_of(refusal.value))

    def preview(self, type, /, **fields):
        return self.call("preview_roll", {"type": type, **fields})

    def state(self, at=None):
        return self.call("get_campaign", at=at)

    def sheet(self, character, at=None):
        return self.call("get_sheet", path={"character": character}, at=at)

    def entry(self, number):
        return self.call("get_entry", path={"entry": number})

    def entries(self, **filters):
        return self.call("list_entries", **{"limit": 1000, **filters})["entries"]

    def trace(self, number):
        return self.call("trace_entry", path={"entry": number})

    def what_if(self, **body):
        return self.call("ask_what_if", body)

    def admit(self, name, role="player", **fields):
        """The place of a newly admitted member."""
        token = self.call("admit_member", {"name": name, "role": role, **fields})["token"]
        return Table(self.gateway, self.id, token)

    @property
    def shared(self):
        """The same place, with `?view=table`."""
        return replace(self, view={"view": "table"})

    @property
    def loaded(self):
        return self.gateway.ledger.load(self.id)

    @property
    def last(self):
        return self.loaded.number


def event(entry, type):
    """The one event of a type in an entry."""
    (found,) = [event for event in entry["events"] if event["type"] == type]
    return found


def types(entry):
    return [event["type"] for event in entry["events"]]


def holds(part, whole):
    """Whether `whole` has all of `part`, at any depth. A null matches what is absent."""
    if isinstance(part, dict):
        return isinstance(whole, dict) and all(holds(v, whole.get(k)) for k, v in part.items())
    return part == whole
