"""A service as a whole: its games, its campaigns, and the way in to each."""

from collections.abc import AsyncGenerator, AsyncIterable, Mapping
from contextlib import asynccontextmanager
from typing import Any, Self, TypeVar
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

import httpx

from ...services.archiving.erasing import Erasure
from ...services.engine.codec import encode
from ...services.playing.members import OpenedCampaign
from ..api.campaigns import Campaigns, Listed
from ..api.registry import ROUTES
from ..api.replies import Reader
from ..api.systems import System, Systems, SystemTitle
from .campaign import Campaign
from .wire import Ask, Patience, Wire

T = TypeVar("T")

# No bound on connections, since each follower holds one. An idle one is dropped well before the
# service would drop it, because a write without a key could not be sent again.
_LIMITS = httpx.Limits(max_connections=None, max_keepalive_connections=20, keepalive_expiry=2)


class Client:
    """Use it in `async with`, or call `aclose`. Its campaigns share its connections.

    `admin_token` is needed only to create, list, import and erase campaigns. Give an `http` client
    of your own for a proxy or a private certificate authority; it stays yours to close.
    """

    def __init__(
        self,
        url: str,
        admin_token: str | None = None,
        *,
        patience: Patience | None = None,
        http: httpx.AsyncClient | None = None,
    ) -> None:
        address = _address(url)
        self._admin_token, self._borrowed = admin_token, http is not None
        http = http or httpx.AsyncClient(limits=_LIMITS)
        self._wire = Wire(address, http, patience or Patience())

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        if not self._borrowed:
            await self._wire.http.aclose()

    def campaign(self, id: str, token: str | None) -> Campaign:
        """A campaign, as the member with this token. Nothing is sent until it is used."""
        return Campaign(self._wire, id, token)

    async def systems(self) -> list[SystemTitle]:
        """The games that the service knows."""
        return (await self._call(Ask(ROUTES["list_systems"], repeatable=True), Systems)).systems

    async def system(self, system: str) -> System:
        """A game's commands and house rules, with their JSON Schemas."""
        ask = Ask(ROUTES["get_system"], path={"system": system}, repeatable=True)
        return await self._call(ask, System)

    async def campaigns(self) -> list[Listed]:
        ask = Ask(ROUTES["list_campaigns"], self._admin_token, repeatable=True)
        return (await self._call(ask, Campaigns)).campaigns

    async def create_campaign(
        self,
        name: str,
        *,
        system: str = "seln",
        rules: Mapping[str, Any] | None = None,
        storyteller: str = "Storyteller",
    ) -> OpenedCampaign:
        """Start a campaign. Keep the reply's `token`, the Storyteller's: it is shown only once."""
        new = {"name": name, "system": system, "rules": {**(rules or {})}}
        body = encode(new | {"storyteller": storyteller})
        ask = Ask(ROUTES["create_campaign"], self._admin_token, body=body)
        return await self._call(ask, OpenedCampaign)

    async def import_campaign(
        self,
        export: bytes | AsyncIterable[bytes],
        *,
        name: str | None = None,
        key: str | None = None,
    ) -> OpenedCampaign:
        """Start a campaign from a Storyteller's export."""
        ask = Ask(
            ROUTES["import_campaign"],
            self._admin_token,
            query={"name": name},
            body=export,
            key=key or uuid4().hex,
            repeatable=True,
        )
        return await self._call(ask, OpenedCampaign)

    async def erase_campaign(self, id: str) -> Erasure:
        """Remove a campaign for good, as the admin. It takes the whole id."""
        return await self.campaign(id, self._admin_token).erase(confirm=id)

    async def _call(self, ask: Ask, reply: type[T]) -> T:
        return Reader().read(await self._wire.call(ask), reply)


@asynccontextmanager
async def connect(
    link: str, *, patience: Patience | None = None, http: httpx.AsyncClient | None = None
) -> AsyncGenerator[Campaign]:
    """The campaign of a member's link, such as `https://host/#campaign=ID&token=TOKEN`."""
    given = dict(parse_qsl(link.strip().partition("#")[2]))
    if not given.keys() >= {"campaign", "token"}:
        raise ValueError("A member's link ends in #campaign=ID&token=TOKEN.")
    async with Client(link, patience=patience, http=http) as client:
        yield client.campaign(given["campaign"], given["token"])


def _address(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("A service's address starts with http:// or https://, and a host.")
    if "@" in parts.netloc:
        raise ValueError("A user name in the address would take the place of the token.")
    return parts._replace(query="", fragment="").geturl().rstrip("/")
