"""Why a roll was what it was, and what has hung on an entry since."""

from collections import defaultdict
from collections.abc import Iterator

from ...domain.core.entries import Entry
from ...domain.core.events import Factor
from ...domain.core.refusals import Refusal
from ...domain.core.rerun import Dependent, Rerun
from ...domain.core.values import Value
from ...projections.audit import narrate
from ...projections.trace import sources, trails
from ..engine.seats import Seat


class Link(Value):
    """Another entry, told in `text`, and `why` it matters to this one."""

    entry: int
    text: str
    why: str


class Trace(Value):
    """`dependents` is the Storyteller's alone; `note` says why if they cannot be given."""

    causes: list[Link]
    dependents: list[Link]
    note: str | None = None


def trace(seat: Seat, number: int) -> Trace:
    entry = seat.past.entry(number)
    reasons = defaultdict[int, list[str]](list)
    for cause, why in _causes(seat, entry):
        reasons[cause].append(why)
    causes = [
        Link(
            cause.number,
            narrate(cause, seat.members, seat.past.entry),
            ", ".join(dict.fromkeys(reasons[cause.number])),
        )
        for cause in map(seat.past.entry, sorted(reasons))
        if seat.sees_all or not cause.sealed
    ]
    try:
        return Trace(causes, _dependents(seat, entry) if seat.sees_all else [])
    except Refusal as refusal:
        return Trace(causes, [], refusal.detail)


def _causes(seat: Seat, entry: Entry) -> Iterator[tuple[int, str]]:
    for earlier in entry.concerns():
        yield earlier, "it follows from this"
    if not entry.verdicts():
        return
    before = seat.past.campaign_at(entry.place[0] - (len(entry.place) == 1))
    if not before.characters.keys() >= entry.names.keys() & seat.campaign.characters.keys():
        before = seat.past.campaign_at(entry.number - 1)  # an amendment made them, later on
    by_character = defaultdict[str, list[Factor]](list)
    for event in entry.events:
        for factor in event.factors(before):
            by_character[factor.character].append(factor)
    loaded = seat.loaded
    for id, factors in by_character.items():
        stream = seat.past.stream(id, before.versions[id])
        for factor, trail in trails(loaded.game.blank(), stream, factors):
            behind = sources(factor, trail, entry.number, seat.past.recall)
            yield from ((number, factor.text) for number in behind)


def _dependents(seat: Seat, entry: Entry) -> list[Link]:
    if not entry.voidable or seat.past.record(entry).voided_by:
        return []
    links: list[Link] = []

    def goes(dependent: Dependent) -> bool:
        text = narrate(dependent.entry, seat.members)
        links.append(Link(dependent.entry.number, text, dependent.explain()))
        return False

    Rerun(seat.loaded.game, seat.past, entry.number, seat.loaded.number).play(goes, {entry.number})
    return links
