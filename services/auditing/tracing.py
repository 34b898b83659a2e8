"""The entries behind a roll, and the later entries that depend on an entry."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import takewhile

from ...domain.core.entries import Entry
from ...domain.core.events import Factor, evolve
from ...domain.core.refusals import Refusal
from ...domain.core.rerun import Dependent, Rerun
from ...domain.core.values import Value
from ...projections.audit import narrate
from ...projections.causes import Move, causes, reader
from ...projections.sheet_values import tree
from ..engine.seats import Seat
from .change_maps import AggregatePast, Reading, State, stretch_of
from .subjects import mentioning


class Link(Value):
    """Another entry, told in `text`, and `why` it matters to this one."""

    entry: int
    text: str
    why: str


class Trace(Value):
    """`dependents` is the Storyteller's alone; `note` says why if they cannot be given."""

    causes: list[Link]
    dependents: list[Link]
    note: str | None = None


def trace(seat: Seat, number: int) -> Trace:
    entry = seat.past.entry(number)
    reasons = defaultdict[int, list[str]](list)
    for cause, why in _causes(seat, entry):
        reasons[cause].append(why)
    links = [
        Link(
            cause.number,
            narrate(cause, seat.members, seat.past.entry),
            ", ".join(dict.fromkeys(reasons[cause.number])),
        )
        for cause in map(seat.past.entry, sorted(reasons))
        if seat.sees_all or not cause.sealed
    ]
    try:
        return Trace(links, _dependents(seat, entry) if seat.sees_all else [])
    except Refusal as refusal:
        return Trace(links, [], refusal.detail)


def _causes(seat: Seat, entry: Entry) -> Iterator[tuple[int, str]]:
    for earlier in entry.concerns():
        yield earlier, "it follows from this"
    if not entry.verdicts():
        return
    is_inserted = len(entry.place) > 1  # it counts just after `place[0]`, not in its place
    before = seat.past.campaign_at(entry.place[0] if is_inserted else entry.place[0] - 1)
    if not before.characters.keys() >= entry.names.keys() & seat.campaign.characters.keys():
        before = seat.past.campaign_at(entry.number - 1)  # a later amendment made a character
    pasts, at_the_roll = cache(partial(_FactorPast, seat, before)), _once_expired(before, entry)
    for factor in (factor for event in entry.events for factor in event.factors(at_the_roll)):
        moves = pasts(factor.character).moves(factor)
        yield from ((n, factor.text) for n in causes(factor, moves, entry.number, seat.past.recall))


def _once_expired(before: State, entry: Entry) -> State:
    """The campaign without whatever ran out in an entry ahead of its roll."""
    ahead = takewhile(lambda event: not event.verdict(), entry.events)
    return evolve(before, before.entry, (event for event in ahead if event.expires))


class _FactorPast:
    """The past of the character or the thing that a roll's factors are on, up to that roll."""

    def __init__(self, seat: Seat, before: State, id: str) -> None:
        self._seat, self._before, self._id = seat, before, id
        self._past = AggregatePast(seat, id if id in before.versions else None)
        self._steps = cache(self._past.steps)
        self._stored = Reading("stored", self._as_stored)

    def _as_stored(self, state: State) -> object:
        return tree(state.characters.get(self._id))

    def moves(self, factor: Factor) -> Iterator[Move]:
        """Each change to a factor's value, newest first."""

        def read(state: State) -> object:
            holder = state.characters.get(self._id) if self._past.character else state.table
            return holder and factor.read(holder)

        first = max(1, self._before.clock.memo.scene_ended) if factor.this_scene else 1
        last = self._before.entry
        for stretch in takewhile(lambda n: n >= stretch_of(first), self._stretches(factor)):
            steps = (step for step in self._steps(stretch) if first <= step.entry <= last)
            moves = [Move(step.entry, *sides) for step, *sides in self._past.changes(read, steps)]
            yield from reversed(moves)

    def _stretches(self, factor: Factor) -> Iterator[int]:
        if not self._past.character:
            return mentioning(self._seat, self._id, self._before.entry)
        return self._past.stretches(self._stored, reader(factor), self._before.entry)


def _dependents(seat: Seat, entry: Entry) -> list[Link]:
    if not entry.voidable or seat.past.record(entry).voided_by:
        return []
    links: list[Link] = []

    def note_and_drop(dependent: Dependent) -> bool:
        text = narrate(dependent.entry, seat.members)
        links.append(Link(dependent.entry.number, text, dependent.explain()))
        return False

    rerun = Rerun(seat.loaded.game, seat.past, entry.number, seat.loaded.number)
    rerun.play(note_and_drop, {entry.number})
    return links
