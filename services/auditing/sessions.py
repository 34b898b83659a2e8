"""Reading the entries of one Session, with those made after it and before the next."""

from collections.abc import Iterator

from ...domain.core.entries import Record
from ...domain.core.refusals import Missing
from ...projections import index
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
    """Its entries as they stand now."""
    numbers = span(seat, session)
    entries = seat.past.entries(numbers[0] - 1, numbers[-1])
    return (seat.past.record(entry) for entry in entries if session in (None, entry.session))
