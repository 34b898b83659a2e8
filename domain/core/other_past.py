"""The history that a rerun makes as it goes."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from operator import itemgetter
from typing import Any

from .entries import Entry, History
from .refusals import Gone
from .state import Campaign


class Remembered:
    """A history that reads each entry once. Every correction of a roll asks for all the others."""

    def __init__(self, history: History) -> None:
        self._history, self._entry, self._about = (
            history,
            cache(history.entry),
            cache(history.about),
        )

    def entry(self, number: int) -> Entry:
        return self._entry(number)

    def about(self, number: int) -> Sequence[Entry]:
        return self._about(number)

    def entries(self, after: int, upto: int) -> Iterator[Entry]:
        return self._history.entries(after, upto)

    def campaign_at(self, number: int) -> Campaign[Any, Any]:
        return self._history.campaign_at(number)


class OtherPast:
    """The real history up to entry `fork`, and from there the entries as they were decided again.

    Those count by their places, so an amendment comes among the entries that it was put between.
    """

    def __init__(self, history: History, fork: int) -> None:
        self._history, self._fork = history, fork
        self._entries: dict[int, Entry] = {}
        self._about = defaultdict[int, list[Entry]](list)
        self._steps: list[tuple[int, Entry | None, Campaign[Any, Any]]] = []

    def add(self, place: int, entry: Entry | None, after: Campaign[Any, Any]) -> None:
        """The next step. It has no `entry` where that is left out."""
        self._steps.append((place, entry, after))
        if entry:
            self._entries[entry.number] = entry
            for number in {n for event in entry.events for n in event.concerns() if n}:
                self._about[number] += [entry] * (number != entry.number)

    def entry(self, number: int) -> Entry:
        if number <= self._fork:
            return self._history.entry(number)
        if number not in self._entries:
            raise Gone("voided", f"Entry {number} would be gone.")
        return self._entries[number]

    def about(self, number: int) -> Sequence[Entry]:
        earlier = self._history.about(number) if number < self._fork else ()
        return [*(e for e in earlier if e.number <= self._fork), *self._about.get(number, ())]

    def entries(self, after: int, upto: int) -> Iterator[Entry]:
        if after < self._fork:
            yield from self._history.entries(after, min(upto, self._fork))
        steps = self._steps[self._taken(after) : self._taken(upto)]
        yield from (entry for _, entry, _ in steps if entry)

    def campaign_at(self, number: int) -> Campaign[Any, Any]:
        taken = self._taken(number)
        return self._steps[taken - 1][2] if taken else self._history.campaign_at(number)

    def _taken(self, place: int) -> int:
        return bisect_right(self._steps, place, key=itemgetter(0))
