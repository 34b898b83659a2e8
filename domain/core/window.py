"""A stretch of the past, wide enough to tell which of its entries stand and in what order."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from math import inf

from .entries import Entry, History, Placed, Voiding, in_order
from .refusals import Gone


class Strikes(Voiding):
    """A void. While it stands, its `target` and `dependents` do not."""

    target: int | None
    dependents: tuple[int, ...]
    kept: tuple[int, ...]


class Window:
    """The entries from `first` to `last`, and as many before as any of them reaches back to.

    The state at `start` still holds whatever a later void struck, so that must be in the window
    too. So must the roll of a correction, which counts again from there.
    """

    def __init__(self, history: History, first: int, last: int) -> None:
        self.entries = added = list(history.entries(first - 1, last))
        while (earliest := min(_reached(history, added), default=first)) < first:
            added = list(history.entries(earliest - 1, first - 1))
            self.entries, first = added + self.entries, earliest
        self.start = history.campaign_at(first - 1)
        self.mendings = [e for e in self.entries if e.first(Strikes) or e.first(Placed)]

    @staticmethod
    def start_for(history: History, number: int) -> int:
        """Where a window must start to hold an entry, which may count earlier than its number."""
        with suppress(Gone):
            return history.entry(number).place[0]
        return number

    def in_order(self, before: float = inf) -> Sequence[Entry]:
        return in_order(entry for entry in self.entries if entry.number < before)

    def standing(self) -> list[Entry]:
        struck = self.struck()
        return [entry for entry in self.in_order() if entry.number not in struck]

    def struck(
        self, also: Iterable[int] = (), before: float = inf, dropped: Iterable[int] = ()
    ) -> set[int]:
        """The entries that do not stand, were `also` voided and `dropped` to go as dependents."""
        struck = {*also, *dropped}
        for entry in self._in_force(also, before):
            if void := entry.first(Strikes):
                struck.update(filter(None, (void.target, *void.dependents)))
        return struck

    def ousted(self, struck: set[int]) -> dict[int, int]:
        """The entries that would share a place, were only `struck` out, and who takes it from each.

        An entry that comes back takes its place from one that stands now.
        """
        out = self.struck()
        standing = [entry for entry in self.entries if entry.number not in struck]
        holders = {e.place: e.number for e in sorted(standing, key=lambda e: e.number in out)}
        return {e.number: holders[e.place] for e in standing if holders[e.place] != e.number}

    def kept(self, before: float = inf) -> set[int]:
        """The entries that a void or an amendment has let stand as they were played."""
        return {number for entry in self._in_force((), before) for number in kept_by(entry)}

    def _in_force(self, voided: Iterable[int], before: float) -> Iterator[Entry]:
        """To void a void or an amendment is to take it back. An amendment that only goes as a
        dependent, or is amended in turn, does not bring the old entry back."""
        taken_back: set[int | None] = {*voided}
        for entry in reversed(self.mendings):
            if entry.number < before and entry.number not in taken_back:
                yield entry
                if entry.is_void and (void := entry.first(Strikes)):
                    taken_back.add(void.target)


def kept_by(entry: Entry) -> Iterator[int]:
    return (n for e in entry.events if isinstance(e, Strikes | Placed) for n in e.kept)


def _reached(history: History, entries: Iterable[Entry]) -> Iterator[int]:
    for entry in entries:
        yield entry.place[0]
        verdicts = (event.verdict() for event in entry.events if event.mends)
        rolls = (v.of for v in verdicts if v and v.of and v.of != entry.number)
        yield from (Window.start_for(history, roll) for roll in rolls)
        if void := entry.first(Strikes):
            yield from (*void.voided, *void.restored)
