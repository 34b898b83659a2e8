"""Starting a campaign from a copy of a history: an export's, or another campaign's."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from tempfile import TemporaryFile
from typing import IO, Annotated

from msgspec.structs import replace

from ..domain import names
from ..domain.common.ledger import Fork, Import
from ..domain.entries import Entry, Record
from ..domain.refusals import Refusal
from ..domain.state import Member
from ..domain.values import LONGEST_NAME, EntryRef, Name, Text, Value, doc
from ..projections import sheets
from ..projections.audit import audit_entry
from . import points, snapshots
from .book import Book
from .codec import Codec, codec_of, encode
from .errors import Damaged, Unavailable
from .export import Export, Failed, Header, Link
from .journal import Journal, Line
from .ledger import Draft, Ledger
from .members import OpenedCampaign, campaign_id
from .ports import Listing, Person, StoredEntry, Write
from .recording import LARGEST_ENTRY, keep_house
from .seats import Seat, hash_token
from .snapshots import BadSnapshot
from .verify import verify_export

BATCH = 256  # entries in one commit: few enough that play elsewhere does not wait long
BATCH_BYTES = 4 * 1024 * 1024


class NewFork(Value):
    at: Annotated[
        EntryRef | Text | None, doc(f"The last moment to keep: {points.FORMS}. Now, if left out")
    ] = None
    name: Annotated[Name | None, doc("The new campaign's name")] = None


def fork(ledger: Ledger, seat: Seat, new: NewFork) -> OpenedCampaign:
    """The token is the forker's own, if they had joined by then; else the first Storyteller's."""
    seat.require_storyteller()
    book, upto = seat.book, points.point(seat, None if new.at is None else str(new.at))
    name = new.name or f"{book.campaign.facts.name[: LONGEST_NAME - 7]} (fork)"
    entries, people = book.journal.stored(0, upto), book.roster.people.values()
    return _copy(ledger, book.codec, entries, list(people), Fork(names.tidy(name)), seat.member.id)


def import_export(ledger: Ledger, chunks: Iterable[bytes], name: str | None) -> OpenedCampaign:
    """Nothing is written until the whole export has passed."""
    export = Export(chunks)
    header, codec = export.header, codec_of(export.header.system)
    if header.view != "storyteller":
        detail = "That export has only the table's view: an import takes the Storyteller's."
        raise Refusal("table_export", detail)
    opening = Import(names.tidy(name or header.name))
    people = [Person(m.id, names.tidy(m.name), m.external_id) for m in header.members]
    with TemporaryFile() as spool:
        rehearsal = _Rehearsal(Book.blank(Journal(ledger.store, codec, "")), header, spool)
        if failure := verify_export(export, then=rehearsal.add).failure:
            raise _unsound(failure.entry, failure.text)
        rehearsal.finish()
        try:
            return _copy(ledger, codec, rehearsal.entries(), people, opening)
        except (BadSnapshot, Damaged):
            raise _unsound(None, "Its entries add up to sheets that cannot be stored.") from None


def _unsound(entry: int | None, why: str) -> Refusal:
    return Refusal("unsound_export", f"Nothing was imported. {why}", entry=entry)


class _Rehearsal:
    """Does with each entry what the ledger will have to, and spools it.

    Anyone can compute a chain of hashes, so a sound chain does not make an entry safe to keep.
    """

    def __init__(self, book: Book, header: Header, spool: IO[bytes]) -> None:
        self._book, self._header, self._spool = book, header, spool
        self._names = {member.id: member.name for member in header.members}

    def add(self, link: Link, seen: Entry, whole: Entry | None) -> None:
        assert whole is not None
        line = Line.of(link.stored, whole, seen)
        if why := _unfit(line, self._book.time):
            raise Failed(link.number, why)
        try:
            book = self._book.after(line)
            book.write()
            for entry in (seen,) if whole.events is seen.events else (seen, whole):
                audit_entry(Record(entry), (), self._names)
            if book.number % snapshots.EVERY == 0:
                self._show(book)
        except Exception as error:  # whatever a game's rules make of events that they never wrote
            raise Failed(link.number, "it does not follow from the entries before it") from error
        self._book = book.settled()
        self._spool.write(b"%b\n%b\n%b\n" % (link.hash.encode(), link.public, link.private))

    def finish(self) -> None:
        members = self._book.campaign.facts.members.values()
        if [Member(m.id, m.role) for m in self._header.members] != list(members):
            raise _unsound(None, "Its first line lists other members than its entries admit.")
        if not any(member.role == "storyteller" for member in members):
            raise _unsound(None, "It has no Storyteller.")
        try:
            self._show(self._book)
        except Exception as error:
            raise _unsound(None, "Its entries add up to sheets that cannot be shown.") from error

    def _show(self, book: Book) -> None:
        for campaign in (book.campaign, book.campaign.conceal()):
            encode(sheets.overview(book.id, campaign, book.hash, self._names))

    def entries(self) -> Iterator[StoredEntry]:
        self._spool.seek(0)
        for number in range(1, self._book.number + 1):
            hash, public, private = (self._spool.readline()[:-1] for _ in range(3))
            yield StoredEntry(number, hash.decode(), public, private)


def _unfit(line: Line, previous_time: str) -> str | None:
    """Why the store, its index or a NATS subject could not hold an entry, if they could not."""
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
    opener: str | None = None,
) -> OpenedCampaign:
    """Write a history under an id that nobody can open, and then open it with one more entry."""
    listing = Listing(_free_id(opening.name, ledger), opening.name, codec.game.system)
    journal = Journal(ledger.store, codec, listing.id)
    try:
        _write_history(ledger, journal, entries, replace(listing, listed=False))
        # Read back as any process will. No seed was copied, so the opening has none to reveal.
        book, token = Book.load(journal), ledger.world.token()
        members = book.campaign.facts.members
        first = next(member for member in members.values() if member.role == "storyteller")
        seat = Seat(book, members.get(opener or first.id, first), sees_all=True)
        admitted = [
            replace(person, token_hash=hash_token(token) if person.id == seat.member.id else None)
            for person in people
            if person.id in members
        ]

        def open(draft: Draft) -> None:
            keep_house(draft, seat, opening, people=admitted, listing=listing)

        ledger.write(open)
    except BaseException:
        with suppress(Unavailable):
            ledger.store.discard(listing.id)
        raise
    return OpenedCampaign(listing.id, listing.name, listing.system, token)


def _free_id(name: str, ledger: Ledger) -> str:
    while ledger.store.listing(id := campaign_id(name, ledger)):
        continue
    return id


def _write_history(
    ledger: Ledger, journal: Journal, entries: Iterable[StoredEntry], listing: Listing
) -> None:
    def commit(draft: Draft) -> None:
        draft.writes += batch  # and no book, so that the ledger does not hold this one open

    book, batch, size = Book.blank(journal), list[Write](), 0
    for stored in entries:
        book = book.after(journal.line(stored, book.hash))
        batch.append(
            replace(book.write(), copied=True, listing=None if book.number > 1 else listing)
        )
        book, size = book.settled(), size + len(stored.public) + len(stored.private)
        if len(batch) == BATCH or size > BATCH_BYTES:
            ledger.write(commit)
            batch, size = [], 0
    ledger.write(commit)
