"""Counting a campaign's dice and outcomes, in the caller's view."""

from typing import Annotated

from ...domain.core import names
from ...domain.core.values import Name, Value, doc
from ...projections.statistics import Statistics, tally
from ..engine.seats import Seat
from .audit import Number
from .sessions import records


class Scope(Value):
    session: Annotated[Number | None, doc("Only this Session's rolls")] = None
    character: Annotated[Name | None, doc("Only this character's rolls")] = None


def statistics(seat: Seat, scope: Scope) -> Statistics:
    known = seat.campaign.names()
    only = scope.character and names.match(scope.character, known, "character")
    counted = tally(seat.loaded.game.outcomes, only).fold(records(seat, scope.session))
    return counted.statistics(known)
