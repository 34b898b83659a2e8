"""Starting a campaign from a copy of a history: an export's, or another campaign's."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import IO, Annotated

from msgspec.structs import replace

from ...domain.common.ledger import Fork, Import
from ...domain.common.members import neutral_name
from ...domain.core import names
from ...domain.core.entries import Entry, Record
from ...domain.core.refusals import Refusal
from ...domain.core.state import Member
from ...domain.core.values import LONGEST_NAME, EntryRef, Name, Text, Value, doc
from ...projections import sheets
from ...projections.audit import audit_entry
from ..auditing import points
from ..engine import snapshots
from ..engine.codec import Codec, codec_of, encode
from ..engine.errors import Damaged, Unavailable
from ..engine.journal import Journal, Line
from ..engine.ledger import Draft, Ledger
from ..engine.loaded_campaign import LoadedCampaign
from ..engine.ports import Clash, Listing, Person, StoredEntry
from ..engine.recording import LARGEST_ENTRY, record_internal
from ..engine.seats import Seat, hash_token
from ..engine.snapshots import BadSnapshot
from ..playing.members import OpenedCampaign, campaign_id
from .copy_keys import CopyKey
from .export import ChainEntry, Export, Failed, Header
from .temporary import temporary_file
from .verify import verify_export

BATCH = 64  # entries in one commit: few enough that play elsewhere does not wait long
BATCH_BYTES = 4 * 1024 * 1024


class NewFork(Value):
    at: Annotated[
        EntryRef | Text | None, doc(f"The last moment to keep: {points.FORMS}. Now, if left out")
    ] = None
    name: Annotated[Name | None, doc("The new campaign's name")] = None


def fork(ledger: Ledger, seat: Seat, new: NewFork, key: CopyKey | None = None) -> OpenedCampaign:
    """Copy a campaign, up to a point, into a new one.

    The new token is the caller's if they had joined by then, and otherwise the first Storyteller's.
    """
    seat.require_storyteller()
    seat.require_in_person()
    if key and (first := key.first_answer(ledger.store)):
        return first
    loaded, upto = seat.loaded, points.point(seat, None if new.at is None else str(new.at))
    name = new.name or f"{loaded.campaign.facts.name[: LONGEST_NAME - 7]} (fork)"
    entries, people = loaded.journal.stored(0, upto), loaded.directory.people.values()
    return _copy(
        ledger, loaded.codec, entries, list(people), Fork(names.tidy(name)), key, seat.member.id
    )


def import_export(
    ledger: Ledger, chunks: Iterable[bytes], name: str | None, key: CopyKey | None = None
) -> OpenedCampaign:
    """Start a campaign from an export. Nothing is written until all of it has been verified."""
    if key and (first := key.first_answer(ledger.store)):
        return first
    export = Export(chunks)
    header, codec = export.header, codec_of(export.header.system)
    if header.view != "storyteller":
        detail = "That export has only the table's view: an import takes the Storyteller's."
        raise Refusal("table_export", detail)
    opening = Import(names.tidy(name or header.name))
    people = [Person(m.id, names.tidy(m.name), m.external_id) for m in header.members]
    with temporary_file() as spool:
        dry_run = _DryRun(LoadedCampaign.blank(Journal(ledger.store, codec, "")), header, spool)
        if failure := verify_export(export, then=dry_run.add).failure:
            raise _unsound(failure.entry, failure.text)
        dry_run.finish()
        try:
            return _copy(ledger, codec, dry_run.entries(), people, opening, key)
        except (BadSnapshot, Damaged):
            raise _unsound(None, "Its entries add up to sheets that cannot be stored.") from None


def _unsound(entry: int | None, why: str) -> Refusal:
    return Refusal("unsound_export", f"Nothing was imported. {why}", entry=entry)


class _DryRun:
    """Applies and renders each imported entry without storing it, and saves it to a spool file.

    Anyone can compute a chain of hashes, so a sound chain does not make an entry safe to keep.
    """

    def __init__(self, loaded: LoadedCampaign, header: Header, spool: IO[bytes]) -> None:
        self._loaded, self._header, self._spool = loaded, header, spool
        self._names = {member.id: member.name for member in header.members}

    def add(self, chained: ChainEntry, seen: Entry, whole: Entry | None) -> None:
        assert whole is not None
        line = Line.of(chained.stored, whole, seen)
        if why := _why_unstorable(line, self._loaded.time):
            raise Failed(chained.number, why)
        try:
            loaded = self._loaded.after(line)
            loaded.write()
            for entry in (seen,) if whole.events is seen.events else (seen, whole):
                audit_entry(Record(entry), (), self._names)
            if loaded.number % snapshots.EVERY == 0:
                self._show(loaded)
        except Exception as error:  # forged events can make a game's rules raise anything
            raise Failed(chained.number, "it does not follow from the entries before it") from error
        self._loaded = loaded.settled()
        self._spool.write(
            b"%b\n%b\n%b\n" % (chained.hash.encode(), chained.public, chained.private)
        )

    def finish(self) -> None:
        members = self._loaded.campaign.facts.members.values()
        if [Member(m.id, m.role) for m in self._header.members] != list(members):
            raise _unsound(None, "Its first line lists other members than its entries admit.")
        if not any(member.role == "storyteller" for member in members):
            raise _unsound(None, "It has no Storyteller.")
        try:
            self._show(self._loaded)
        except Exception as error:
            raise _unsound(None, "Its entries add up to sheets that cannot be shown.") from error

    def _show(self, loaded: LoadedCampaign) -> None:
        for campaign in (loaded.campaign, loaded.campaign.conceal()):
            encode(sheets.overview(loaded.id, campaign, loaded.hash, self._names))

    def entries(self) -> Iterator[StoredEntry]:
        self._spool.seek(0)
        for number in range(1, self._loaded.number + 1):
            hash, public, private = (self._spool.readline()[:-1] for _ in range(3))
            yield StoredEntry(number, hash.decode(), public, private)


def _why_unstorable(line: Line, previous_time: str) -> str | None:
    """Why an entry would not fit the store, its index or a NATS subject. None if it fits."""
    entry, parts = line.whole, (line.stored.public, line.stored.private)
    if any(len(part) > LARGEST_ENTRY or b"\n" in part for part in parts):
        return "it is too large, or not compact JSON"
    if not _is_time(entry.time):
        return "its time is not written as 2026-03-01T19:42:07Z is"
    if entry.time < previous_time:
        return "it is dated before the entry that it follows"
    for view in (entry, line.seen):
        named = [number for event in view.events for number in event.concerns() if number]
        named += [verdict.of for verdict in view.verdicts() if verdict.of]
        if not all(1 <= number <= entry.number for number in named):
            return "it refers to an entry that is not before it"
        ids = (view.by, *(id for event in view.events if (id := event.subject()) is not None))
        if not all(re.fullmatch("[a-z0-9_-]{1,80}", id) for id in ids):
            return "it holds an id that kiledger would not make"
    if any("\0" in term for term, _ in line.postings):
        return "it holds a null character"
    return None


def _is_time(text: str) -> bool:
    try:
        return f"{datetime.fromisoformat(text):%Y-%m-%dT%H:%M:%SZ}" == text
    except ValueError:
        return False


def _copy(
    ledger: Ledger,
    codec: Codec,
    entries: Iterable[StoredEntry],
    people: Sequence[Person],
    opening: Import,
    key: CopyKey | None,
    opener: str | None = None,
) -> OpenedCampaign:
    """Write the entries as an unlisted campaign, then record `opening`, which lists it."""
    listing = Listing(_free_id(opening.name, ledger), opening.name, codec.game.system)
    journal = Journal(ledger.store, codec, listing.id)
    try:
        _write_history(ledger, journal, entries, replace(listing, listed=False))
        # Load from the store, to prove that it loads. No seed was copied, so none is revealed.
        loaded, salt = LoadedCampaign.load(journal), ledger.world.salt() if key else ""
        token = key.token(salt) if key else ledger.world.token()
        members = loaded.campaign.facts.members
        forgotten = {person.id for person in people if person.name == neutral_name(person.id)}
        storytellers = (member for member in members.values() if member.role == "storyteller")
        # The first Storyteller who has not been forgotten, if there is one.
        fallback = min(storytellers, key=lambda member: member.id in forgotten)
        seat = Seat(loaded, members.get(opener or fallback.id, fallback), sees_all=True)
        admitted = [
            replace(person, token_hash=hash_token(token) if person.id == seat.member.id else None)
            for person in people
            if person.id in members
        ]
        draft = Draft(ledger)
        record_internal(draft, seat, opening, people=admitted, listing=listing)
        draft.writes[-1] = replace(draft.writes[-1], setting=key and key.setting(listing.id, salt))
        ledger.commit([draft])
    except Clash:  # the same request finished first elsewhere, or the sweeper removed this copy
        if key and (first := key.first_answer(ledger.store)):
            return first
        raise Unavailable("The copy was interrupted, and nothing was kept: try again.") from None
    finally:
        with suppress(Unavailable):  # the sweeper will do it
            ledger.store.discard(listing.id)
    return OpenedCampaign(listing.id, listing.name, listing.system, token)


def _free_id(name: str, ledger: Ledger) -> str:
    while ledger.store.listing(id := campaign_id(name, ledger)):
        continue
    return id


def _write_history(
    ledger: Ledger, journal: Journal, entries: Iterable[StoredEntry], listing: Listing
) -> None:
    # Only writes go into the drafts, so that the ledger does not cache the unfinished campaign.
    loaded, draft, size = LoadedCampaign.blank(journal), Draft(ledger), 0
    for stored in entries:
        loaded = loaded.after(journal.line(stored, loaded.hash))
        first = not draft.writes
        draft.writes.append(
            replace(loaded.write(), copied=True, listing=listing if first else None)
        )
        loaded, size = loaded.settled(), size + len(stored.public) + len(stored.private)
        if len(draft.writes) == BATCH or size > BATCH_BYTES:
            ledger.commit([draft])
            draft, size = Draft(ledger), 0
    ledger.commit([draft])
