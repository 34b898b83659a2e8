"""One member's place at one campaign."""

from collections.abc import AsyncGenerator, Iterable, Mapping
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Self, TypedDict, TypeVar, Unpack
from uuid import uuid4

from ...domain.commands import Command
from ...domain.odds import Preview
from ...domain.state import Identity, Role
from ...domain.values import Value
from ...projections.audit import AuditEntry
from ...services.audit import LARGEST_PAGE, Page
from ...services.codec import encode
from ...services.members import Invitation, MemberSheet
from ...services.points import Mark
from ...services.replay import Difference
from ...services.tracing import Trace
from ...services.what_if import WhatIf
from ..api import ROUTES
from ..api.campaigns import Timeline
from ..api.members import Me, Members
from ..api.play import Entries
from .following import follow
from .replies import Reader, State, UnknownCommand
from .wire import Ask, Wire

T = TypeVar("T")

Order = Command | Mapping[str, Any] | str  # a struct, its JSON, or a line of shorthand
Point = int | str | datetime  # an entry, `session:2`, `scene:2.3`, `bookmark:TITLE` or a time


class Filters(TypedDict, total=False):
    after: int
    before: int
    character: str
    by: str
    type: str
    event: str
    outcome: str
    session: int
    scene: int | str


@dataclass(frozen=True)
class Campaign:
    """Every method raises `Problem` when the service refuses, or cannot be reached."""

    _wire: Wire = field(repr=False)
    id: str
    token: str | None = field(repr=False)
    _for: str | None = None
    _table_view: bool = False
    _readers: list[Reader] = field(default_factory=list[Reader], repr=False, compare=False)

    def on_behalf_of(self, player: str) -> Self:
        """A bot's place as a player, given by name or external id."""
        return replace(self, _for=player)

    def table_view(self) -> Self:
        """The same place, with replies that are fit to show to the whole table."""
        return replace(self, _table_view=True)

    # Playing

    async def send(
        self, command: Order, *, key: str | None = None, expect: int | None = None
    ) -> AuditEntry:
        """Record a command once, however often it has to be sent.

        A `key` of your own, such as a chat message's id, keeps that true across your restarts.
        With `expect`, it is refused as `stale` unless that is the last entry.
        """
        if isinstance(command, str):
            return await self.say(command, key=key, expect=expect)
        return await self._record("send_command", AuditEntry, _json(command), key, expect)

    async def say(
        self, text: str, *, key: str | None = None, expect: int | None = None
    ) -> AuditEntry:
        """`send` a line of shorthand."""
        return await self._record("say", AuditEntry, {"text": text}, key, expect)

    async def batch(
        self,
        commands: Iterable[Command | Mapping[str, Any]],
        *,
        key: str | None = None,
        expect: int | None = None,
    ) -> list[AuditEntry]:
        """`send` several, to be kept all or none. Typed dice only."""
        body = [_json(command) for command in commands]
        return (await self._record("send_batch", Entries, body, key, expect)).entries

    async def parse(self, text: str) -> Command:
        """The command that a line of shorthand means. Nothing is recorded."""
        return (await self._read("parse_shorthand", _Parsed, {"text": text})).command

    async def preview(self, command: Order) -> Preview:
        """A roll's pool and exact odds. Nothing is recorded."""
        return await self._read("preview_roll", Preview, await self._spelt(command))

    # Reading

    async def state(self, at: Point | None = None) -> State:
        """The whole table. To miss nothing, `follow` from its `entry`."""
        reply = await self._wire.call(self._ask("get_campaign", at=_point(at)))
        self._readers[:] = [Reader(Reader().read(reply, State).system)]
        return self._readers[0].read(reply, State)

    async def sheet(self, character: str, at: Point | None = None) -> Identity:
        """An instance of the game's own sheet, such as `domain.seln.state.Sheet`."""
        return await self._read("get_sheet", Identity, character=character, at=_point(at))

    async def entry(self, number: int) -> AuditEntry:
        return await self._read("get_entry", AuditEntry, entry=number)

    async def entries(
        self,
        *,
        newest_first: bool = False,
        limit: int | None = None,
        changes: bool = False,
        **filters: Unpack[Filters],
    ) -> AsyncGenerator[AuditEntry]:
        """The entries that pass every filter, fetched a page at a time."""
        order, cursor = ("desc", "before") if newest_first else ("asc", "after")
        query: dict[str, Any] = {**filters, "order": order, "include": _include(changes)}
        while limit != 0:
            size = min(limit or LARGEST_PAGE, LARGEST_PAGE)
            page = await self._read("list_entries", Page, limit=size, **query)
            for entry in page.entries:
                yield entry
            if page.next is None:
                return
            query[cursor], limit = page.next, limit and limit - len(page.entries)

    async def follow(
        self, after: int | None = None, *, changes: bool = False
    ) -> AsyncGenerator[AuditEntry]:
        """Each entry above `after`, or from now on: once, in order, and for ever.

        Once begun it outlasts any outage, and ends only in a refusal, as of a revoked token.
        """
        after = (await self.state()).entry if after is None else after
        reader, ask = await self._reader(), self._ask("follow_entries", include=_include(changes))
        async with aclosing(follow(self._wire, ask, after)) as entries:
            async for entry in entries:
                yield reader.read(entry, AuditEntry)

    async def timeline(self) -> list[Mark]:
        """Where each Session and Scene begins, and each bookmark lies."""
        return (await self._read("get_timeline", Timeline)).marks

    async def difference(self, start: Point, end: Point | None = None) -> Difference:
        """Each value that differs between two points, or between one and now."""
        span = {"from": _point(start), "to": _point(end)}
        return await self._read("get_difference", Difference, None, **span)

    async def trace(self, number: int) -> Trace:
        """The entries behind a roll and, for the Storyteller, those that depend on it."""
        return await self._read("trace_entry", Trace, entry=number)

    async def what_if(
        self, *, without: Iterable[int] = (), insert: Order | None = None, after: int | None = None
    ) -> WhatIf:
        """What would have gone otherwise. Each remedy in the reply can be given to `send`."""
        body = {"without": [*without], "insert": insert and await self._spelt(insert)}
        return await self._read("ask_what_if", WhatIf, body | {"after": after})

    # Members

    async def me(self) -> Me:
        return await self._read("who_am_i", Me)

    async def members(self) -> list[MemberSheet]:
        return (await self._read("list_members", Members)).members

    async def admit(
        self, name: str, role: Role = "player", *, external_id: str | None = None
    ) -> Invitation:
        """If the reply is lost after it was recorded, `reissue` gives the member a token."""
        body = {"name": name, "role": role, "external_id": external_id}
        return await self._change("admit_member", Invitation, body)

    async def reissue(self, member: str) -> Invitation:
        return await self._change("reissue_token", Invitation, member=member)

    async def revoke(self, member: str) -> MemberSheet:
        return await self._change("revoke_token", MemberSheet, member=member)

    # The three kinds of call, which differ in whether they may be sent twice

    async def _read(self, route: str, reply: type[T], body: object = None, **given: object) -> T:
        return await self._call(self._ask(route, body, **given), reply)

    async def _record(
        self, route: str, reply: type[T], body: object, key: str | None, expect: int | None
    ) -> T:
        ask = self._ask(route, body, expect=expect)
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

    async def _spelt(self, command: Order) -> object:
        return _json(await self.parse(command) if isinstance(command, str) else command)

    def _ask(self, name: str, body: object = None, **given: object) -> Ask:
        route = ROUTES[name]
        path = {part: given.pop(part) for part in [*given] if f"{{{part}}}" in route.path}
        query = given | {"view": "table" if self._table_view else None}
        data = b"" if body is None else encode(body)
        path["campaign"] = self.id
        return Ask(route, self.token, path, query, data, self._for, repeatable=True)


class _Parsed(Value):
    command: Command


def _json(command: Command | Mapping[str, Any]) -> object:
    if isinstance(command, UnknownCommand):
        return command.fields
    return command if isinstance(command, Command) else dict(command)


def _point(point: Point | None) -> object:
    return point.astimezone().isoformat() if isinstance(point, datetime) else point


def _include(changes: bool) -> str | None:
    return "changes" if changes else None
