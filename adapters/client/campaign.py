"""A campaign on a server, as one member sees it."""

from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing
from typing import Any, TypeVar, Unpack

from msgspec import UNSET, UnsetType

from ...domain.common.travelling import CharacterDocument
from ...domain.common.void import Choice
from ...domain.core.commands import Command
from ...domain.core.odds import Preview
from ...domain.core.state import Identity, Role
from ...projections.audit import AuditEntry
from ...projections.fold import Projection
from ...projections.statistics import Statistics
from ...projections.verification import Verification
from ...services.archiving.erasing import Erasure
from ...services.auditing.audit import LARGEST_PAGE, Page
from ...services.auditing.points import Mark
from ...services.auditing.replay import Difference
from ...services.auditing.tracing import Trace
from ...services.auditing.what_if import WhatIf
from ...services.auditing.whispers import Whispers, WhisperSheet
from ...services.auditing.why import ValueHistory
from ...services.playing.forgetting import Forgotten
from ...services.playing.members import Invitation, MemberChange, MemberSheet, OpenedCampaign
from ...services.playing.passes import Claim, LinkCode, Ticket
from ..api.audit import KnownNames
from ..api.calling import (
    Document,
    Filters,
    Order,
    Point,
    batch_of,
    body_of,
    importing,
    include,
    written,
)
from ..api.campaigns import Timeline
from ..api.members import Me, Members
from ..api.play import Entries, Parsed
from ..api.replies import Reader
from .following import follow
from .requester import Requester

T = TypeVar("T")


