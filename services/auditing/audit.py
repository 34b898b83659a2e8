"""Finding entries."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import groupby, islice
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from ...domain.core import names
from ...domain.core.entries import Entry, recall
from ...domain.core.refusals import Malformed, Missing, suggest
from ...domain.core.values import END, Name, Value, doc
from ...projections import index
from ...projections.audit import AuditEntry, audit_entry
from ..engine.codec import Codec
from ..engine.seats import Seat, find_member
from .points import Point, seat_at
from .replay import Stepper

LARGEST_PAGE = 1000

Number = Annotated[int, Meta(ge=0, le=2**31)]
Scene = Annotated[str, Meta(pattern=r"^([0-9]{1,9}\.)?[0-9]{1,9}" + END)]


class Filter(Value):
    after: Annotated[Number, doc("Only entries above this number")] = 0
    before: Annotated[Number | None, doc("Only entries below this number")] = None
    character: Annotated[Name | None, doc("A character, foe or the like that it mentions")] = None
    by: Annotated[Name | None, doc("The member who sent it")] = None
    type: Annotated[Name | None, doc("Its command's type")] = None
    event: Annotated[Name | None, doc("The type of one of its events")] = None
    outcome: Annotated[Name | None, doc("A roll's outcome, as corrected")] = None
    session: Number | None = None
    scene: Annotated[Scene | None, doc("3, or 2.3 for Session 2's")] = None


class Search(Filter):
    limit: Annotated[int, Meta(ge=1, le=LARGEST_PAGE)] = 100
    order: Annotated[Literal["asc", "desc", "oldest", "newest"], doc("Which come first")] = "asc"
    include: Annotated[Literal["changes"] | None, doc("Add each value before and after")] = None
    at: Point | None = None


class Page(Value):
    """`next` is the `after` of the next page, or its `before` when the newest come first."""

    entries: list[AuditEntry]
    next: int | None


def entry(seat: Seat, number: int, at: str | None = None) -> AuditEntry:
    seat = seat_at(seat, at)
    return with_changes(seat, [audited(seat, seat.past.entry(number))])[0]


def search(seat: Seat, search: Search) -> Page:
    seat = seat_at(seat, search.at)
    descending = search.order in ("desc", "newest")
    found = list(islice(matching(seat, search, descending=descending), search.limit + 1))
    entries = found[: search.limit]
    more = entries[-1].number if len(found) > search.limit else None
    return Page(with_changes(seat, entries) if search.include else entries, more)


def matching(seat: Seat, filter: Filter, *, descending: bool = False) -> Iterator[AuditEntry]:
    """Every entry that passes a filter, read only as it is needed."""
    last = seat.loaded.number
    before = last + 1 if filter.before is None else min(filter.before, last + 1)
    terms = _terms(seat, filter)
    sets = seat.past.find(*terms) if terms else [index.below(before)]
    candidates = index.within(reduce(int.__and__, sets), min(filter.after, last), before)
    entries = (
        audited(seat, e) for e in _read(seat, index.numbers(candidates, descending=descending))
    )
    outcome = filter.outcome and filter.outcome.lower()
    return (e for e in entries if not outcome or any(roll.outcome == outcome for roll in e.rolls))


def audited(seat: Seat, entry: Entry) -> AuditEntry:
    about = seat.past.about(entry.number)
    return audit_entry(recall(seat.past, entry, about), about, seat.members, seat.past)


def with_changes(seat: Seat, entries: list[AuditEntry]) -> list[AuditEntry]:
    stepper = Stepper(seat)
    changes = {number: stepper.changes(number) for number in sorted(e.number for e in entries)}
    return [replace(entry, changes=changes[entry.number]) for entry in entries]


def _read(seat: Seat, numbers: Iterator[int]) -> Iterator[Entry]:
    """Neighbours are fetched together, in runs."""
    while chunk := list(islice(numbers, 32)):
        entries: dict[int, Entry] = {}
        for _, pairs in groupby(enumerate(sorted(chunk)), lambda pair: pair[1] - pair[0]):
            run = [number for _, number in pairs]
            entries |= {e.number: e for e in seat.past.entries(run[0] - 1, run[-1])}
        yield from map(entries.__getitem__, chunk)


def _terms(seat: Seat, filter: Filter) -> list[str]:
    codec = seat.loaded.codec
    session, _, scene = (filter.scene or "").rpartition(".")
    values = (
        ("character", filter.character and _mentioned(seat, filter.character)),
        ("by", filter.by and find_member(seat.loaded, filter.by).id),
        ("type", filter.type and _command(codec, filter.type)),
        ("event", _one_of("event", filter.event, codec.events)),
        ("outcome", _one_of("outcome", filter.outcome, codec.game.outcomes)),
        ("session", filter.session),
        ("session", int(session) if session else None),
        ("scene", int(scene) if scene else None),
    )
    return [f"{name}:{value}" for name, value in values if value is not None]


def _command(codec: Codec, word: str) -> str | None:
    """By its type, or by what one types for it."""
    aliases = {alias: type for type, kind in codec.commands.items() for alias in kind.aliases}
    return _one_of("command", aliases.get(word.lower(), word), [*codec.stored_commands, "sealed"])


def _one_of(noun: str, value: str | None, known: Iterable[str]) -> str | None:
    if value is not None and value.lower() not in known:
        raise Malformed(f"There is no {noun} {value}.{suggest(value, known)}")
    return value and value.lower()


def _mentioned(seat: Seat, text: str) -> str:
    campaign = seat.campaign
    try:
        return names.match(text, {**campaign.table.things(), **campaign.names()}, "character")
    except Missing:
        # One who has left the table, or was voided, is still in the record.
        for id in (text, names.slug(text)):
            if seat.past.find(f"character:{id}")[0]:
                return id
        raise
