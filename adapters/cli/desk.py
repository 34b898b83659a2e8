"""Calling the API from the command line, on a local store or through a server alike."""

from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any
from urllib.parse import parse_qsl, quote, urlsplit

import msgspec

from ...domain import names
from ...domain.refusals import Malformed, Missing
from ...domain.values import plain
from ...services.errors import Unavailable
from ...services.seats import Caller
from ..api.gateway import Gateway
from ..api.problems import Problem, problem
from ..api.routes import Download, Request, Route, Who
from ..api.table import ROUTES
from ..store.database import WrongStore
from ..wiring import Settings, open_gateway

if TYPE_CHECKING:
    import httpx

Parts = Mapping[str, object]


@dataclass(frozen=True)
class Place:
    campaign: str | None
    member: str | None
    table_view: bool


class Desk:
    """Routes are called by name. Replies are plain JSON."""

    def __init__(self, place: Place) -> None:
        self.place = place

    @property
    def campaign(self) -> str:
        raise NotImplementedError

    def call(
        self,
        route: str,
        body: object = None,
        *,
        path: Parts | None = None,
        upload: IO[bytes] | None = None,
        **query: object,
    ) -> Any:
        """A download comes back as an iterator of bytes."""
        declared = ROUTES[route]
        parts = {name: str(value) for name, value in (path or {}).items()}
        if "{campaign}" in declared.path:
            parts["campaign"] = self.campaign
            query["view"] = "table" if self.place.table_view else None
        given = {name: str(value) for name, value in query.items() if value is not None}
        try:
            data = b"" if body is None else msgspec.json.encode(body)
            "".join((*parts.values(), *given.values(), self.place.member or "")).encode()
        except UnicodeError:
            raise Malformed(
                "That holds bytes which are not text in this terminal's encoding."
            ) from None
        return self._send(declared, Request(Caller(), parts, given, data, upload=upload))

    def _send(self, route: Route, request: Request) -> Any:
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError


class LocalDesk(Desk):
    """Whoever can open the store needs no token."""

    def __init__(self, store: str, place: Place, gateway: Gateway | None = None) -> None:
        super().__init__(place)
        self._store, self._gateway = store, gateway

    def gateway(self, *, create: bool = False) -> Gateway:
        if not (create or ":" in self._store or Path(self._store).expanduser().exists()):
            advice = "Start one with kiledger new, or name another with --store or --server."
            raise WrongStore(f"There is no store at {self._store}. {advice}")
        settings = Settings(store=self._store, rate_limit=0)
        self._gateway = self._gateway or open_gateway(settings, create=create)
        return self._gateway

    @cached_property
    def campaign(self) -> str:  # pyright: ignore[reportIncompatibleMethodOverride]
        known = {listing.id: listing.name for listing in self.gateway().ledger.store.listings()}
        if self.place.campaign:
            return names.match(self.place.campaign, known, "campaign")
        if len(known) == 1:
            return next(iter(known))
        choices = f"Say which campaign with --campaign: {', '.join(known)}."
        raise Missing(
            "unknown_campaign", choices if known else "Start a campaign with kiledger new."
        )

    def _send(self, route: Route, request: Request) -> Any:
        gateway = self.gateway(create=route.who is Who.ADMIN and route.method == "POST")
        caller = Caller(on_behalf_of=self.place.member, operator=True)
        reply = gateway.handle(route, replace(request, caller=caller))
        return reply.chunks if isinstance(reply, Download) else plain(reply)

    def close(self) -> None:
        if self._gateway:
            self._gateway.ledger.store.close()


class RemoteDesk(Desk):
    def __init__(self, server: str, token: str | None, place: Place) -> None:
        import httpx

        url = urlsplit(server if "://" in server else f"http://{server}")
        link = dict(parse_qsl(url.fragment))
        super().__init__(replace(place, campaign=place.campaign or link.get("campaign")))
        self.url, self.token = (
            url._replace(fragment="").geturl().rstrip("/"),
            token or link.get("token"),
        )
        headers = {"Authorization": f"Bearer {quote(self.token)}"} if self.token else {}
        headers |= {"On-Behalf-Of": quote(place.member, errors="replace")} if place.member else {}
        self._http = httpx.Client(headers=headers, timeout=httpx.Timeout(10, read=300))

    @property
    def campaign(self) -> str:
        if self.place.campaign is None:
            raise Malformed(
                "Give the campaign's id with --campaign, or a member's link as --server."
            )
        return self.place.campaign

    def _send(self, route: Route, request: Request) -> Any:
        if route.media_type != "application/json":
            return self._download(route, request)
        with self._exchange(route, request) as reply:
            return msgspec.json.decode(reply.read())

    def _download(self, route: Route, request: Request) -> Iterator[bytes]:
        with self._exchange(route, request) as reply:
            yield from reply.iter_bytes()

    @contextmanager
    def _exchange(self, route: Route, request: Request) -> Generator["httpx.Response"]:
        import httpx

        url, content = self.url + route.url(request.path), request.upload or request.body
        try:
            with self._http.stream(
                route.method, url, params=request.query, content=content
            ) as reply:
                if reply.headers.get("content-type", "").startswith("application/problem+json"):
                    raise Problem(msgspec.json.decode(reply.read()))
                if not reply.is_success:
                    detail = f"{self.url} answered {reply.status_code}: is it a kiledger server?"
                    raise Problem(problem(502, "not_kiledger", detail))
                yield reply
        except (httpx.HTTPError, httpx.InvalidURL, msgspec.DecodeError) as error:
            raise Unavailable(f"No answer from a kiledger server at {self.url}: {error}") from None

    def close(self) -> None:
        self._http.close()
