"""What follows from an outcome, whether it is new, graded late, corrected or revealed."""

from collections.abc import Sequence
from typing import Self

from ..core.events import Event, Events
from ..core.names import Names
from .charge import flourish, unflourish
from .foes import FoeAssessed, FoeHit
from .outcomes import Outcome, succeeds
from .rolls import ChallengeRolled
from .state import Element
from .table import Play


class TooLate(Event, tag="too_late"):
    """Something that a changed outcome can no longer do or undo."""

    what: str
    secret: bool

    def for_table(self) -> Self | None:
        return None if self.secret else self

    def narrate(self, names: Names) -> str:
        return self.what


def follow(
    play: Play, roll: ChallengeRolled, was: Outcome | None = None, *, in_time: bool = True
) -> Events:
    """The effects of a roll's outcome, where it used to be `was`."""
    if roll.secrecy == "hidden_outcome":
        return
    rollers = [(roll.character, roll.roll)]
    yield from follow_charge(play, rollers, roll.element, was, roll.outcome, in_time=in_time)
    if succeeds(roll.outcome) == succeeds(was):
        return
    secret = play.is_hidden(roll.character)
    if roll.foe:
        yield from _follow_hit(play, roll.foe, hit=succeeds(roll.outcome), secret=secret)
    if roll.assess and not succeeds(roll.outcome):
        yield TooLate("What the Assess showed stays known.", secret)
    elif roll.assess and (foe := play.table.foes.get(roll.assess)) and not foe.hidden:
        yield FoeAssessed(foe.id, foe.stance(), foe.needs())


def follow_charge(
    play: Play,
    rollers: Sequence[tuple[str, int]],
    element: Element,
    was: Outcome | None,
    now: Outcome | None,
    *,
    in_time: bool,
) -> Events:
    """`rollers` are characters with the entries of their rolls."""
    if (was == "flourish") == (now == "flourish"):
        return
    if not in_time:
        secret = any(play.is_hidden(id) for id, _ in rollers)
        yield TooLate("That Scene is over, so Charge stays as it is.", secret)
        return
    change = flourish if now == "flourish" else unflourish
    for id, roll in rollers:
        yield from change(play.character(id, even_retired=True), element, roll)


def _follow_hit(play: Play, id: str, *, hit: bool, secret: bool) -> Events:
    foe = play.table.foes.get(id)
    if foe is None:
        yield TooLate("The foe has left the table, so its hits stay as they were.", secret)
    elif hit and foe.defeated:
        yield TooLate("The foe has fallen since.", secret or foe.hidden)
    else:
        hits = 1 if hit else -1
        yield FoeHit(id, hits, defeated=foe.taken + hits >= foe.hits, secret=foe.hidden)
