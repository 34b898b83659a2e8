"""Leaving an entry out or putting a forgotten one in, to see what would change. Nothing is kept."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Annotated, Any

from ..domain.commands import Command, Reconsidered, WouldBe
from ..domain.common.void import Undo, Void, check_voidable
from ..domain.dice import Faces, Pool
from ..domain.entries import Record
from ..domain.events import Verdict
from ..domain.play import Play
from ..domain.references import resolve
from ..domain.refusals import Malformed, Refusal
from ..domain.rerun import Dependent, PoolChanged, Rerun
from ..domain.state import Campaign
from ..domain.values import Value, doc
from ..projections import sheets
from ..projections.audit import narrate
from ..projections.sheets import SheetChange
from ..projections.table_view import split
from .history import Past
from .play import lookup, masked
from .seats import Seat


class Was(Value):
    character: str | None = None
    pool: Pool | None = None
    result: int | None = None
    outcome: str | None = None


class Affected(Value):
    """An entry that would have gone otherwise. Its `remedies` can be sent as they are."""

    entry: int
    text: str
    why: str
    was: Was
    would_be: WouldBe
    remedies: list[Command]
    mended_by: list[int]


class WhatIf(Value):
    """`changes` is how the sheets would differ now, were the affected entries kept as played."""

    affected: list[Affected]
    changes: list[SheetChange]
    inserted: Annotated[str | None, doc("How the inserted command's entry would read")]


class _AnyDice:
    """For trying whether a remedy would be accepted, without drawing from the seed."""

    def throw(self, pool: Pool, typed: Faces | None, *, secret: bool) -> Faces:
        return (1,) * len(pool)


def what_if(
    seat: Seat, left_out: Collection[int], insert: Command | None, after: int | None
) -> WhatIf:
    seat.require_storyteller()
    if (insert is None) != (after is None) or not (left_out or insert):
        raise Malformed(
            "Give entries to go without, or a command to insert and the entry it is after."
        )
    if isinstance(insert, Void | Undo):
        raise Malformed("To see what a void would change, go without its entry.")
    book, past = seat.book, Past(seat.book, sees_all=True)
    for number in left_out:
        check_voidable(_now(seat).recall(number).entry)
    insertion = None
    if insert and after:
        insert = resolve(
            insert, lambda kind, text: lookup(seat, kind, text, sees_all=seat.sees_all)
        )
        insertion = past.entry(after).number, seat.member, insert
    found: list[tuple[Dependent, Record, list[Reconsidered]]] = []

    def keep(dependent: Dependent) -> bool:
        # In the caller's view, since a late grade may be a secret.
        sequels = seat.past.record(dependent.entry).sequels
        record = Record(dependent.entry, tuple(e for e in sequels if e.number not in left_out))
        found.append((dependent, record, _reconsider(dependent, record)))
        return dependent.keepable

    first = min(filter(None, (*left_out, after)))
    rerun = Rerun(book.game, past, first, book.number)
    try:
        now = rerun.play(keep, left_out, insertion)
    except Refusal as refusal:
        raise refusal if seat.sees_all else masked(refusal) from None
    affected = [affected for finding in found for affected in _affected(seat, past, *finding)]
    changes = sheets.changes(seat.campaign, now if seat.sees_all else now.conceal(), seat.members)
    return WhatIf(affected, changes, rerun.inserted and _told(seat, *rerun.inserted))


def _told(seat: Seat, before: Campaign[Any, Any], play: Play[Any, Any]) -> str:
    whole, seen = split(play.so_far().entry, before, play.campaign)
    return narrate(whole if seat.sees_all else seen, seat.members)


def _now(seat: Seat) -> Play[Any, Any]:
    book = seat.book
    past = Past(book, sees_all=True)
    return Play(book.game, book.campaign, seat.member, _AnyDice(), past, sees_all=seat.sees_all)


def _reconsider(dependent: Dependent, record: Record) -> list[Reconsidered]:
    """By the game's own table of remedies if it has one, else by what deciding again gave."""
    entry, refusal = dependent.entry, dependent.refusal
    assert entry.command is not None
    with suppress(Refusal):
        pools = {(verdict.character, verdict.pool) for verdict in entry.verdicts()}
        ways = list(entry.command.reconsider(dependent.again(), record)) if pools else []
        # If it would be refused though its pools are the same, there would have been no roll.
        others = {(way.would_be.character, way.would_be.pool) for way in ways} - pools
        if ways and (others or not refusal):
            return ways
    if isinstance(refusal, PoolChanged):
        return [Reconsidered(_unthrown(dependent, entry.command, refusal.pool))]
    if refusal:
        return [Reconsidered(WouldBe(refused=dependent.objection()))]
    changed = [verdict for verdict in dependent.verdicts if verdict not in entry.verdicts()]
    ways = [Reconsidered(WouldBe(v.character, v.pool, v.result, v.outcome)) for v in changed]
    return ways or [Reconsidered(WouldBe())]


def _unthrown(dependent: Dependent, command: Command, pool: Pool) -> WouldBe:
    """All that could have come of dice which were never thrown."""
    character = next((verdict.character for verdict in dependent.entry.verdicts()), None)
    try:
        preview = command.preview(dependent.again())
    except Refusal:
        return WouldBe(character, pool)
    span = (min(preview.results), max(preview.results)) if preview.results else None
    outcomes = tuple(outcome for outcome, chance in (preview.odds or {}).items() if chance != "0")
    return WouldBe(character, preview.pool, range=span, outcomes=outcomes)


def _affected(
    seat: Seat, past: Past, dependent: Dependent, record: Record, ways: list[Reconsidered]
) -> Iterator[Affected]:
    entry = dependent.entry
    seen = seat.past.entry(entry.number)
    refused = dependent.refusal and not isinstance(dependent.refusal, PoolChanged)
    if not seat.sees_all and (seen.events != entry.events or refused):
        return  # the table's view leaves out whatever may hold a secret
    amends = [*seat.book.game.amends(entry.number)]
    fallback = [] if amends else [Void(entry.number, "keep")]
    sequels = past.record(entry).sequels
    mended_by = [e.number for e in sequels if any(event.mends for event in e.events)]
    for way in ways:
        remedies = [c for c in (*way.remedies, *amends, *fallback) if _accepted(seat, c)]
        # A remedy starts from the roll as it now stands, after any grade or correction.
        verdicts = record.verdicts() if way.remedies else entry.verdicts()
        was, text = _was(verdicts, way.would_be.character), narrate(seen, seat.members)
        why = dependent.explain()
        yield Affected(entry.number, text, why, was, way.would_be, remedies, mended_by)


def _was(verdicts: list[Verdict], character: str | None) -> Was:
    own = [verdict for verdict in verdicts if verdict.character == character] or verdicts
    return Was(own[-1].character, own[-1].pool, own[-1].result, own[-1].outcome) if own else Was()


def _accepted(seat: Seat, command: Command) -> bool:
    if isinstance(command, Void):
        return True  # trying each would decide the past again many times over
    try:
        _now(seat).decide(command)
    except Refusal:
        return False
    return True
