"""The entries that a verification has passed, kept in a file for the rules to look back on."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import IO, Any

from ...domain.core.entries import Entry
from ...domain.core.events import evolve
from ...domain.core.refusals import Missing
from ...domain.core.state import Campaign
from ..engine.codec import Codec
from ..engine.ports import StoredEntry
from ..engine.snapshots import EVERY

RECENT = 1024  # entries that stay decoded


class SpooledPast:
    """A `History` in the Storyteller's view that trusts no snapshot or index of the store's."""

    def __init__(self, codec: Codec, spool: IO[bytes]) -> None:
        self.campaign = codec.game.blank()
        self._codec, self._spool = codec, spool
        self._ends = array("Q", [0])  # of each entry's public bytes, and of its private ones
        self._about = defaultdict[int, list[int]](list)
        self._checkpoints = [self.campaign]
        self._read = lru_cache(RECENT)(self._decode)

    def add(self, stored: StoredEntry, entry: Entry) -> None:
        self._spool.seek(self._ends[-1])
        for part in (stored.public, stored.private):
            self._ends.append(self._ends[-1] + self._spool.write(part))
        for number in entry.concerns():
            self._about[number].append(entry.number)
        self.campaign = evolve(self.campaign, entry.number, entry.events)
        if entry.number % EVERY == 0:
            self._checkpoints.append(self.campaign)

    def entry(self, number: int) -> Entry:
        if not 1 <= number <= self.campaign.entry:
            raise Missing("unknown_entry", f"There is no entry {number}.")
        return self._read(number)

    def entries(self, after: int, upto: int) -> Iterator[Entry]:
        return map(self.entry, range(after + 1, upto + 1))

    def about(self, number: int) -> Sequence[Entry]:
        return [self.entry(later) for later in self._about.get(number, ())]

    def campaign_at(self, number: int) -> Campaign[Any, Any]:
        if number == self.campaign.entry:
            return self.campaign
        campaign = self._checkpoints[number // EVERY]
        for entry in self.entries(campaign.entry, number):
            campaign = evolve(campaign, entry.number, entry.events)
        return campaign

    def _decode(self, number: int) -> Entry:
        start, middle, end = self._ends[2 * number - 2 : 2 * number + 1]
        self._spool.seek(start)
        public, private = self._spool.read(middle - start), self._spool.read(end - middle)
        return self._codec.whole(StoredEntry(number, "", public, private))
