"""Counting a campaign's dice and outcomes, in the caller's view."""

from collections.abc import Iterator
from typing import Annotated

from ..domain import names
from ..domain.entries import Record
from ..domain.refusals import Missing
from ..domain.values import Name, Value, doc
from ..projections import index
from ..projections.statistics import Statistics, Tally
from .audit import Number
from .seats import Seat


class Scope(Value):
    session: Annotated[Number | None, doc("Only this Session's rolls")] = None
    character: Annotated[Name | None, doc("Only this character's rolls")] = None


def statistics(seat: Seat, scope: Scope) -> Statistics:
    known = seat.campaign.names()
    only = scope.character and names.match(scope.character, known, "character")
    tally = Tally(seat.book.game.outcomes, only)
    for record in records(seat, scope.session):
        tally.add(record)
    return tally.statistics(known)


def records(seat: Seat, session: int | None) -> Iterator[Record]:
    """A Session's entries as they stand now; with none given, all of them."""
    first, last = 1, seat.book.number
    if session is not None:
        (found,) = seat.past.find(f"session:{session}")
        if not (found and session):
            raise Missing("unknown_point", f"There has been no Session {session}.")
        first, last = next(index.numbers(found)), next(index.numbers(found, descending=True))
    entries = seat.past.entries(first - 1, last)
    return (seat.past.record(entry) for entry in entries if session in (None, entry.session))
