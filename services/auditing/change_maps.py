"""Finding the entries that changed a value, however long ago, without reading those between.

The entries from one checkpoint to the next are a *stretch*. A change map says, for each path on
one sheet, in which stretches it changed. No command writes it: it is made when it is first
wanted, kept among the snapshots, and brought up to date by the next to read it.
"""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from ...domain.core.events import Event, evolve
from ...domain.core.state import Campaign
from ...domain.core.values import Value
from ...projections import index
from ...projections.sheet_values import Path, changed_paths
from ..engine.codec import encode
from ..engine.seats import Seat
from ..engine.snapshots import EVERY

State = Campaign[Any, Any]


class Step(NamedTuple):
    """What one entry did to one aggregate. Its states and events are whole, secrets and all."""

    entry: int
    before: State
    after: State
    events: list[Event]


class Reading(NamedTuple):
    """A way to read an aggregate as a tree of values. `cut` shortens a path for the change map."""

    name: str
    read: Callable[[State], Any]
    cut: Callable[[Path], Path] = tuple


class _Map(Value):
    """A stored change map of the first `stretches`. `digest` is a checksum of the values then."""

    stretches: int
    digest: int
    changed: list[tuple[Path, str]]  # a set of stretches is the bits of a number, in hex


def stretch_of(entry: int) -> int:
    return (entry - 1) // EVERY


class AggregatePast:
    """The past of one character or, with none, of the table, in a seat's view."""

    def __init__(self, seat: Seat, character: str | None) -> None:
        self._seat, self.character = seat, character
        self._open = seat.loaded.number // EVERY  # the stretch that no checkpoint has closed
        self._maps: dict[str, dict[Path, int]] = {}

    def seen(self, state: State) -> State:
        return state if self._seat.sees_all else state.conceal()

    def steps(self, stretch: int) -> list[Step]:
        """The entries of one stretch that have events of this aggregate, oldest first."""
        state, played = self._seat.past.stretch(self.character, stretch * EVERY)
        steps: list[Step] = []
        for number, pairs in groupby(played, itemgetter(0)):
            events = [event for _, event in pairs]
            before, state = state, evolve(state, number, events)
            steps.append(Step(number, before, state, events))
        return steps

    def changes(
        self, read: Callable[[State], Any], steps: Iterable[Step]
    ) -> Iterator[tuple[Step, Any, Any]]:
        """The consecutive `steps` that changed what `read` gives, with that before and after."""
        after: Any = None
        for place, step in enumerate(steps):
            before = after if place else read(self.seen(step.before))
            if before != (after := read(self.seen(step.after))):
                yield step, before, after

    def paths(self, reading: Reading) -> set[Path]:
        """The path of every value that has ever changed."""
        return {*self._map(reading), *self._changed_in(reading, self._open)}

    def stretches(
        self, reading: Reading, wanted: Callable[[Path], bool], upto: int
    ) -> Iterator[int]:
        """The stretches up to entry `upto` where a wanted path may have changed, latest first."""
        found = 1 << self._open
        for path, stretches in self._map(reading).items():
            if wanted(path):
                found |= stretches
        return index.numbers(index.within(found, 0, stretch_of(upto) + 1), descending=True)

    def _changed_in(self, reading: Reading, stretch: int) -> set[Path]:
        changes = self.changes(reading.read, self.steps(stretch))
        return {reading.cut(path) for _, *sides in changes for path in changed_paths(*sides)}

    def _map(self, reading: Reading) -> dict[Path, int]:
        if reading.name not in self._maps:
            closed = (1 << self._open) - 1  # a map may know of later entries than this seat does
            found = self._caught_up(reading).items()
            self._maps[reading.name] = {p: bits & closed for p, bits in found if bits & closed}
        return self._maps[reading.name]

    def _caught_up(self, reading: Reading) -> dict[Path, int]:
        aggregates, view = self._seat.loaded.aggregates, "all" if self._seat.sees_all else "table"
        name = f"{self.character or ''}/changes/{reading.name}/{view}"
        kept = aggregates.kept(name, _Map)
        # An upgrade of kiledger or of the game may have changed how the values are worked out.
        if kept is None or kept.digest != self._digest(reading, kept.stretches):
            kept = _Map(0, 0, [])
        changed = defaultdict(int, {path: int(bits, 16) for path, bits in kept.changed})
        for stretch in range(kept.stretches, self._open):
            for path in self._changed_in(reading, stretch):
                changed[path] |= 1 << stretch
        if kept.stretches < self._open:
            written = [(path, f"{bits:x}") for path, bits in changed.items()]
            aggregates.keep(name, _Map(self._open, self._digest(reading, self._open), written))
        return changed

    def _digest(self, reading: Reading, stretches: int) -> int:
        state = self._seat.past.alone_at(self.character, stretches * EVERY)
        return zlib.crc32(encode(reading.read(self.seen(state))))
