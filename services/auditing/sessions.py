"""Reading the entries of one Session, with those made after it and before the next."""

import heapq
from collections.abc import Iterator
from operator import attrgetter

from msgspec.structs import replace

from ...domain.common.amend import EntryPlaced
from ...domain.core.entries import Entry, Placed, Record, in_order
from ...domain.core.refusals import Missing
from ...projections import index
from ...projections.placement import placement
from ..engine.seats import Seat


def span(seat: Seat, session: int | None) -> range:
    """The numbers from a Session's first entry to its last; with none given, the campaign's."""
    if session is None:
        return range(1, seat.loaded.number + 1)
    (found,) = seat.past.find(f"session:{session}")
    if not (found and session):
        raise Missing("unknown_point", f"There has been no Session {session}.")
    return range(next(index.numbers(found)), found.bit_length())


def records(seat: Seat, session: int | None) -> Iterator[Record]:
    """Its entries as they stand now, in the order of play.

    An amendment is given in the place, Session and Scene where it counts.
    """
    numbers = span(seat, session)
    recorded = seat.past.entries(numbers[0] - 1, numbers[-1])
    played = (entry for entry in recorded if not entry.first(Placed))
    entries = heapq.merge(played, _placed(seat), key=attrgetter("place"))
    return (seat.past.record(entry) for entry in entries if session in (None, entry.session))


def _placed(seat: Seat) -> tuple[Entry, ...]:
    (found,) = seat.past.find(f"event:{EntryPlaced.type()}")
    return in_order(
        replace(entry, session=there.session, scene=there.scene)
        for entry in map(seat.past.entry, index.numbers(found))
        if (there := placement(entry, seat.past))
    )