class Campaign(Requester):
    """Every method raises `Problem` when the service refuses, or cannot be reached."""

    # Playing

    async def send(
        self,
        command: Order,
        *,
        key: str | None = None,
        expect: int | None = None,
        patch: bool = False,
    ) -> AuditEntry:
        """Record a command once, however often it has to be sent.

        A `key` of your own, such as a chat message's id, keeps that true across your restarts.
        With `expect`, it is refused as `stale` unless that is the last entry.
        """
        if isinstance(command, str):
            return await self._record("say", AuditEntry, {"text": command}, key, expect, patch)
        return await self._record("send_command", AuditEntry, body_of(command), key, expect, patch)

    async def batch(
        self,
        commands: Iterable[Order],
        *,
        key: str | None = None,
        expect: int | None = None,
        patch: bool = False,
    ) -> list[AuditEntry]:
        """Send several commands, of which all are recorded or none. Rolls need typed dice."""
        body = batch_of(commands)
        return (await self._record("send_batch", Entries, body, key, expect, patch)).entries

    async def parse(self, text: str) -> Command:
        """The command that a line of shorthand means. Nothing is recorded."""
        return (await self._read("parse_shorthand", Parsed, {"text": text})).command

    async def preview(self, command: Order) -> Preview:
        """A roll's pool and exact odds. Nothing is recorded."""
        return await self._read("preview_roll", Preview, await self._parsed_body(command))

    # Reading

    async def sheet(self, character: str, *, at: Point | None = None) -> Identity:
        """A character's sheet, in the game's own class, such as `domain.seln.state.Sheet`."""
        return await self._read("get_sheet", Identity, character=character, at=written(at))

    async def entry(self, number: int, *, at: Point | None = None) -> AuditEntry:
        """One entry. With `at`, as it stood then: before any later reveal, correction or void."""
        return await self._read("get_entry", AuditEntry, entry=number, at=written(at))

    async def entries(
        self,
        *,
        newest_first: bool = False,
        limit: int | None = None,
        changes: bool = False,
        patch: bool = False,
        at: Point | None = None,
        **filters: Unpack[Filters],
    ) -> AsyncGenerator[AuditEntry]:
        """The entries that pass every filter, now or as they stood `at`, a page at a time."""
        order, cursor = ("desc", "before") if newest_first else ("asc", "after")
        query: dict[str, Any] = {**filters, "order": order, "include": include(changes, patch)}
        query["at"] = written(at)
        while limit != 0:
            size = min(limit or LARGEST_PAGE, LARGEST_PAGE)
            page = await self._read("list_entries", Page, limit=size, **query)
            for entry in page.entries:
                yield entry
            if page.next is None:
                return
            query[cursor], limit = page.next, limit and limit - len(page.entries)

    async def follow(
        self,
        *,
        after: int | None = None,
        changes: bool = False,
        patch: bool = False,
        hash: str | None = None,
    ) -> AsyncGenerator[AuditEntry]:
        """Each entry above `after`, or from now on: once, in order, and for ever.

        Once begun it outlasts any outage. Only a refusal ends it, such as for a revoked token.
        Give the `hash` of entry `after` too, to be refused as `stale` if a restore has replaced it.
        """
        if after is None:
            now = await self.state()
            after, hash = now.entry, now.hash
        reader = await self._reader()
        ask = self._ask("follow_entries", include=include(changes, patch))
        async with aclosing(follow(self._wire, ask, after, hash)) as entries:
            async for entry in entries:
                yield reader.read(entry, AuditEntry)

    async def project(
        self,
        projection: Projection[T],
        *,
        at: Point | None = None,
        changes: bool = False,
        **filters: Unpack[Filters],
    ) -> T:
        """Fold the entries that pass every filter, as they stand now or stood `at` a point."""
        last, state = (await self.state(at=at)).entry, projection.start()
        async for entry in self.entries(at=last, changes=changes, **filters):
            state = projection.step(state, entry)
        return state

    async def names(self, *, at: Point | None = None) -> list[str]:
        """Every name that the `character` filter knows: fallen foes' and former ones too."""
        return (await self._read("list_names", KnownNames, at=written(at))).names

    async def timeline(self) -> list[Mark]:
        """Where each Session and Scene begins, and each bookmark lies."""
        return (await self._read("get_timeline", Timeline)).marks

    async def difference(self, start: Point, end: Point | None = None) -> Difference:
        """Each value that differs between two points, or between one and now."""
        span = {"from": written(start), "to": written(end)}
        return await self._read("get_difference", Difference, None, **span)

    async def history(
        self,
        of: str | None = None,
        value: str | None = None,
        *,
        before: int | None = None,
        limit: int | None = None,
        at: Point | None = None,
    ) -> ValueHistory:
        """The entries that changed a value, newest first: `history("Mei", "fire charge")`.

        `of` names a character or a foe. Without it, `value` is the table's or starts with a name.
        For the next page, give the reply's `next` as `before`.
        """
        query = {"of": of, "value": value, "before": before, "limit": limit, "at": written(at)}
        return await self._read("get_history", ValueHistory, None, **query)

    async def trace(self, number: int) -> Trace:
        """The entries behind a roll and, for the Storyteller, those that depend on it."""
        return await self._read("trace_entry", Trace, entry=number)

    async def what_if(
        self,
        *,
        without: Iterable[int] = (),
        insert: Order | None = None,
        after: int | None = None,
        dependents: Choice = "keep",
    ) -> WhatIf:
        """What would have gone otherwise. Each remedy in the reply can be given to `send`."""
        body = {"without": [*without], "insert": insert and body_of(insert), "after": after}
        return await self._read("ask_what_if", WhatIf, body | {"dependents": dependents})

    # Members

    async def me(self) -> Me:
        return await self._read("who_am_i", Me)

    async def members(self) -> list[MemberSheet]:
        return (await self._read("list_members", Members)).members

    async def admit(
        self,
        name: str,
        role: Role = "player",
        *,
        external_id: str | None = None,
        trusted: bool = False,
    ) -> Invitation:
        """Add a member, and get their token. If the reply is lost, `reissue` makes another."""
        body = {"name": name, "role": role, "external_id": external_id, "trusted": trusted}
        return await self._change("admit_member", Invitation, body)

    async def reissue(self, member: str) -> Invitation:
        return await self._change("reissue_token", Invitation, member=member)

    async def revoke(self, member: str) -> MemberSheet:
        return await self._change("revoke_token", MemberSheet, member=member)

    async def change_member(
        self,
        member: str,
        *,
        name: str | UnsetType = UNSET,
        external_id: str | UnsetType | None = UNSET,
    ) -> MemberSheet:
        """Change a member's name, external id or both. An `external_id` of None removes it."""
        body = MemberChange(name, external_id)
        return await self._change("change_member", MemberSheet, body, member=member)

    async def link_code(self, member: str) -> LinkCode:
        """A one-time code with which a member links an account through a trusted bot."""
        return await self._read("make_link_code", LinkCode, member=member)

    async def claim(self, code: str, external_id: str) -> MemberSheet:
        """For a trusted bot: link an account to the member for whom `code` was made."""
        return await self._change("claim_seat", MemberSheet, Claim(code, external_id))

    async def stream_ticket(self) -> Ticket:
        """A ticket that opens this member's stream from a browser, in place of their token."""
        return await self._read("make_stream_ticket", Ticket)

    async def forget(self, member: str) -> Forgotten:
        """End a member's token, and remove their name and external id. Their entries stay."""
        return await self._change("forget_member", Forgotten, member=member)

    async def whispers(
        self, *, after: int = 0, at: Point | None = None
    ) -> AsyncGenerator[WhisperSheet]:
        """The whispers from or to this member, oldest first. A Storyteller gets everyone's."""
        query: dict[str, Any] = {"after": after, "at": written(at)}
        while query["after"] is not None:
            page = await self._read("list_whispers", Whispers, **query)
            for whisper in page.whispers:
                yield whisper
            query["after"] = page.next

    # Moving a character

    async def export_character(
        self, character: str, *, at: Point | None = None
    ) -> CharacterDocument:
        asked = {"character": character, "at": written(at)}
        return await self._read("export_character", CharacterDocument, None, **asked)

    async def import_character(
        self,
        document: Document,
        *,
        name: str | None = None,
        player: str | None = None,
        key: str | None = None,
    ) -> AuditEntry:
        """Bring in a character that was exported from another campaign of this game."""
        return (await self.batch(importing(document, name, player), key=key))[0]

    # The record as a whole

    async def statistics(
        self, *, session: int | None = None, character: str | None = None
    ) -> Statistics:
        """Dice and outcomes, observed against expected."""
        return await self._read("get_statistics", Statistics, session=session, character=character)

    async def verify(self, *, head: str | None = None, rules: bool = False) -> Verification:
        """Have the service check its hashes and dice, against a hash noted earlier if given.

        With `rules`, it also checks that every entry follows from the game's rules.
        """
        return await self._read("verify_campaign", Verification, head=head, rules=rules or None)

    async def recap(self, *, session: int | None = None) -> str:
        """A Session retold in Markdown: the latest, unless another is given."""
        return (await self._wire.whole(self._ask("get_recap", session=session))).decode()

    def export_csv(self, **filters: Unpack[Filters]) -> AsyncGenerator[bytes]:
        """The entries that pass every filter, in chunks to write to a file."""
        return self._wire.download(self._ask("export_csv", **filters))

    def export(self) -> AsyncGenerator[bytes]:
        """The whole record, in chunks to write to a file or to give to `import_campaign`."""
        return self._wire.download(self._ask("export_campaign"))

    async def fork(
        self, *, at: Point | None = None, name: str | None = None, key: str | None = None
    ) -> OpenedCampaign:
        """A new campaign, from this one as it stood at any point."""
        return await self._record(
            "fork_campaign", OpenedCampaign, {"at": written(at), "name": name}, key, None
        )

    async def erase(self, *, confirm: str) -> Erasure:
        """Remove the campaign for good, if `confirm` is its id. `export` it first."""
        # Not through `_change`, which reads the state: that fails for an admin, or if damaged.
        reply = await self._wire.call(self._ask("erase_campaign", confirm=confirm))
        return Reader().read(reply, Erasure)

    async def _parsed_body(self, command: Order) -> object:
        return body_of(await self.parse(command) if isinstance(command, str) else command)
