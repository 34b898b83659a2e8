"""What follows from an outcome, whether it is new, graded late, corrected or revealed."""

from collections.abc import Sequence
from typing import Self

from ..core.entries import Record
from ..core.events import Event, Events
from ..core.names import Names
from .chains.links import follow_link
from .charge import ChargeRecounted, flourish, unflourish
from .foes import FoeAssessed, FoeHit
from .outcomes import Outcome, succeeds
from .recounts import Recount, recount
from .rolls import ChallengeRolled, rolls_in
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
    yield from follow_link(play, roll.roll, roll.outcome)
    if succeeds(roll.outcome) == succeeds(was):
        return
    secret = play.is_hidden(roll.character)
    if roll.foe:
        yield from _follow_hit(play, roll, roll.foe, corrected=was is not None)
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
    if was is None:
        for id, roll in rollers:
            if not (play.table.rules.no_charge_from_standard and _is_standard(play, id, roll)):
                yield from flourish(play.character(id, even_retired=True), element, roll)
        return
    counts = recount(play, [roll for _, roll in rollers])
    for id, roll in rollers:
        yield from _recharge(play, counts, id, element, roll)


def _is_standard(play: Play, character: str, roll: int) -> bool:
    record = play.so_far() if roll == play.entry else Record(play.history.entry(roll))
    return any((r.character, r.dice_from) == (character, "standard") for r in rolls_in(record))


def _recharge(play: Play, counts: Recount, id: str, element: Element, roll: int) -> Events:
    """Make Charge what it would be, had the corrected roll been made that way."""
    character = play.character(id, even_retired=True)
    ki = character.elements[element]
    due = min(ki.charge_limit, counts.now.campaign.characters[id].elements[element].charge)
    for _ in range(due - ki.charge):
        yield from flourish(character, element, roll)
    yield from unflourish(character, element, roll, max(0, ki.charge - due))
    unpaid = tuple(sorted(counts.now.unpaid[id, element] - counts.was.unpaid[id, element]))
    if unpaid or due == ki.charge:
        yield ChargeRecounted(id, element, roll, due, unpaid)


def _follow_hit(play: Play, roll: ChallengeRolled, id: str, *, corrected: bool) -> Events:
    foe, secret = play.table.foes.get(id), play.is_hidden(roll.character)
    if foe is None:
        yield TooLate("The foe has left the table, so its hits stay as they were.", secret)
        return
    hits = _hits_gained(recount(play, [roll.roll]), id) if corrected else 1
    if foe.defeated and hits >= 0:
        fate = "has fallen since" if succeeds(roll.outcome) else "falls all the same"
        yield TooLate(f"The foe {fate}.", secret or foe.hidden)
    elif hits:
        yield FoeHit(id, hits, defeated=foe.taken + hits >= foe.hits, secret=foe.hidden)


def _hits_gained(counts: Recount, id: str) -> int:
    was, now = (count.campaign.table.foe(id).taken for count in counts)
    return now - was
