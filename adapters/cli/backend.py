"""Calling the API from the command line, on a local store or through a server alike."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import IO, Any, NamedTuple

import msgspec
from msgspec import structs

from ...domain.core import names
from ...domain.core.refusals import Malformed, Missing
from ...domain.core.values import plain
from ...services.engine.seats import Caller
from ..api.gateway import Gateway
from ..api.routes import Download, Request, Route, Who
from ..store.database import WrongStore
from ..wiring import Settings, open_gateway


class Target(NamedTuple):
    campaign: str | None
    member: str | None = None
    table_view: bool = False


class Backend(ABC):
    # Those of the server, if there is one.
    url: str | None = None
    token: str | None = None

    def __init__(self, target: Target) -> None:
        self.target = target

    def call(
        self,
        route: Route,
        body: object = None,
        *,
        upload: IO[bytes] | None = None,
        key: str | None = None,
        **given: object,
    ) -> Any:
        """The reply as plain JSON, or a download's chunks. `given` fills the path and the query."""
        if "{campaign}" in route.path:
            given |= {
                "campaign": self.campaign(),
                "view": "table" if self.target.table_view else None,
            }
        query = {name: str(value) for name, value in given.items() if value is not None}
        try:
            data = b"" if body is None else msgspec.json.encode(body)
            "".join((*query.values(), self.target.member or "")).encode()
        except UnicodeError:
            raise Malformed("That holds bytes which are not text in this terminal.") from None
        path = {name: query.pop(name) for name in [*query] if f"{{{name}}}" in route.path}
        return self._send(route, Request(Caller(), path, query, data, key, upload))

    @abstractmethod
    def campaign(self) -> str:
        """Its id."""

    @abstractmethod
    def _send(self, route: Route, request: Request) -> Any: ...

    @abstractmethod
    def close(self) -> None: ...


class LocalBackend(Backend):
    """Whoever can open the store needs no token."""

    def __init__(self, store: str, target: Target, gateway: Gateway | None = None) -> None:
        super().__init__(target)
        self._store, self._gateway = store, gateway
        self._campaign: str | None = None

    def gateway(self, *, create: bool = False) -> Gateway:
        if not (create or ":" in self._store or Path(self._store).expanduser().exists()):
            advice = "Start one with kiledger new, or name another with --store or --server."
            raise WrongStore(f"There is no store at {self._store}. {advice}")
        settings = Settings(store=self._store, rate_limit=0)
        self._gateway = self._gateway or open_gateway(settings, create=create)
        return self._gateway

    def campaign(self) -> str:
        self._campaign = self._campaign or self._choose()
        return self._campaign

    def _choose(self) -> str:
        known = {listing.id: listing.name for listing in self.gateway().ledger.store.listings()}
        if self.target.campaign:
            return names.match(self.target.campaign, known, "campaign")
        if len(known) == 1:
            return next(iter(known))
        ask = f"Say which campaign with --campaign or KILEDGER_CAMPAIGN: {', '.join(known)}."
        raise Missing("unknown_campaign", ask if known else "Start a campaign with kiledger new.")

    def _send(self, route: Route, request: Request) -> Any:
        gateway = self.gateway(create=route.who is Who.ADMIN and route.method == "POST")
        caller = Caller(on_behalf_of=self.target.member, operator=True)
        reply = gateway.handle(route, structs.replace(request, caller=caller))
        return reply.chunks if isinstance(reply, Download) else plain(reply)

    def close(self) -> None:
        if self._gateway:
            self._gateway.ledger.store.close()
