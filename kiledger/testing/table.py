"""A campaign on a real store, as any route gives it: the library's calls, left as plain JSON."""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, Self, cast

import pytest

from ..adapters.api.calling import request_for
from ..adapters.api.gateway import Gateway
from ..adapters.api.problems import problem_of
from ..adapters.api.registry import ROUTES
from ..adapters.library.local import answer
from ..adapters.wiring import Settings, open_gateway
from ..domain.core.refusals import Refusal
from ..domain.core.values import plain
from ..services.engine.loaded_campaign import LoadedCampaign
from ..services.engine.ports import World
from ..services.engine.seats import Caller

ADMIN = "the-admin-token"

Json = dict[str, Any]


@contextmanager
def temporary_gateway(world: World) -> Generator[Gateway]:
    with TemporaryDirectory(prefix="kiledger-") as folder:
        settings = Settings(str(Path(folder, "store.db")), admin_token=ADMIN, rate_limit=0)
        gateway = open_gateway(settings, world=world)
        with closing(gateway.ledger.store):
            yield gateway


@dataclass(frozen=True)
class Table:
    """One member's place at a campaign. Replies are plain JSON; refusals are raised."""

    gateway: Gateway
    id: str
    token: str
    view: Json = field(default_factory=Json)
    on_behalf_of: str | None = None

    @classmethod
    def create(
        cls, gateway: Gateway, system: str = "seln", name: str = "Test", **rules: object
    ) -> Self:
        body = {"name": name, "system": system, "rules": rules}
        created = cls(gateway, "", ADMIN).call("create_campaign", body)
        return cls(gateway, created["id"], created["token"])

    def call(
        self,
        route: str,
        body: object = None,
        *,
        path: Json | None = None,
        key: str | None = None,
        upload: IO[bytes] | None = None,
        **query: Any,
    ) -> Any:
        """Any route, by its name. A download comes back as bytes."""
        asked, caller = ROUTES[route], Caller(self.token, self.on_behalf_of)
        given: Json = {"campaign": self.id} if "{campaign}" in asked.path else {}
        given |= (path or {}) | self.view | query
        reply = answer(self.gateway, asked, request_for(asked, caller, given, body, key, upload))
        return b"".join(cast("Iterator[bytes]", reply)) if isinstance(reply, Iterator) else reply

    def do(self, type: str, /, **fields: object) -> Json:
        """Send a command, and get its entry."""
        return self.call("send_command", {"type": type, **fields})

    def say(self, line: str) -> Json:
        """Send a line of shorthand, and get its entry."""
        return self.call("say", {"text": line})

    def refused(self, type: str, /, **fields: object) -> Json:
        """Send a command that must be refused and record nothing, and get the problem."""
        before = self.last
        with pytest.raises(Refusal) as refusal:
            self.do(type, **fields)
        assert self.last == before
        return plain(problem_of(refusal.value))

    def preview(self, type: str, /, **fields: object) -> Json:
        return self.call("preview_roll", {"type": type, **fields})

    def state(self, at: int | str | None = None) -> Json:
        return self.call("get_campaign", at=at)

    def sheet(self, character: str, at: int | str | None = None) -> Json:
        return self.call("get_sheet", path={"character": character}, at=at)

    def entry(self, number: int) -> Json:
        return self.call("get_entry", path={"entry": number})

    def entries(self, **filters: Any) -> list[Json]:
        return self.call("list_entries", **Json(limit=1000) | filters)["entries"]

    def trace(self, number: int) -> Json:
        return self.call("trace_entry", path={"entry": number})

    def what_if(self, **body: object) -> Json:
        return self.call("ask_what_if", body)

    def admit(self, name: str, role: str = "player", **fields: object) -> "Table":
        """The place of a newly admitted member."""
        token = self.call("admit_member", {"name": name, "role": role, **fields})["token"]
        return Table(self.gateway, self.id, token)

    @property
    def shared(self) -> Self:
        """The same place, with `?view=table`."""
        return replace(self, view={"view": "table"})

    @property
    def loaded(self) -> LoadedCampaign:
        return self.gateway.ledger.load(self.id)

    @property
    def last(self) -> int:
        return self.loaded.number
