"""How much of the log a stream holds.

Usually the id of its last message is enough. Once a relay has skipped the entries of a game that
it lacks, each message also has a header that says where that game was left. A relay that has the
game fills in from there, so no progress is stored outside the stream.
"""

from functools import cache
from typing import NamedTuple, Self

import msgspec

from ...services.engine.ports import Store

HEADER = "Kiledger-Progress"


class Behind(NamedTuple):
    """The position up to which a stream has the entries of one game."""

    system: str
    position: int
    sent: int


class Position(NamedTuple):
    """A position in the log, and how many messages of the entry after it are in the stream."""

    position: int = 0
    sent: int = 0
    behind: tuple[Behind, ...] = ()

    def is_behind(self, system: str) -> bool:
        return any(game.system == system for game in self.behind)

    def held(self, system: str | None, position: int) -> int | None:
        """How many messages the stream has of the entry at a position. None is all of them."""
        reached = next((game for game in self.behind if game.system == system), self)
        if position <= reached.position:
            return None
        return reached.sent if position == reached.position + 1 else 0

    def without(self, system: str) -> Self:
        return self._replace(behind=tuple(game for game in self.behind if game.system != system))

    def with_behind(self, game: Behind) -> Self:
        return self._replace(behind=(*self.without(game.system).behind, game))


# A campaign, an entry, and how many of its messages are sent. Log positions are not used: they can
# change when a store is copied, and their gaps would let players count the hidden events.
_Mark = tuple[str, int, int]


class _Header(msgspec.Struct):
    reached: _Mark
    behind: dict[str, _Mark]


def campaigns_in(header: str) -> list[str]:
    """The campaigns that a progress header refers to."""
    try:
        written = msgspec.json.decode(header, type=_Header)
    except msgspec.DecodeError:
        return []
    return [campaign for campaign, _, _ in (written.reached, *written.behind.values())]


class Headers:
    """Positions as header values, and back."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._entry_after = cache(self._look_up)

    def write(self, place: Position) -> str:
        behind = {game.system: self._mark(game) for game in place.behind}
        return msgspec.json.encode(_Header(self._mark(place), behind)).decode()

    def read(self, header: str) -> Position | None:
        """The position in a header. None if it is unreadable, or names an entry not stored here."""
        try:
            written = msgspec.json.decode(header, type=_Header)
            behind = (Behind(system, *self._place(mark)) for system, mark in written.behind.items())
            return Position(*self._place(written.reached), tuple(behind))
        except (msgspec.DecodeError, LookupError):
            return None

    def _mark(self, place: Position | Behind) -> _Mark:
        return *self._entry_after(place.position), place.sent

    def _look_up(self, position: int) -> tuple[str, int]:
        (logged,) = self._store.log(position, 1)
        return logged.campaign, logged.entry.number

    def _place(self, mark: _Mark) -> tuple[int, int]:
        campaign, entry, sent = mark
        if (position := self._store.position(campaign, entry)) is None:
            raise LookupError(mark)
        return position - 1, sent
