"""Gathering a Session for its recap, in the caller's view."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ...domain.core.entries import Placed, Voiding
from ...domain.core.refusals import Missing, Refusal
from ...domain.core.rerun import Rerun
from ...domain.core.state import Campaign
from ...projections import sheets
from ...projections.recap import Recap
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
    before, after = _ends(seat, first.number, last)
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


def _ends(seat: Seat, first: int, last: int) -> list[Campaign[Any, Any]]:
    """The campaign before and after some entries, with only the play that still stands.

    A void counts where the entry that it took was played, though it came in a later Session.
    """
    past, ends = seat.past, (first - 1, last)
    own = past.entries(first - 1, last)
    near = (each for entry in own for each in (entry, *past.about(entry.number)))
    if mendings := [each.number for each in near if each.first(Voiding) or each.first(Placed)]:
        with suppress(Refusal):  # too far back to play again
            whole = Past(seat.loaded, sees_all=True)
            rerun = Rerun(seat.loaded.game, whole, first, max(last, *mendings))
            return [s if seat.sees_all else s.conceal() for s in map(rerun.standing_at, ends)]
    return [past.campaign_at(number) for number in ends]
