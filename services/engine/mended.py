"""The past as voids and amendments have left it, for a command that is put into it."""

from contextlib import suppress
from typing import Any

from ...domain.core.entries import Place
from ...domain.core.refusals import Refusal
from ...domain.core.rerun import Rerun
from ...domain.core.state import Campaign
from ...projections import index
from .history import Past
from .seats import Seat


def whole_before(seat: Seat, place: Place) -> Campaign[Any, Any]:
    """The state just before a place, with its secrets. Conceal it before it is shown."""
    past, first = Past(seat.loaded, sees_all=True), place[0]
    if seat.member.role == "storyteller":  # nobody else may mend, so they cannot cause a rerun
        mendings = index.union(past.find("event:entry_voided", "event:entry_placed"))
        if (last := mendings.bit_length() - 1) >= first:
            with suppress(Refusal):  # too far back to play again
                return Rerun(seat.loaded.game, past, first, last).standing_before(place)
    return past.whole_at(first - 1)
