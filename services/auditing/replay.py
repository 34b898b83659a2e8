"""The table as it stood at any moment."""

from typing import Any

from ...domain.common import travelling
from ...domain.common.travelling import CharacterDocument
from ...domain.core import names
from ...domain.core.events import evolve
from ...domain.core.state import Campaign, Character, Identity
from ...domain.core.values import Value, plain, without
from ...projections import sheets
from ...projections.sheets import SheetChange
from ..engine.history import Past
from ..engine.seats import Seat
from ..engine.snapshots import EVERY
from .points import point


class Difference(Value):
    start: int
    end: int
    changes: list[SheetChange]


def overview(seat: Seat, at: str | None = None) -> dict[str, Any]:
    number = point(seat, at)
    hash = seat.loaded.hash if number == seat.loaded.number else seat.past.entry(number).hash
    return sheets.overview(seat.loaded.id, seat.past.campaign_at(number), hash, seat.members)


def sheet(seat: Seat, character: str, at: str | None = None) -> Identity:
    """A character's sheet, by what they are called now or were called then."""
    return sheets.sheet(_called(seat, character, point(seat, at)), seat.members)


def document(seat: Seat, name: str, at: str | None = None) -> CharacterDocument:
    """A character as this seat may see them, to take to another campaign."""
    entry = seat.past.entry(point(seat, at))
    character, loaded = _called(seat, name, entry.number), seat.loaded
    source = loaded.game.system, loaded.id, entry.number, entry.hash
    view = "storyteller" if seat.sees_all else "table"
    shown, values = plain(sheets.sheet(character, seat.members)), plain(character)
    values = without(values, *travelling.LEFT_OUT)
    kind = travelling.FORMAT, travelling.VERSION
    return CharacterDocument(*kind, *source, view, shown, values, None).summed()


def _called(seat: Seat, character: str, entry: int) -> Character:
    then = seat.past.campaign_at(entry)
    called = then.names()
    character = then.bound_to(character) or character
    if not names.same(character, called.values()):
        now = {id: name for id, name in seat.campaign.names().items() if id in called}
        called |= {id: name for id, name in now.items() if names.same(character, [name])}
    return then.characters[names.match(character, called, "character")]


def difference(seat: Seat, start: str, end: str | None) -> Difference:
    numbers = point(seat, start), point(seat, end)
    before, after = map(seat.past.campaign_at, numbers)
    return Difference(*numbers, sheets.changes(before, after, seat.members))


class Stepper:
    """Works out what entries changed, cheaply when they come in rising order."""

    def __init__(self, seat: Seat, start: Campaign[Any, Any] | None = None) -> None:
        self._seat = seat
        self._past = Past(seat.loaded, sees_all=True)
        self._campaign = start

    def changes(self, number: int) -> list[SheetChange]:
        return sheets.changes(*self.around(number), self._seat.members)

    def around(self, number: int) -> tuple[Campaign[Any, Any], Campaign[Any, Any]]:
        """The campaign just before an entry and just after it, in the seat's view."""
        before, after = self._at(number - 1), self._at(number)
        return (before, after) if self._seat.sees_all else (before.conceal(), after.conceal())

    def _at(self, number: int) -> Campaign[Any, Any]:
        campaign = self._campaign
        if campaign is None or not 0 <= number - campaign.entry <= EVERY:
            campaign = self._past.campaign_at(number)
        for entry in self._past.entries(campaign.entry, number):
            campaign = evolve(campaign, entry.number, entry.events)
        self._campaign = campaign
        return campaign
