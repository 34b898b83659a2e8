"""A campaign in a store, as one member sees it, with the async client's methods."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, Generic, Unpack, cast

from msgspec import UNSET, UnsetType
from typing_extensions import TypeVar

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
from ...services.engine.seats import Caller, seat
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
from ..api.live import require_reached
from ..api.members import Me, Members
from ..api.play import Entries, Parsed
from ..api.replies import State
from .connection import Connection, outlasting_outages
from .requester import Requester

T = TypeVar("T")
SheetT = TypeVar("SheetT", bound=Identity, default=Any)


@dataclass(frozen=True)
class Campaign(Requester, Generic[SheetT]):
    """Every method raises `Problem` when it is refused, or the store cannot be used.

    `token` lets the Storyteller in through a server. It is known only to the `Campaign` that
    comes from creating, importing or forking one.
    """

    # Playing

    def send(
        self,
        command: Order,
        *,
        key: str | None = None,
        expect: int | None = None,
        patch: bool = False,
    ) -> AuditEntry:
        """Record a command. Sent again under the same `key`, it is recorded only once.

        With `expect`, it is refused as `stale` unless that is the last entry.
        """
        terms = {"key": key, "expect": expect, "include": include(False, patch)}
        if isinstance(command, str):
            return self._call("say", AuditEntry, {"text": command}, **terms)
        return self._call("send_command", AuditEntry, body_of(command), **terms)

    def batch(
        self,
        commands: Iterable[Order],
        *,
        key: str | None = None,
        expect: int | None = None,
        patch: bool = False,
    ) -> list[AuditEntry]:
        """Send several commands, of which all are recorded or none. Rolls need typed dice."""
        terms = {"key": key, "expect": expect, "include": include(False, patch)}
        return self._call("send_batch", Entries, batch_of(commands), **terms).entries

    def parse(self, text: str) -> Command:
        """The command that a line of shorthand means. Nothing is recorded."""
        return self._call("parse_shorthand", Parsed, {"text": text}).command

    def preview(self, command: Order) -> Preview:
        """A roll's pool and exact odds. Nothing is recorded."""
        return self._call("preview_roll", Preview, self._parsed_body(command))

    # Reading

    def state(self, *, at: Point | None = None) -> State:
        """The whole table. To miss nothing, `follow` from its `entry`."""
        return self._call("get_campaign", State, at=written(at))

    def sheet(self, character: str, *, at: Point | None = None) -> SheetT:
        """A character's sheet, in the game's own class, such as `domain.seln.state.Sheet`."""
        sheet = self._call("get_sheet", Identity, character=character, at=written(at))
        return cast("SheetT", sheet)

    def entry(self, number: int, *, at: Point | None = None) -> AuditEntry:
        """One entry. With `at`, as it stood then: before any later reveal, correction or void."""
        return self._call("get_entry", AuditEntry, entry=number, at=written(at))

    def entries(
        self,
        *,
        newest_first: bool = False,
        limit: int | None = None,
        changes: bool = False,
        patch: bool = False,
        at: Point | None = None,
        **filters: Unpack[Filters],
    ) -> Generator[AuditEntry]:
        """The entries that pass every filter, now or as they stood `at`, a page at a time."""
        order, cursor = ("desc", "before") if newest_first else ("asc", "after")
        query: dict[str, Any] = {**filters, "order": order, "include": include(changes, patch)}
        query["at"] = written(at)
        while limit != 0:
            size = min(limit or LARGEST_PAGE, LARGEST_PAGE)
            page = self._call("list_entries", Page, limit=size, **query)
            yield from page.entries
            if page.next is None:
                return
            query[cursor], limit = page.next, limit and limit - len(page.entries)

    def follow(
        self,
        *,
        after: int | None = None,
        changes: bool = False,
        patch: bool = False,
        hash: str | None = None,
    ) -> Generator[AuditEntry]:
        """Each entry above `after`, or from now on: once, in order, whichever process wrote it.

        It waits for the next, outlasts any outage, and ends when the ledger is closed.
        Give the `hash` of entry `after` too, to be refused as `stale` if a restore has replaced it.
        """
        return self._follow(self.state().entry if after is None else after, hash, changes, patch)

    def _follow(
        self, after: int, hash: str | None, changes: bool, patch: bool
    ) -> Generator[AuditEntry]:
        for _ in self._connection.turns():
            with outlasting_outages():
                news = self.entries(after=after, changes=changes, patch=patch)
                first = [*islice(news, 1)]  # so that a wrong `after` is refused as any query is
                with self._connection.using():
                    require_reached(self._connection.gateway.ledger.load(self.id), int(after), hash)
                for entry in chain(first, news):
                    yield entry
                    after, hash = entry.number, entry.hash

    def project(
        self,
        projection: Projection[T],
        *,
        at: Point | None = None,
        changes: bool = False,
        **filters: Unpack[Filters],
    ) -> T:
        """Fold the entries that pass every filter, as they stand now or stood `at` a point."""
        last = self.state(at=at).entry  # so that every page is read at the same entry
        return projection.fold(self.entries(at=last, changes=changes, **filters))

    def names(self, *, at: Point | None = None) -> list[str]:
        """Every name that the `character` filter knows: fallen foes' and former ones too."""
        return self._call("list_names", KnownNames, at=written(at)).names

    def timeline(self) -> list[Mark]:
        """Where each Session and Scene begins, and each bookmark lies."""
        return self._call("get_timeline", Timeline).marks

    def difference(self, start: Point, end: Point | None = None) -> Difference:
        """Each value that differs between two points, or between one and now."""
        span = {"from": written(start), "to": written(end)}
        return self._call("get_difference", Difference, None, **span)

    def history(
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
        return self._call("get_history", ValueHistory, None, **query)

    def trace(self, number: int) -> Trace:
        """The entries behind a roll and, for the Storyteller, those that depend on it."""
        return self._call("trace_entry", Trace, entry=number)

    def what_if(
        self,
        *,
        without: Iterable[int] = (),
        insert: Order | None = None,
        after: int | None = None,
        dependents: Choice = "keep",
    ) -> WhatIf:
        """What would have gone otherwise. Each remedy in the reply can be given to `send`."""
        body = {"without": [*without], "insert": insert and body_of(insert), "after": after}
        return self._call("ask_what_if", WhatIf, body | {"dependents": dependents})

    # Members

    def me(self) -> Me:
        return self._call("who_am_i", Me)

    def members(self) -> list[MemberSheet]:
        return self._call("list_members", Members).members

    def admit(
        self,
        name: str,
        role: Role = "player",
        *,
        external_id: str | None = None,
        trusted: bool = False,
    ) -> Invitation:
        """Add a member. Their `token` is for a server: `ledger.campaign(member=…)` needs none."""
        body = {"name": name, "role": role, "external_id": external_id, "trusted": trusted}
        return self._call("admit_member", Invitation, body)

    def reissue(self, member: str) -> Invitation:
        return self._call("reissue_token", Invitation, member=member)

    def revoke(self, member: str) -> MemberSheet:
        return self._call("revoke_token", MemberSheet, member=member)

    def change_member(
        self,
        member: str,
        *,
        name: str | UnsetType = UNSET,
        external_id: str | UnsetType | None = UNSET,
    ) -> MemberSheet:
        """Change a member's name, external id or both. An `external_id` of None removes it."""
        return self._call(
            "change_member", MemberSheet, MemberChange(name, external_id), member=member
        )

    def link_code(self, member: str) -> LinkCode:
        """A one-time code with which a member links an account through a trusted bot."""
        return self._call("make_link_code", LinkCode, member=member)

    def claim(self, code: str, external_id: str) -> MemberSheet:
        """For a trusted bot: link an account to the member for whom `code` was made."""
        return self._call("claim_seat", MemberSheet, Claim(code, external_id))

    def stream_ticket(self) -> Ticket:
        """A ticket that opens this member's stream from a browser, in place of their token."""
        return self._call("make_stream_ticket", Ticket)

    def forget(self, member: str) -> Forgotten:
        """End a member's token, and remove their name and external id. Their entries stay."""
        return self._call("forget_member", Forgotten, member=member)

    def whispers(self, *, after: int = 0, at: Point | None = None) -> Generator[WhisperSheet]:
        """The whispers from or to this member, oldest first. A Storyteller gets everyone's."""
        query: dict[str, Any] = {"after": after, "at": written(at)}
        while query["after"] is not None:
            page = self._call("list_whispers", Whispers, **query)
            yield from page.whispers
            query["after"] = page.next

    # Moving a character

    def export_character(self, character: str, *, at: Point | None = None) -> CharacterDocument:
        return self._call(
            "export_character", CharacterDocument, character=character, at=written(at)
        )

    def import_character(
        self,
        document: Document,
        *,
        name: str | None = None,
        player: str | None = None,
        key: str | None = None,
    ) -> AuditEntry:
        """Bring in a character that was exported from another campaign of this game."""
        return self.batch(importing(document, name, player), key=key)[0]

    # The record as a whole

    def statistics(self, *, session: int | None = None, character: str | None = None) -> Statistics:
        """Dice and outcomes, observed against expected."""
        return self._call("get_statistics", Statistics, session=session, character=character)

    def verify(self, *, head: str | None = None, rules: bool = False) -> Verification:
        """Check the hashes and the dice, against a hash noted earlier if one is given.

        With `rules`, also check that every entry follows from the game's rules.
        """
        return self._call("verify_campaign", Verification, head=head, rules=rules or None)

    def recap(self, *, session: int | None = None) -> str:
        """A Session retold in Markdown: the latest, unless another is given."""
        return b"".join(self._download("get_recap", session=session)).decode()

    def export_csv(self, **filters: Unpack[Filters]) -> Generator[bytes]:
        """The entries that pass every filter, in chunks to write to a file."""
        return self._download("export_csv", **filters)

    def export(self) -> Generator[bytes]:
        """The whole record, in chunks to write to a file or to give to `import_campaign`."""
        return self._download("export_campaign")

    def fork(
        self, *, at: Point | None = None, name: str | None = None, key: str | None = None
    ) -> "Campaign[SheetT]":
        """A new campaign, from this one as it stood at any point."""
        new = {"at": written(at), "name": name}
        opened = self._call("fork_campaign", OpenedCampaign, new, key=key)
        fork = join(self._connection, opened.id, token=opened.token)
        return fork.table_view() if self._caller.table_view else fork

    def erase(self, *, confirm: str) -> Erasure:
        """Remove the campaign for good, if `confirm` is its id. `export` it first."""
        return self._call("erase_campaign", Erasure, confirm=confirm)

    def _parsed_body(self, command: Order) -> object:
        return body_of(self.parse(command) if isinstance(command, str) else command)


def join(
    connection: Connection, id: str, *, member: str | None = None, token: str | None = None
) -> Campaign[Any]:
    """A campaign as a member, or else as the Storyteller. An unknown member is refused here."""
    caller = Caller(operator=True, member=member)
    with connection.using():
        loaded = seat(connection.gateway.ledger.load(id), caller).loaded
    return Campaign(id, loaded.campaign.facts.name, loaded.game.system, token, connection, caller)
