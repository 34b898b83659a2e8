"""What the services need from the outside: a store, a clock and chance."""

import hashlib
import secrets
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple, Protocol

from ...domain.core.values import Value


class StoredEntry(Value):
    """An entry's bytes, exactly as they were hashed."""

    number: int
    hash: str
    public: bytes
    private: bytes


class StreamEvent(Value):
    """An event in one character's stream."""

    character: str
    version: int
    entry: int
    type: str
    data: bytes


class Snapshot(NamedTuple):
    """A character's state at a version of its stream, or with no character the campaign's."""

    character: str | None
    version: int
    data: bytes


SnapshotKey = tuple[str | None, int]  # a snapshot's character and version


class Listing(Value):
    """A campaign. One that is being copied in is not `listed` until it is whole."""

    id: str
    name: str
    system: str
    listed: bool = True


class Person(Value):
    """What is kept of a member outside the entries. A null `token_hash` lets nobody in."""

    id: str
    name: str
    external_id: str | None = None
    token_hash: str | None = None


class Receipt(NamedTuple):
    """The entries that a member's idempotency key made, and a digest of what was asked."""

    member: str
    key: str
    request: str
    first: int
    last: int


class Write(Value):
    """Everything that goes into the store with one entry. `copied` history is not relayed."""

    campaign: str
    entry: StoredEntry
    streams: Sequence[StreamEvent]
    copied: bool = False
    listing: Listing | None = None
    people: Sequence[Person] = ()
    seed: str | None = None
    receipt: Receipt | None = None
    snapshots: Sequence[Snapshot] = ()
    postings: dict[str, int] = {}
    setting: tuple[str, str] | None = None  # a new one: the write clashes if its name is taken
    forgets: bool = False  # the data that it overwrites must be wiped by `Store.scrub`


class Logged(NamedTuple):
    """An entry at its place in the order in which all campaigns were written."""

    position: int
    campaign: str
    entry: StoredEntry


class Erased(Value):
    """Campaigns that have been erased, and the position in the log of the latest erasure.

    An id spells out its campaign's name, so the store keeps only its digest.
    """

    digests: frozenset[str] = frozenset()
    position: int = 0

    @staticmethod
    def digest(campaign: str) -> str:
        return hashlib.sha256(campaign.encode(errors="replace")).hexdigest()

    def __contains__(self, campaign: str) -> bool:
        return self.digest(campaign) in self.digests

    def __bool__(self) -> bool:
        return bool(self.digests)


class Clash(Exception):
    """Another writer took that entry number or key first, or erased the campaign.

    Nothing of this write was kept.
    """


class Store(Protocol):
    """Any method may raise `Unavailable`. A set of entries is the bits of an int.

    A method that writes derived rows raises `NoCampaign` if their campaign has been erased.
    """

    def append(self, writes: Sequence[Write]) -> None:
        """Keep all of these, on disk, or raise `Clash` and keep none."""

    def listing(self, campaign: str) -> Listing | None: ...

    def listings(self) -> list[Listing]:
        """The listed campaigns, by name."""
        ...

    def unlisted(self) -> list[str]:
        """The ids of the copies that are being made, or were never finished."""
        ...

    def last(self, campaign: str) -> int:
        """The number of its last entry, or 0."""
        ...

    def entries(self, campaign: str, after: int, limit: int) -> list[StoredEntry]: ...

    def stream(
        self, campaign: str, character: str, after: int, limit: int
    ) -> list[StreamEvent]: ...

    def rows_beyond(self, campaign: str, lengths: Mapping[str, int]) -> list[StreamEvent]:
        """Stream rows outside versions 1 to their character's length, which is 0 if not given."""
        ...

    def repair_streams(
        self, campaign: str, right: Sequence[StreamEvent], surplus: Sequence[StreamEvent]
    ) -> None:
        """Put in the `right` rows, and remove each `surplus` one that is still as it was read.

        The log is left as it is.
        """

    def snapshot(self, campaign: str, character: str | None, upto: int) -> Snapshot | None:
        """The latest snapshot at or before a version."""

    def postings(self, campaign: str, terms: Collection[str]) -> dict[str, int]:
        """The entries of each term that has any. Raises `BadSnapshot` if the index is damaged."""
        ...

    def search_rows(self, campaign: str, names: Collection[str]) -> dict[str, bytes]:
        """The named rows of the search index that exist, damaged or not."""
        ...

    def keep_search_rows(self, campaign: str, rows: Mapping[str, bytes]) -> None: ...

    def forget_search_rows(self, campaign: str) -> None: ...

    def people(self, campaign: str) -> list[Person]: ...

    def seed(self, campaign: str) -> str | None:
        """The dice seed in use, in hex."""

    def receipt(self, campaign: str, member: str, key: str) -> Receipt | None: ...

    def log(self, after: int, limit: int) -> list[Logged]:
        """The entries of every campaign that were played here, in the order they were written."""
        ...

    def log_end(self) -> int:
        """A position at or after the last in the log."""
        ...

    def position(self, campaign: str, number: int) -> int | None:
        """Where an entry is in the log."""

    def forget_snapshots(self, campaign: str, but: Collection[SnapshotKey] = ()) -> None: ...

    def keep_snapshots(self, campaign: str, snapshots: Sequence[Snapshot]) -> None: ...

    def replace_postings(self, campaign: str, bitmaps: dict[str, int], checkpoint: int) -> None:
        """Make these the whole index, or raise `Clash` if a later checkpoint has been written."""

    def discard(self, campaign: str) -> None:
        """Remove a campaign, unless it is listed."""

    def erase(self, campaign: str, by: str) -> None:
        """Remove a listed campaign in one transaction. `by` is the hash of the caller's token."""

    def erased_by(self, campaign: str) -> str | None:
        """The hash of the token that erased a campaign, or None if it has not been erased."""

    def erased(self, after: int = 0) -> Erased:
        """The erasures above a position in the log."""
        ...

    def scrub(self) -> None:
        """Clear the disk of what was erased or forgotten, if that is still to be done."""

    def setting(self, name: str) -> str | None: ...

    def keep_setting(self, name: str, value: str, *, replace: bool) -> None: ...

    def close(self) -> None: ...


class World:
    """The clock and the operating system's randomness. A test can put its own in their place."""

    def now(self) -> datetime:
        return datetime.now(UTC)

    def seed(self) -> str:
        return secrets.token_hex(32)

    def salt(self) -> str:
        return secrets.token_hex(16)

    def token(self) -> str:
        return f"kil_{secrets.token_urlsafe(24)}"

    def suffix(self) -> str:
        """What keeps two campaigns of the same name apart."""
        return secrets.token_hex(3)

    def face(self, sides: int) -> int:
        return secrets.randbelow(sides) + 1
