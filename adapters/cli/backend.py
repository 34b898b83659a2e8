"""Calling the API from the command line, on a local store or through a server alike."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import IO, Any, NamedTuple

from ...domain.core.refusals import Missing
from ...services.engine.seats import Caller
from ..api.calling import request_for
from ..api.gateway import Gateway
from ..api.routes import Request, Route, Who
from ..library import local
from ..store.database import WrongStore
from ..wiring import Settings, open_gateway


class Target(NamedTuple):
    campaign: str | None
    member: str | None = None
    table_view: bool = False


class Backend(ABC):
    # Both are None for a local store.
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
            view = "table" if self.target.table_view else None
            given |= {"campaign": given.get("campaign") or self.campaign(), "view": view}
        # Only a local store reads the caller. A server goes by the request's headers.
        caller = Caller(on_behalf_of=self.target.member, operator=True)
        return self._send(route, request_for(route, caller, given, body, key, upload))

    @abstractmethod
    def campaign(self) -> str:
        """The id of the campaign that the command is for."""

    @abstractmethod
    def _send(self, route: Route, request: Request) -> Any: ...

    @abstractmethod
    def close(self) -> None: ...


class LocalBackend(Backend):
    """The backend for a store on this machine. Whoever can open the store needs no token."""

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
        store = self.gateway().ledger.store
        if self.target.campaign or len(listings := store.listings()) == 1:
            return local.find_campaign(store, self.target.campaign or None)
        ids = ", ".join(listing.id for listing in listings)
        ask = f"Say which campaign with --campaign or KILEDGER_CAMPAIGN: {ids}."
        raise Missing("unknown_campaign", ask if ids else "Start a campaign with kiledger new.")

    def _send(self, route: Route, request: Request) -> Any:
        gateway = self.gateway(create=route.who is Who.ADMIN and route.method == "POST")
        return local.answer(gateway, route, request)

    def close(self) -> None:
        if self._gateway:
            self._gateway.ledger.store.close()
