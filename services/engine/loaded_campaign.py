"""A campaign in memory, as it stands at one entry."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from ...domain.common.ledger import SeedCommitted
from ...domain.common.members import MemberEvent
from ...domain.core.events import evolve
from ...domain.core.game import Game
from ...domain.core.state import Campaign
from ...projections import index
from . import hashing, snapshots
from .codec import Codec, encode
from .journal import Journal, Line
from .ports import Person, Snapshot, StreamEvent, Write
from .snapshots import Aggregates, BadSnapshot, checkpoint_before


class Checkpoint(NamedTuple):
    snapshots: list[Snapshot]
    postings: dict[str, int]


class Directory:
    def __init__(self, people: Iterable[Person] = ()) -> None:
        self.people = {person.id: person for person in people}
        self.names = {id: person.name for id, person in self.people.items()}
        self.by_token = {p.token_hash: p for p in self.people.values() if p.token_hash}

    def including(self, people: Iterable[Person]) -> "Directory":
        return Directory((*self.people.values(), *people))


class LoadedCampaign(Struct, frozen=True, dict=True):
    """A campaign in memory.

    It is immutable, so a slow reader sees one moment throughout. `recent` holds the entries that
    the stored index and snapshots do not cover yet.
    """

    journal: Journal
    campaign: Campaign[Any, Any]
    hash: str = hashing.GENESIS
    time: str = ""
    recent: tuple[Line, ...] = ()
    directory: Directory = Directory()
    seed: str = ""
    # A cache for bearers.py, by `sees_all`: the last entry that it has read, and the ids by name.
    names_read: dict[bool, tuple[int, dict[str, set[str]]]] = {}
    sets_read: dict[tuple[object, ...], list[int]] = {}  # a cache for `Past.stored_sets`

    def __repr__(self) -> str:
        return f"LoadedCampaign({self.id} at {self.number})"  # never the seed

    @property
    def id(self) -> str:
        return self.journal.campaign

    @property
    def codec(self) -> Codec:
        return self.journal.codec

    @property
    def game(self) -> Game:
        return self.journal.codec.game

    @property
    def number(self) -> int:
        return self.campaign.entry

    @property
    def checkpoint(self) -> int:
        return self.number - len(self.recent)

    @cached_property
    def aggregates(self) -> Aggregates:
        return Aggregates(self.journal.store, self.codec, self.id)

    @cached_property
    def recent_postings(self) -> dict[str, int]:
        return index.bitmaps(line.postings for line in self.recent)

    @cached_property
    def recent_words(self) -> dict[bool, dict[int, dict[str, int]]]:
        """The search index of `recent`, by `sees_all`. The first search in a view fills it in."""
        return {}

    @classmethod
    def blank(cls, journal: Journal) -> Self:
        return cls(journal, journal.codec.game.blank())

    @classmethod
    def load(cls, journal: Journal) -> Self:
        """Open it from its snapshots. Raises `BadSnapshot` if anything derived is damaged."""
        loaded, last = cls.blank(journal), journal.last()
        checkpoint = checkpoint_before(last)
        if checkpoint:
            covered = index.below(checkpoint + 1)
            if journal.find([index.EVERY], sees_all=True)[0] & covered != covered:
                raise BadSnapshot
            stored = next(journal.stored(checkpoint - 1, checkpoint))
            loaded = replace(loaded, hash=stored.hash, time=journal.line(stored).whole.time)
        recent = tuple(journal.lines(checkpoint, loaded.hash, last))
        since = ((line.whole.number, line.whole.events) for line in recent)
        loaded = replace(loaded, campaign=loaded.aggregates.load(checkpoint, since), recent=recent)
        loaded.aggregates.check_ends(loaded.campaign)
        if recent:
            loaded = replace(loaded, hash=recent[-1].stored.hash, time=recent[-1].whole.time)
        return loaded._reread()

    def caught_up(self) -> Self:
        """With whatever has been written since, here or by another process."""
        if self.journal.last() <= self.number:
            return self
        loaded, reread = self, False
        for line in self.journal.lines(self.number, self.hash):
            loaded = loaded.after(line).settled()
            reread |= any(isinstance(e, MemberEvent | SeedCommitted) for e in line.whole.events)
        return loaded._reread() if reread else loaded

    def _reread(self) -> Self:
        """Read the members and the seed again.

        They may be newer than the entries, and a write then clashes.
        """
        store = self.journal.store
        if not (people := store.people(self.id)):
            self.journal.require_campaign()
        return replace(self, directory=Directory(people), seed=store.seed(self.id) or "")

    def after(self, line: Line, campaign: Campaign[Any, Any] | None = None) -> Self:
        entry = line.whole
        campaign = campaign or evolve(self.campaign, entry.number, entry.events)
        recent = (*self.recent, line)
        return replace(self, campaign=campaign, hash=entry.hash, time=entry.time, recent=recent)

    def settled(self) -> Self:
        """Drop the `recent` entries up to the last checkpoint, once they are in the store."""
        keep = self.number - checkpoint_before(self.number)
        if len(self.recent) == keep:
            return self
        return replace(self, recent=self.recent[len(self.recent) - keep :])

    def write(self) -> Write:
        """What to store for the latest entry: its record, its stream rows and any checkpoint."""
        line, versions = self.recent[-1], dict(self.campaign.versions)
        streams: list[StreamEvent] = []
        for event in reversed(line.whole.events):
            if id := event.subject():
                version, versions[id] = versions[id], versions[id] - 1
                streams.append(StreamEvent(id, version, self.number, event.type(), encode(event)))
        streams.reverse()
        if checkpoint := self.checkpointed():
            taken, postings = checkpoint
            return Write(self.id, line.stored, streams, snapshots=taken, postings=postings)
        return Write(self.id, line.stored, streams)

    def checkpointed(self) -> Checkpoint | None:
        """What is derived from the entries since the last checkpoint, if this entry makes one."""
        if self.number % snapshots.EVERY:
            return None
        lines = self.recent[-snapshots.EVERY :]
        changed = {id for line in lines for event in line.whole.events if (id := event.subject())}
        postings = index.bitmaps(line.postings for line in lines)
        return Checkpoint(snapshots.take(self.campaign, sorted(changed)), postings)
