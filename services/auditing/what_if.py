"""Leaving an entry out or putting a forgotten one in, to see what would change. Nothing is kept."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Annotated, Any

from msgspec.structs import replace

from ...domain.common.void import Undo, Void, check_voidable
from ...domain.core.commands import Command, Reconsidered, WouldBe
from ...domain.core.dice import Faces, Pool
from ...domain.core.entries import Record
from ...domain.core.events import Verdict
from ...domain.core.play import Play
from ...domain.core.references import resolve
from ...domain.core.refusals import Malformed, Missing, Refusal
from ...domain.core.rerun import Dependent, PoolChanged, Rerun
from ...domain.core.state import Campaign
from ...domain.core.values import Kind, Value, doc
from ...projections import sheets
from ...projections.audit import narrate
from ...projections.sheets import SheetChange
from ...projections.table_view import split
from ..engine.history import Past
from ..engine.seats import Seat
from ..playing.handlers import lookup, masked

TRIED = 100  # how many entries back a void is tried before it is offered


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


class _Supposed:
    """In the caller's view, since a late grade may be a secret."""

    def __init__(self, past: Past, left_out: Collection[int]) -> None:
        self._past, self._left_out = past, left_out
        self.ways: dict[int, list[Reconsidered]] = {}

    def record(self, number: int) -> Record:
        record = self._past.recall(number)
        sequels = (entry for entry in record.sequels if entry.number not in self._left_out)
        return replace(record, sequels=tuple(sequels))

    def span(self, number: int, character: str) -> tuple[int, int] | None:
        record, ways = self.record(number), [way.would_be for way in self.ways.get(number, ())]
        if number in self._left_out or record.voided_by or any(way.refused for way in ways):
            return None
        stands = (WouldBe(v.character, result=v.result) for v in record.verdicts())
        own = next((way for way in (*ways, *stands) if way.character == character), WouldBe())
        return own.range if own.result is None else (own.result, own.result)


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
    loaded, past = seat.loaded, Past(seat.loaded, sees_all=True)
    for number in left_out:
        check_voidable(_now(seat).recall(number).entry)
    insertion = None
    if insert and after:
        then = past.campaign_at(past.entry(after).number)
        insertion = after, seat.member, resolve(insert, partial(_named, seat, then))
    supposed = _Supposed(seat.past, left_out)
    found: list[tuple[Dependent, Record, list[Reconsidered]]] = []

    def keep(dependent: Dependent) -> bool:
        entry = dependent.entry
        record = replace(supposed.record(entry.number), entry=entry)
        supposed.ways[entry.number] = ways = _reconsider(dependent, record)
        found.append((dependent, record, ways))
        return dependent.keepable

    first = min(filter(None, (*left_out, after)))
    rerun = Rerun(loaded.game, past, first, loaded.number)
    try:
        now = rerun.play(keep, left_out, insertion)
    except Refusal as refusal:
        raise refusal if seat.sees_all else masked(refusal) from None
    affected = [affected for finding in found for affected in _affected(seat, past, *finding)]
    affected = _with_wholes(seat, supposed, affected, left_out)
    changes = sheets.changes(seat.campaign, now if seat.sees_all else now.conceal(), seat.members)
    return WhatIf(affected, changes, rerun.inserted and _told(seat, *rerun.inserted))


def _named(seat: Seat, then: Campaign[Any, Any], kind: Kind, text: str) -> str:
    """By the names of that time first: a foe may have left since, and another taken its name."""
    try:
        return lookup(seat, kind, text, sees_all=seat.sees_all, campaign=then)
    except Missing:
        return lookup(seat, kind, text, sees_all=seat.sees_all)


def _told(seat: Seat, before: Campaign[Any, Any], play: Play[Any, Any]) -> str:
    whole, seen = split(play.so_far().entry, before, play.campaign)
    return narrate(whole if seat.sees_all else seen, seat.members)


def _now(seat: Seat) -> Play[Any, Any]:
    loaded = seat.loaded
    past = Past(loaded, sees_all=True)
    return Play(loaded.game, loaded.campaign, seat.member, _AnyDice(), past, sees_all=seat.sees_all)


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
    amends = [*seat.loaded.game.amends(entry.number)]
    fallback = [] if amends else _voids(seat, entry.number)
    sequels = past.record(entry).sequels
    mended_by = [e.number for e in sequels if any(event.mends for event in e.events)]
    for way in ways:
        remedies = [c for c in (*way.remedies, *amends) if _accepted(seat, c)] + fallback
        # A remedy starts from the roll as it now stands, after any grade or correction.
        verdicts = record.verdicts() if way.remedies else entry.verdicts()
        was, text = _was(verdicts, way.would_be.character), narrate(seen, seat.members)
        why = dependent.explain()
        yield Affected(entry.number, text, why, was, way.would_be, remedies, mended_by)


def _with_wholes(
    seat: Seat, supposed: _Supposed, parts: list[Affected], left_out: Collection[int]
) -> list[Affected]:
    """With each group's outcome after its parts. It has no remedies but theirs."""
    wholes = dict(each for n in supposed.ways for each in seat.loaded.game.whole_of(supposed, n))
    rows = [
        row for row in parts if row.entry not in wholes or row.was.character or row.would_be.refused
    ]
    gone = {*left_out, *(row.entry for row in parts if row.would_be.refused)}
    for number in wholes.keys() - gone:
        record = supposed.record(number)
        text, why = narrate(record.entry, seat.members), "The group's outcome follows its parts."
        was = Was(outcome=_was(record.verdicts(), None).outcome)
        rows.append(Affected(number, text, why, was, wholes[number], [], []))
    return sorted(rows, key=lambda row: row.entry)


def _was(verdicts: list[Verdict], character: str | None) -> Was:
    own = [verdict for verdict in verdicts if verdict.character == character] or verdicts
    return Was(own[-1].character, own[-1].pool, own[-1].result, own[-1].outcome) if own else Was()


def _voids(seat: Seat, number: int) -> list[Command]:
    """The void that takes the least with it. One from far back would take too long to try."""
    keeping = Void(number, "keep")
    if seat.loaded.number - number > TRIED:
        return [] if seat.past.recall(number).voided_by else [keeping]
    accepted = (void for void in (keeping, Void(number, "void")) if _accepted(seat, void))
    return list(islice(accepted, 1))


def _accepted(seat: Seat, command: Command) -> bool:
    try:
        _now(seat).decide(command)
    except Refusal:
        return False
    return True
