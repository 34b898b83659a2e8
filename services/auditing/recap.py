"""Gathering a Session for its recap, in the caller's view."""

from collections.abc import Iterator

from ...domain.core.refusals import Missing
from ...projections import sheets
from ...projections.recap import Recap
from ..engine.seats import Seat
from .points import timeline
from .sessions import records, span


def recap(seat: Seat, session: int) -> Iterator[str]:
    marks = [mark for mark in timeline(seat) if mark.session == session]
    start = next((mark for mark in marks if mark.kind == "session"), None)
    if start is None:
        which = f"Session {session}" if session else "Session yet"
        raise Missing("unknown_point", f"There has been no {which}.")
    past, last = seat.past, span(seat, session)[-1]
    before, after = past.campaign_at(start.entry - 1), past.campaign_at(last)
    page = Recap(
        campaign=seat.campaign.facts.name,
        session=session,
        title=start.title,
        scenes={mark.scene: mark.title for mark in marks if mark.kind == "scene"},
        names=seat.members | before.names() | after.names(),
        outcomes=seat.loaded.game.outcomes,
        changes=sheets.changes(before, after, seat.members),
        first=past.entry(start.entry),
        last=past.entry(last),
        sees_all=seat.sees_all,
    )
    return page.markdown(records(seat, session))
