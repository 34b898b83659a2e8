"""Routes for reading the record, and for asking why and what if."""

from typing import Annotated, Any

from msgspec import Meta

from ...domain.common.void import Choice
from ...domain.core.commands import Command
from ...domain.core.values import EntryRef, Value, doc
from ...projections.audit import AuditEntry
from ...services.auditing import audit, searching, tracing, what_if
from ...services.auditing.points import seat_at
from ...services.engine.decoding import read
from ...services.engine.seats import Seat
from ...services.shorthand import Known, grammar_of
from .campaigns import At
from .routes import C, Call, Nothing, Who, route


class Supposing(Value):
    without: Annotated[tuple[EntryRef, ...], Meta(max_length=100), doc("Entries to leave out")] = ()
    insert: Annotated[Any, doc("A command that was forgotten, or its line of shorthand")] = None
    after: Annotated[EntryRef | None, doc("The entry that it should have followed")] = None
    dependents: Annotated[
        Choice, doc("Whether the affected entries are supposed kept as played, or voided too")
    ] = "keep"


class KnownNames(Value):
    names: list[str]


class _Numbered(Value):
    entry: audit.Number


def _number(call: Call[Any, Any]) -> int:
    return read({"entry": call.request.path["entry"]}, _Numbered, strict=False).entry


@route("GET", C + "/entries", Who.MEMBER, query=audit.Search, reply=audit.Page)
def list_entries(call: Call[audit.Search, Nothing]) -> object:
    """A page of the entries that pass every filter given, as of now or of the point `at`."""
    return audit.search(call.seat, call.query)


@route("GET", C + "/names", Who.MEMBER, query=At, reply=KnownNames)
def list_names(call: Call[At, Nothing]) -> object:
    """Every name that the `character` filter accepts, including old names and fallen foes."""
    return KnownNames(searching.every_name(seat_at(call.seat, call.query.at)))


@route("GET", C + "/entries/{entry}", Who.MEMBER, query=At, reply=AuditEntry)
def get_entry(call: Call[At, Nothing]) -> object:
    """One entry, with each value before and after it, as of now or of the point `at`."""
    return audit.entry(call.seat, _number(call), call.query.at)


@route("GET", C + "/entries/{entry}/trace", Who.MEMBER, reply=tracing.Trace, lengthy=True)
def trace_entry(call: Call[Nothing, Nothing]) -> object:
    """The entries behind a roll and, for the Storyteller, the later ones that depend on it."""
    return tracing.trace(call.seat, _number(call))


@route("POST", C + "/what-if", Who.STORYTELLER, body=Supposing, reply=what_if.WhatIf, lengthy=True)
def ask_what_if(call: Call[Nothing, Supposing]) -> object:
    """Try leaving out entries, or inserting a command. Nothing is recorded.

    The reply lists the later entries that would have gone otherwise, and the remedies.
    """
    seat, body = call.seat, call.body
    return what_if.what_if(seat, body.without, _forgotten(seat, body), body.after, body.dependents)


def _forgotten(seat: Seat, body: Supposing) -> Command | None:
    if not isinstance(body.insert, str):
        return None if body.insert is None else seat.loaded.codec.command(body.insert)
    then = Known.at(seat, (seat.past.entry(body.after).number + 1,) if body.after else None)
    return grammar_of(seat.loaded.game.system).parse_earlier(body.insert, then, Known.at(seat))
