"""Gathering a Session for its recap, in the caller's view."""

from collections.abc import Iterator

from ...domain.core.refusals import Missing
from ...projections import sheets
from ...projections.recap import Recap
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
    before, after = past.campaign_at(first.number - 1), past.campaign_at(last)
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
    return page.markdown(records(seat, session))
