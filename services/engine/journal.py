"""Reading a campaign's stored entries in order."""

from collections.abc import Iterator, Sequence
from typing import Self

from ...domain.core.entries import Entry
from ...domain.core.events import Event
from ...domain.core.values import Value
from ...projections import index
from . import hashing
from .codec import Codec, Unreadable
from .errors import Damaged, NoCampaign
from .ports import Store, StoredEntry

PAGE = 500


def check_hash(campaign: str, stored: StoredEntry, previous: str) -> None:
    if hashing.entry_hash(previous, stored.public, hashing.digest(stored.private)) != stored.hash:
        raise Damaged(campaign, stored.number, "it does not match its hash")


class Line(Value):
    """One entry of the journal: its bytes, both views of it, and what it adds to the index."""

    stored: StoredEntry
    whole: Entry
    seen: Entry
    postings: list[index.Posting]

    @classmethod
    def of(cls, stored: StoredEntry, whole: Entry, seen: Entry) -> Self:
        return cls(stored, whole, seen, index.postings(whole, seen))


class Journal(Value):
    store: Store
    codec: Codec
    campaign: str

    def stored(self, after: int, upto: int | None = None) -> Iterator[StoredEntry]:
        """The entries above one number and up to another, a page at a time."""
        while upto is None or after < upto:
            size = PAGE if upto is None else min(PAGE, upto - after)
            page = self.store.entries(self.campaign, after, size)
            for after, stored in enumerate(page, after + 1):  # noqa: B020
                if stored.number != after:
                    raise Damaged(self.campaign, after, "it is missing")
                yield stored
            if len(page) < size:
                if upto is not None:
                    self.require_campaign()
                    raise Damaged(self.campaign, after + 1, "it is missing")
                return

    def last(self) -> int:
        """The number of its last entry."""
        if not (last := self.store.last(self.campaign)):
            self.require_campaign()
        return last

    def require_campaign(self) -> None:
        """Raise `NoCampaign` if it was erased, so that missing entries are not called damage."""
        if self.store.listing(self.campaign) is None:
            raise NoCampaign(self.campaign)

    def entry(self, stored: StoredEntry, *, sees_all: bool) -> Entry:
        try:
            return self.codec.whole(stored) if sees_all else self.codec.seen(stored)
        except Unreadable as error:
            raise Damaged(self.campaign, stored.number, str(error)) from None

    def events(self, after: int, upto: int) -> Iterator[tuple[int, tuple[Event, ...]]]:
        for stored in self.stored(after, upto):
            try:
                yield stored.number, self.codec.events_of(stored)
            except Unreadable as error:
                raise Damaged(self.campaign, stored.number, str(error)) from None

    def line(self, stored: StoredEntry, previous: str | None = None) -> Line:
        """Both views of an entry, checked against the hash before it if that is given."""
        if previous:
            check_hash(self.campaign, stored, previous)
        try:
            seen = self.codec.seen(stored)
            return Line.of(stored, self.codec.whole(stored, seen), seen)
        except Unreadable as error:
            raise Damaged(self.campaign, stored.number, str(error)) from None

    def check_hashes(self) -> None:
        """Raise `Damaged` unless the entries form an unbroken chain."""
        previous = hashing.GENESIS
        for stored in self.stored(0):
            check_hash(self.campaign, stored, previous)
            previous = stored.hash

    def find(self, terms: Sequence[str], *, sees_all: bool) -> list[int]:
        """For each term, the entries that have it, up to the last checkpoint."""
        own = [index.own(term, sees_all=sees_all) for term in terms]
        stored = self.store.postings(self.campaign, [*terms, *own])
        return [index.find(stored, term, sees_all=sees_all) for term in terms]

    def lines(self, after: int, previous: str, upto: int | None = None) -> Iterator[Line]:
        for stored in self.stored(after, upto):
            yield self.line(stored, previous)
            previous = stored.hash
