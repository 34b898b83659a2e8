"""A campaign's past, in one view."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from ...domain.core.entries import Entry, Record, recall
from ...domain.core.events import Event, evolve
from ...domain.core.refusals import Missing
from ...domain.core.state import Campaign
from ...projections import index
from .loaded_campaign import LoadedCampaign
from .rebuild import with_repair
from .snapshots import EVERY, checkpoint_before

KEPT_FINDS = 4  # index look-ups cached for each campaign, and the most terms that one may have


class Past:
    """A campaign's history in one view.

    Every read goes through it, so a read in the table's view never decodes a secret.
    """

    def __init__(self, loaded: LoadedCampaign, *, sees_all: bool) -> None:
        self._loaded, self._sees_all = loaded, sees_all
        # No cached_property: before Python 3.12, one slow read would lock every campaign's.
        self._concerned: int | None = None

    def entry(self, number: int) -> Entry:
        if not 1 <= number <= self._loaded.number:
            raise Missing("unknown_entry", f"There is no entry {number}.")
        return next(self.entries(number - 1, number))

    def entries(self, after: int, upto: int) -> Iterator[Entry]:
        loaded = self._loaded
        if after < (checkpoint := loaded.checkpoint):
            for stored in loaded.journal.stored(after, min(upto, checkpoint)):
                yield loaded.journal.entry(stored, sees_all=self._sees_all)
        for line in loaded.recent[max(0, after - checkpoint) : max(0, upto - checkpoint)]:
            yield line.whole if self._sees_all else line.seen

    def find(self, *terms: str) -> list[int]:
        """For each term, the set of entries that have it."""
        loaded, sees_all = self._loaded, self._sees_all
        read = partial(loaded.journal.find, terms, sees_all=sees_all)
        stored = self.stored_sets("audit", terms, partial(with_repair, loaded.journal, read))
        recent = (index.find(loaded.recent_postings, term, sees_all=sees_all) for term in terms)
        # The store may have gone past the entry that was loaded.
        both = map(index.union, zip(stored, recent, strict=True))
        return [index.within(bits, 0, loaded.number + 1) for bits in both]

    def stored_sets(
        self, index_name: str, terms: Sequence[str], read: Callable[[], list[int]]
    ) -> list[int]:
        """What `read` finds for each term in a stored index, cached until the next checkpoint.

        Every client at a table repeats the same few look-ups after each entry.
        """
        kept, checkpoint = self._loaded.sets_read, self._loaded.checkpoint
        if not checkpoint:
            return [0] * len(terms)
        key = checkpoint, self._sees_all, index_name, *terms
        if (sets := kept.get(key)) is None:
            sets = read()
            if len(kept) >= KEPT_FINDS:
                kept.clear()
            if len(terms) <= KEPT_FINDS:
                kept[key] = sets
        return sets

    def about(self, number: int) -> Sequence[Entry]:
        if self._concerned is None:
            self._concerned = self.find(index.CONCERNED)[0]
        if not self._concerned >> number & 1:
            return ()
        return [self.entry(later) for later in index.numbers(*self.find(f"about:{number}"))]

    def record(self, entry: Entry) -> Record:
        return recall(self, entry)

    def recall(self, number: int) -> Record:
        return self.record(self.entry(number))

    def campaign_at(self, number: int) -> Campaign[Any, Any]:
        campaign = self.whole_at(number)
        return campaign if self._sees_all else campaign.conceal()

    def whole_at(self, number: int) -> Campaign[Any, Any]:
        """The state at an entry with its secrets, in either view. Conceal it before it is shown."""
        loaded = self._loaded
        if number == loaded.number:
            return loaded.campaign
        stored = min(number, loaded.checkpoint)
        campaign = with_repair(loaded.journal, partial(self._load, stored))
        for line in loaded.recent[: number - stored]:
            campaign = evolve(campaign, line.whole.number, line.whole.events)
        return campaign

    def alone_at(self, character: str | None, checkpoint: int) -> Campaign[Any, Any]:
        """One character's state at a checkpoint, secrets included. With None, the campaign's."""
        loaded = self._loaded
        return with_repair(loaded.journal, partial(loaded.aggregates.alone, character, checkpoint))

    def stretch(
        self, character: str | None, checkpoint: int
    ) -> tuple[Campaign[Any, Any], list[tuple[int, Event]]]:
        """The state from `alone_at`, and its events up to the next checkpoint, by entry number."""
        loaded, start = self._loaded, self.alone_at(character, checkpoint)
        last = min(checkpoint + EVERY, loaded.number)
        if character is None:
            entries = loaded.journal.events(checkpoint, last)
            return start, [(n, e) for n, events in entries for e in events if not e.subject()]
        end = loaded.campaign if last == loaded.number else self.alone_at(None, last)
        after, upto = (state.versions.get(character, 0) for state in (start, end))
        return start, with_repair(
            loaded.journal, lambda: list(loaded.aggregates.stream(character, after, upto, last))
        )

    def loaded_at(self, number: int) -> LoadedCampaign:
        """The campaign as it was when an entry was its last. It has no seed, so it is read only."""
        loaded, last = self._loaded, self.entry(number)
        return replace(
            loaded,
            campaign=self.whole_at(number),
            hash=last.hash,
            time=last.time,
            recent=loaded.recent[: max(0, number - loaded.checkpoint)],
            seed="",
        )

    def _load(self, number: int) -> Campaign[Any, Any]:
        checkpoint = checkpoint_before(number)
        return self._loaded.aggregates.load(
            checkpoint, self._loaded.journal.events(checkpoint, number)
        )
