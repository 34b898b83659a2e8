"""Ending Conditions and Boons when their time is up."""

from collections.abc import Callable, Iterator
from typing import get_args

from msgspec.structs import replace

from ...core.events import Events
from ..characters import BoonRemoved
from ..conditions import ConditionEnded
from ..harm.foe_conditions import FoeConditionEnded, FoeConditionSet
from ..state import Character, Timed
from ..table import Foe, Play
from .durations import DurationSet, Held

Bearer = Character | Foe
Expiry = BoonRemoved | ConditionEnded | FoeConditionEnded


def bearers(play: Play) -> list[Bearer]:
    return [*play.characters(), *(play.table.foes[id] for id in sorted(play.table.foes))]


def _timed(bearer: Bearer) -> Iterator[tuple[Held, str, Timed]]:
    """Boons come first, since what helps expires before what harms."""
    for among in get_args(Held):
        held: dict[str, Timed] = getattr(bearer, among, {})
        yield from ((among, name, held[name]) for name in sorted(held))


def expire(bearer: Bearer, is_due: Callable[[Timed], object]) -> Events:
    for among, name, timed in _timed(bearer):
        if not is_due(timed):
            continue
        if isinstance(bearer, Foe):
            yield FoeConditionEnded(bearer.id, name, secret=bearer.hidden)
        else:
            yield (BoonRemoved if among == "boons" else ConditionEnded)(bearer.id, name)


def count_a_round(bearer: Bearer) -> Events:
    yield from expire(bearer, lambda timed: timed.rounds == 1)
    for among, name, timed in _timed(bearer):
        if not timed.rounds or timed.rounds == 1:
            continue
        left = timed.rounds - 1
        if isinstance(bearer, Foe):
            yield FoeConditionSet.on(bearer, name, replace(bearer.conditions[name], rounds=left))
        else:
            yield DurationSet(bearer.id, among, name, Timed(rounds=left))
