"""Gathering a Session for its recap, in the caller's view."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from ...domain.core.decisions import effects
from ...domain.core.entries import Entry, History, Placed, Record, Voiding
from ...domain.core.other_past import OtherPast
from ...domain.core.refusals import Gone, Missing, Refusal
from ...domain.core.rerun import Rerun
from ...projections import sheets
from ...projections.recap import Recap
from ...projections.table_view import split
from ..engine.history import Past
from ..engine.seats import Seat
from .points import timeline
from .sessions import records, span


def recap(seat: Seat, session: int) -> Iterator[str]:
    if not session:
        raise Missing("unknown_point", "There has been no Session yet.")
    marks = [mark for mark in timeline(seat) if mark.session == session]
    start = next((mark for mark in marks if mark.kind == "session"), None)
    # A void can take a Session's start, or renumber it, and leave its play standing.
    played = (r.entry for r in records(seat, session) if not (r.voided_by or r.entry.is_void))
    first = seat.past.entry(start.entry) if start else next(played, None)
    if first is None:
        raise Missing("unknown_point", f"There has been no Session {session}.")
    past, last = seat.past, span(seat, session)[-1]
    mended = _mended(seat, first.number, last)
    ends = map(mended.campaign_at if mended else past.whole_at, (first.number - 1, last))
    before, after = (state if seat.sees_all else state.conceal() for state in ends)
    page = Recap(
        campaign=seat.campaign.facts.name,
        session=session,
        title=start.title if start else None,
        scenes={mark.scene: mark.title for mark in marks if mark.kind == "scene"},
        names=seat.members | before.names() | after.names(),
        outcomes=seat.loaded.game.outcomes,
        changes=sheets.changes(before, after, seat.members),
        first=first,
        last=past.entry(last),
        sees_all=seat.sees_all,
    )
    told = records(seat, session)
    return page.markdown((_retold(seat, mended, record) for record in told) if mended else told)


def _mended(seat: Seat, first: int, last: int) -> OtherPast | None:
    """Some entries with only the play that still stands, secrets included, if any was mended.

    A void counts where the entry that it took was played, though it came in a later Session.
    """
    past = seat.past
    if mendings := _mendings(past, past.entries(first - 1, last)):
        with suppress(Refusal):  # too far back to play again
            whole = Past(seat.loaded, sees_all=True)
            return Rerun(seat.loaded.game, whole, first, max(last, *mendings)).past()
    return None


def _mendings(past: History, entries: Iterable[Entry]) -> set[int]:
    """The voids, amendments and insertions among or about some entries, and those about them."""
    found: set[int] = set()
    waiting = [each for entry in entries for each in (entry, *past.about(entry.number))]
    while waiting:
        entry = waiting.pop()
        if entry.number not in found and (entry.first(Voiding) or entry.first(Placed)):
            found.add(entry.number)
            waiting += past.about(entry.number)
    return found


def _retold(seat: Seat, mended: OtherPast, record: Record) -> Record:
    """An entry with the effects that it has now, split between the views as a new one would be."""
    entry = record.entry
    try:
        now = mended.entry(entry.number)
    except Gone:
        return record
    if not now.voidable or (now.sealed and not seat.sees_all):
        return record
    states = (mended.campaign_at(now.place[0] - back) for back in (1, 0))
    told, seen = split(replace(now, events=now.played_events), *states)
    if not seat.sees_all:
        if seen.sealed:
            return record
        # A character who acted unseen stays so, whatever an amendment has made of them.
        told = replace(seen, events=tuple(e for e in seen.events if e.subject() not in now.unseen))
    was = entry.played_events
    if effects(was) == effects(told.events) and all(event in told.events for event in was):
        return record
    return replace(record, entry=replace(entry, events=told.events, names=told.names | entry.names))
