"""The base of `Campaign`: who is calling, and how a route is called for them."""

from dataclasses import dataclass, field, replace
from typing import Self, TypeVar
from uuid import uuid4

from ...services.engine.codec import encode
from ..api.calling import Point, include, written
from ..api.registry import ROUTES
from ..api.replies import Reader, State
from .wire import Ask, Wire

T = TypeVar("T")


@dataclass(frozen=True)
class Requester:
    _wire: Wire = field(repr=False)
    id: str
    token: str | None = field(repr=False)
    _for: str | None = None
    _table_view: bool = False
    _readers: list[Reader] = field(default_factory=list[Reader], repr=False, compare=False)

    def on_behalf_of(self, player: str) -> Self:
        """For a bot: the same campaign, acting for a member who is given by name or external id."""
        return replace(self, _for=player)

    def table_view(self) -> Self:
        """The same campaign, with replies that are fit to show to the whole table."""
        return replace(self, _table_view=True)

    async def state(self, *, at: Point | None = None) -> State:
        """The whole table. To miss nothing, `follow` from its `entry`."""
        reply = await self._wire.call(self._ask("get_campaign", at=written(at)))
        self._readers[:] = [Reader(Reader().read(reply, State).system)]
        return self._readers[0].read(reply, State)

    # The three kinds of call, which differ in whether they may be sent twice

    async def _read(self, route: str, reply: type[T], body: object = None, **given: object) -> T:
        return await self._call(self._ask(route, body, **given), reply)

    async def _record(
        self,
        route: str,
        reply: type[T],
        body: object,
        key: str | None,
        expect: int | None,
        patch: bool = False,
    ) -> T:
        ask = self._ask(route, body, expect=expect, include=include(False, patch))
        return await self._call(replace(ask, key=key or uuid4().hex), reply)

    async def _change(self, route: str, reply: type[T], body: object = None, **given: object) -> T:
        return await self._call(replace(self._ask(route, body, **given), repeatable=False), reply)

    async def _call(self, ask: Ask, reply: type[T]) -> T:
        reader = await self._reader()  # first, so that nothing can fail after a write
        return reader.read(await self._wire.call(ask), reply)

    async def _reader(self) -> Reader:
        if not self._readers:
            await self.state()
        return self._readers[0]

    def _ask(self, name: str, body: object = None, **given: object) -> Ask:
        route = ROUTES[name]
        path = {part: given.pop(part) for part in [*given] if f"{{{part}}}" in route.path}
        query = given | {"view": "table" if self._table_view else None}
        data = b"" if body is None else encode(body)
        path["campaign"] = self.id
        return Ask(route, self.token, path, query, data, self._for, repeatable=True)
