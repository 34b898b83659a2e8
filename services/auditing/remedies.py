"""The commands that a what-if offers. Each is tried first, so that it would be accepted."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from ...domain.common.amend import Insert
from ...domain.common.void import Choice, Void
from ...domain.core.commands import Command
from ...domain.core.dice import FixedDice
from ...domain.core.play import Play
from ...domain.core.refusals import Refusal
from ...domain.core.rerun import Insertion
from ..engine.history import Past
from ..engine.seats import Seat

# To try a void is to decide every later entry again. Past this many in all, no more are offered.
MOST_TRIED = 20_000


class Remedies:
    def __init__(self, seat: Seat) -> None:
        self._seat, self._past = seat, Past(seat.loaded, sees_all=True)
        self._tried = 0

    def now(self) -> Play[Any, Any]:
        """The table as it is, to try a command on."""
        seat, dice = self._seat, FixedDice(highest=False)
        game, campaign = seat.loaded.game, seat.loaded.campaign
        return Play(game, campaign, seat.member, dice, self._past, sees_all=seat.sees_all)

    def for_entry(self, number: int, corrections: Iterable[Command]) -> list[Command]:
        """An entry's corrections and the book's amends; in a game with no amends, a void."""
        loaded = self._seat.loaded
        amends = [*loaded.game.amends(number)]
        offers = (command.as_offered(loaded.number) for command in (*corrections, *amends))
        accepted = [c for c in offers if self._accepted(c) and c.worth_offering(self.now())]
        return accepted if amends else [*accepted, *self._voids(number)]

    def recording(self, insertion: Insertion, dependents: Choice | None) -> Command | None:
        """The `insert` that would record a forgotten command, if it would be accepted."""
        insert = Insert(insertion.after, dependents, command=insertion.command)
        return insert if self._accepted(insert) else None

    def _voids(self, number: int) -> Iterable[Command]:
        """The void that takes the least with it."""
        voids = Void(number, "keep"), Void(number, "void")
        return islice((void for void in voids if self._afford(number) and self._accepted(void)), 1)

    def _afford(self, number: int) -> bool:
        self._tried += self._seat.loaded.number - number
        return self._tried <= MOST_TRIED

    def _accepted(self, command: Command) -> bool:
        try:
            self.now().decide(command)
        except Refusal:
            return False
        return True
