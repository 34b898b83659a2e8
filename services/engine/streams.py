"""Comparing the characters' streams with the journal, of which they are a copy."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from ...domain.core.events import Event
from .codec import Unreadable, encode
from .errors import Damaged
from .journal import Journal
from .ports import StreamEvent

PAGE = 100


class Flaw(NamedTuple):
    """A bad row of a stream. `row` is as it should be or, if it is surplus, as it was found."""

    kind: Literal["lost", "changed", "surplus"]
    row: StreamEvent


class StreamCheck:
    """Give it every entry in order, from the first, and then ask for the `surplus`."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._lengths = Counter[str]()
        self._pages: dict[str, dict[int, StreamEvent]] = {}

    def entry(self, number: int, events: Iterable[Event]) -> Iterator[Flaw]:
        for event in events:
            if id := event.subject():
                self._lengths[id] += 1
                version = self._lengths[id]
                stored = self._stored(id, version)
                if not (stored and self._holds(stored, number, event)):
                    right = StreamEvent(id, version, number, event.type(), encode(event))
                    yield Flaw("changed" if stored else "lost", right)

    def surplus(self, checked: int) -> list[Flaw]:
        """The rows that no entry accounts for, given that those up to `checked` were compared.

        Raises `Damaged` if a row shows that the journal has lost its last entries, so that a repair
        does not delete the only evidence.
        """
        store, campaign = self._journal.store, self._journal.campaign
        rows = store.rows_beyond(campaign, self._lengths)
        last = store.last(campaign)  # after the rows, so that it covers any play meanwhile
        for row in rows:
            follows = row.version == self._lengths[row.character] + 1
            if follows and row.entry > last and self._event(row):
                why = f"it is missing, though {row.character}'s stream goes on to entry {row.entry}"
                raise Damaged(campaign, last + 1, why)
        return [Flaw("surplus", row) for row in rows if not checked < row.entry <= last]

    def _stored(self, id: str, version: int) -> StreamEvent | None:
        if version not in self._pages.get(id, ()):
            page = self._journal.store.stream(self._journal.campaign, id, version - 1, PAGE)
            self._pages[id] = {row.version: row for row in page}
        return self._pages[id].get(version)

    def _holds(self, row: StreamEvent, number: int, event: Event) -> bool:
        # Events are compared, not bytes: an earlier release may have written an older version.
        return (row.entry, row.type, self._event(row)) == (number, event.type(), event)

    def _event(self, row: StreamEvent) -> Event | None:
        try:
            return self._journal.codec.event(row.data)
        except Unreadable:
            return None
