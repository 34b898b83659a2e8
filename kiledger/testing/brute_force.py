"""The odds of a command, found by deciding it with every way that its dice can fall."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, cast

from ..domain.core.commands import Command
from ..domain.core.dice import Dice, Faces, Pool
from ..domain.core.events import Event
from ..services.engine import recording
from ..services.engine.seats import Caller, seat
from ..services.playing import handlers
from .troupe import Troupe

MOST_WAYS = 1300


class TooManyWays(Exception):
    pass


def every_way(
    decide: Callable[[Dice], list[Event]],
    thrown: tuple[Faces, ...] = (),
    chance: Fraction = Fraction(1),
) -> Iterator[tuple[Fraction, list[Event]]]:
    """Each way that a command's dice can fall, with its chance and its entry's events."""

    class More(Exception):
        pass

    class Thrown:
        left = list(thrown)

        def throw(self, pool: Pool, typed: Faces | None, *, secret: bool) -> Faces:
            if not self.left:
                raise More(pool)
            return self.left.pop(0)

    try:
        yield chance, decide(Thrown())
    except More as more:
        (pool,) = more.args
        if chance / prod(pool) < Fraction(1, MOST_WAYS):
            raise TooManyWays from None
        for faces in product(*(range(1, sides + 1) for sides in pool)):
            yield from every_way(decide, (*thrown, faces), chance / prod(pool))


def brute_force(troupe: Troupe, command: Command) -> dict[str | None, Fraction]:
    world = troupe.table.gateway.ledger.world
    place = seat(troupe.table.loaded, Caller(troupe.table.token))

    def decide(dice: Dice) -> list[Event]:
        table = recording.begin(place, world, dice)
        table.decide(handlers.admit(place, table, command, sees_all=True))
        return table.events

    odds = defaultdict[str | None, Fraction](Fraction)
    for chance, events in every_way(decide):
        outcomes = [v.outcome for event in events if (v := event.verdict()) and v.outcome]
        odds[outcomes[-1] if outcomes else None] += chance
    return odds


def has_typed_dice(value: Any) -> bool:
    """Whether a command holds dice that were thrown at the table, at any depth."""
    if isinstance(value, dict):
        fields = cast("dict[str, Any]", value).items()
        return any("dice" in k or k == "total" or has_typed_dice(v) for k, v in fields)
    return isinstance(value, list) and any(map(has_typed_dice, cast("list[Any]", value)))
