"""Finding entries."""

from collections.abc import Iterator
from itertools import groupby, islice
from operator import attrgetter
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import replace

from ...domain.common.members import MemberChanged, MemberForgotten
from ...domain.core.entries import Entry, recall
from ...domain.core.state import Campaign
from ...domain.core.values import Value, doc
from ...projections import index, sheets
from ...projections.audit import AuditEntry, audit_entry
from ...projections.search_words import spans
from ..engine.errors import Unfinished
from ..engine.seats import Seat
from .filters import Filter as Filter
from .filters import Number as Number
from .filters import candidates, passes
from .points import Point, seat_at
from .replay import Stepper

LARGEST_PAGE = 1000

Include = Annotated[
    Literal["changes", "patch", "changes,patch", "patch,changes"] | None,
    doc("Add each value before and after, or a JSON Patch of the campaign, or both"),
]


class Search(Filter):
    limit: Annotated[int, Meta(ge=1, le=LARGEST_PAGE)] = 100
    order: Annotated[Literal["asc", "desc", "oldest", "newest"], doc("Which come first")] = "asc"
    include: Include = None
    at: Point | None = None
    wait: Annotated[bool, doc("If false, give `indexing` rather than wait for the index")] = True


class Indexing(Value):
    """How many of a campaign's entries can be searched so far. To go on, ask again."""

    done: int
    total: int


class Page(Value):
    """`next` is the `after` of the next page, or its `before` when the newest come first."""

    entries: list[AuditEntry]
    next: int | None
    indexing: Indexing | UnsetType = UNSET


def entry(seat: Seat, number: int, at: str | None = None) -> AuditEntry:
    seat = seat_at(seat, at)
    return with_changes(seat, [audited(seat, seat.past.entry(number))])[0]


def search(seat: Seat, search: Search) -> Page:
    seat = seat_at(seat, search.at)
    descending = search.order in ("desc", "newest")
    try:
        found = list(islice(matching(seat, search, descending=descending), search.limit + 1))
    except Unfinished as step:
        if search.wait:
            raise
        return Page([], None, Indexing(step.done, step.total))
    entries = found[: search.limit]
    more = entries[-1].number if len(found) > search.limit else None
    return Page(including(seat, entries, search.include), more)


def matching(seat: Seat, filter: Filter, *, descending: bool = False) -> Iterator[AuditEntry]:
    """Every entry that passes a filter, read only as it is needed."""
    found = candidates(seat, filter)
    read = _read(seat, index.numbers(found.entries, descending=descending))
    entries = (e for entry in read if passes(e := audited(seat, entry), filter))
    if found.terms:
        return (replace(e, matches=spans(e.text, found.terms)) for e in entries)
    return entries


def audited(seat: Seat, entry: Entry) -> AuditEntry:
    about = seat.past.about(entry.number)
    return audit_entry(recall(seat.past, entry, about), about, seat.members, seat.past)


def with_changes(seat: Seat, entries: list[AuditEntry]) -> list[AuditEntry]:
    return including(seat, entries, "changes")


def including(
    seat: Seat, entries: list[AuditEntry], include: Include, start: Campaign[Any, Any] | None = None
) -> list[AuditEntry]:
    """Add changes or a patch to entries. `start` is the whole state before the first, if known."""
    if not include:
        return entries
    stepper, fuller = Stepper(seat, start), dict[int, AuditEntry]()
    for entry in sorted(entries, key=attrgetter("number")):
        states = stepper.around(entry.number)
        if "changes" in include:
            entry = replace(entry, changes=sheets.changes(*states, seat.members))
        if "patch" in include:
            renamed = (
                e.member for e in entry.events if isinstance(e, MemberChanged | MemberForgotten)
            )
            patch = sheets.overview_patch(seat.loaded.id, states, entry.hash, seat.members, renamed)
            entry = replace(entry, patch=patch)
        fuller[entry.number] = entry
    return [fuller[entry.number] for entry in entries]


def _read(seat: Seat, numbers: Iterator[int]) -> Iterator[Entry]:
    """Read entries by number, with one query for each run of consecutive numbers."""
    while chunk := list(islice(numbers, 32)):
        entries: dict[int, Entry] = {}
        for _, pairs in groupby(enumerate(sorted(chunk)), lambda pair: pair[1] - pair[0]):
            run = [number for _, number in pairs]
            entries |= {e.number: e for e in seat.past.entries(run[0] - 1, run[-1])}
        yield from map(entries.__getitem__, chunk)
