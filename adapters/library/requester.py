"""The base of `Campaign`: who is calling, and how a route is called for them."""

from collections.abc import Generator
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

from msgspec import structs

from ...services.engine.seats import Caller
from ..api.replies import Reader
from .connection import Connection

T = TypeVar("T")


@dataclass(frozen=True)
class Requester:
    id: str
    name: str
    system: str
    token: str | None = field(repr=False, compare=False)
    _connection: Connection = field(repr=False)
    _caller: Caller = field(repr=False)

    def on_behalf_of(self, player: str) -> Self:
        """For a bot: the same campaign, acting for a member who is given by name or external id."""
        caller = structs.replace(self._caller, on_behalf_of=str(player))
        return replace(self, token=None, _caller=caller)

    def table_view(self) -> Self:
        """The same campaign, with replies that are fit to show to the whole table."""
        return replace(self, token=None, _caller=structs.replace(self._caller, table_view=True))

    def _call(
        self,
        route: str,
        reply: type[T],
        body: object = None,
        /,
        *,
        key: object = None,
        **given: object,
    ) -> T:
        given["campaign"], key = self.id, None if key is None else str(key)
        answer = self._connection.call(self._caller, route, given, body, key=key)
        return Reader(self.system).read(answer, reply)

    def _download(self, route: str, /, **given: object) -> Generator[bytes]:
        given["campaign"] = self.id
        return self._connection.download(self._connection.call(self._caller, route, given))
