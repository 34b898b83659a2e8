"""Leaving an entry out or putting a forgotten one in, to see what would change. Nothing is kept."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Annotated, Any

from msgspec.structs import replace

from ...domain.common.amend import inserted
from ...domain.common.void import Choice, Redo, Undo, Void, check_voidable
from ...domain.core.commands import Command, Nesting, Reconsidered, WouldBe
from ...domain.core.dice import Pool
from ...domain.core.entries import Placed, Record
from ...domain.core.events import Verdict
from ...domain.core.play import Play
from ...domain.core.refusals import Malformed, Refusal
from ...domain.core.rerun import Dependent, Insertion, PoolChanged, Rerun
from ...domain.core.state import Campaign
from ...domain.core.values import Value, doc
from ...projections import sheets
from ...projections.audit import narrate
from ...projections.sheets import SheetChange
from ...projections.table_view import split
from ..engine.history import Past
from ..engine.mended import whole_before
from ..engine.seats import Seat
from ..playing.handlers import masked, resolve_at
from .remedies import Remedies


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
    corrected_by: Annotated[list[int], doc("The corrections of it that stand")] = []
    settled_by: int | None = None
    mended: Annotated[bool, doc("It has been corrected, and no more correction is due")] = False


class WhatIf(Value):
    """`changes` is how the sheets would differ now, with the affected entries kept or voided."""

    affected: list[Affected]
    changes: list[SheetChange]
    inserted: Annotated[str | None, doc("How the inserted command's entry would read")]
    record: Annotated[Command | None, doc("What records the inserted command in its place")] = None
    recorded_by: Annotated[int | None, doc("The entry that has recorded it there already")] = None
    can_keep: Annotated[
        bool | None, doc("The affected entries could stay as played. Null in the table's view")
    ] = None


class _Supposed:
    """The record as the what-if supposes it.

    It is read in the caller's view, since a late grade may be a secret.
    """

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
    seat: Seat,
    left_out: Collection[int],
    insert: Command | None,
    after: int | None,
    dependents: Choice = "keep",
) -> WhatIf:
    seat.require_storyteller()
    if (insert is None) != (after is None) or not (left_out or insert):
        raise Malformed(
            "Give entries to go without, or a command to insert and the entry it is after."
        )
    if isinstance(insert, Void | Undo | Redo | Nesting):
        raise Malformed("To see what a void would change, go without its entry.")
    loaded, past, remedies = seat.loaded, Past(seat.loaded, sees_all=True), Remedies(seat)
    for number in left_out:
        check_voidable(remedies.now().recall(number).entry)
    insertion = recorded = None
    if insert and after:
        # Clients ask by number for "now" and for "just before the next". An `insert` after an
        # amendment would go to its place, so name the last entry that counts where it was recorded.
        while past.entry(after).first(Placed):
            after -= 1
        then = whole_before(seat, (after + 1,))
        insert = resolve_at(seat, insert, then, sees_all=seat.sees_all)
        # Once it is recorded, the question is what that did: it must not go in a second time.
        recorded = inserted(past, after, insert)
        recorded = recorded if recorded and (seat.sees_all or not recorded.sealed) else None
        insertion = None if recorded else Insertion(after, seat.member, insert)
    supposed = _Supposed(seat.past, left_out)
    found: list[tuple[Dependent, Record, list[Reconsidered]]] = []

    def keep(dependent: Dependent) -> bool:
        entry = dependent.entry
        record = replace(supposed.record(entry.number), entry=entry)
        supposed.ways[entry.number] = ways = _reconsider(dependent, record)
        found.append((dependent, record, ways))
        return dependent.keepable and dependents == "keep"

    rerun = Rerun(loaded.game, past, min(filter(None, (*left_out, after))), loaded.number)
    try:
        now = rerun.play(keep, left_out, insertion, afresh=recorded)
    except Refusal as refusal:
        raise refusal if seat.sees_all else masked(refusal) from None
    affected = [row for finding in found for row in _affected(seat, remedies, *finding)]
    if dependents == "keep":
        affected = _with_measured(seat, remedies, supposed, affected, left_out)
        affected = _with_wholes(seat, supposed, affected, left_out)
    changes = sheets.changes(seat.campaign, now if seat.sees_all else now.conceal(), seat.members)
    if recorded:
        told = narrate(seat.past.entry(recorded.number), seat.members)
        return WhatIf(affected, changes, told, recorded_by=recorded.number)
    recording = None
    if insertion and not left_out:
        recording = remedies.recording(insertion, dependents if found else None)
    told = rerun.inserted and _told(seat, *rerun.inserted)
    can_keep = all(dependent.keepable for dependent, _, _ in found) if seat.sees_all else None
    return WhatIf(affected, changes, told, recording, can_keep=can_keep)


def _told(seat: Seat, before: Campaign[Any, Any], play: Play[Any, Any]) -> str:
    whole, seen = split(play.so_far().entry, before, play.campaign)
    return narrate(whole if seat.sees_all else seen, seat.members)


def _reconsider(dependent: Dependent, record: Record) -> list[Reconsidered]:
    """How a dependent would have come out: by the game's own corrections if it has any, else as it
    was decided again.
    """
    entry, refusal = dependent.entry, dependent.refusal
    assert entry.played is not None
    if dependent.other_rules and dependent.keepable:
        return [Reconsidered(WouldBe())]
    with suppress(Refusal):
        pools = {(verdict.character, verdict.pool) for verdict in entry.verdicts()}
        ways = list(entry.played.reconsider(dependent.again(), record)) if pools else []
        # If it would be refused though its pools are the same, there would have been no roll.
        others = {(way.would_be.character, way.would_be.pool) for way in ways} - pools
        if ways and (others or not refusal):
            return ways
    if isinstance(refusal, PoolChanged):
        return [Reconsidered(_unthrown(dependent, entry.played, refusal.pool))]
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
    seat: Seat, remedies: Remedies, dependent: Dependent, record: Record, ways: list[Reconsidered]
) -> Iterator[Affected]:
    entry = dependent.entry
    refused = dependent.refusal and not isinstance(dependent.refusal, PoolChanged)
    if not seat.sees_all and (seat.past.entry(entry.number).events != entry.events or refused):
        return  # the table's view leaves out whatever may hold a secret
    for way in ways:
        # A remedy starts from the roll as it now stands, after any grade or correction.
        verdicts = record.verdicts() if way.remedies else entry.verdicts()
        yield _row(seat, remedies, entry.number, dependent.explain(), verdicts, way)


def _row(
    seat: Seat, remedies: Remedies, number: int, why: str, was: list[Verdict], way: Reconsidered
) -> Affected:
    record, would_be = seat.past.recall(number), way.would_be
    stands = _was(record.verdicts(), would_be.character)
    corrections = [correction.number for correction in record.corrections()]
    # With a die that was never thrown, any Result in its range will do.
    agrees = (stands.result, stands.outcome) == (
        would_be.result,
        would_be.outcome,
    ) or would_be.range
    return Affected(
        entry=number,
        text=narrate(record.entry, seat.members),
        why=why,
        was=_was(was, would_be.character),
        would_be=would_be,
        remedies=remedies.for_entry(number, way.remedies),
        mended_by=[e.number for e in record.sequels if any(event.mends for event in e.events)],
        corrected_by=corrections,
        settled_by=record.settled_by(),
        mended=bool(corrections and agrees and not way.remedies),
    )


def _with_measured(
    seat: Seat,
    remedies: Remedies,
    supposed: _Supposed,
    rows: list[Affected],
    left_out: Collection[int],
) -> list[Affected]:
    """With each roll that was made against the Result of one that would have gone otherwise."""
    by_entry = {row.entry: row for row in rows}
    for earlier in sorted(by_entry):
        for number, way in seat.loaded.game.measured_by(supposed, earlier):
            own = (fix for each in supposed.ways.get(number, ()) for fix in each.remedies)
            way = replace(way, remedies=(*own, *way.remedies))
            why = f"It was rolled against the Result of entry {earlier}."
            if row := by_entry.get(number):
                why = f"{row.why} {why}"
                way = replace(way, would_be=replace(way.would_be, pool=row.would_be.pool))
                rows = [other for other in rows if other is not row]
            if number not in left_out:
                verdicts = supposed.record(number).verdicts()
                rows = [*rows, _row(seat, remedies, number, why, verdicts, way)]
    return rows


def _with_wholes(
    seat: Seat, supposed: _Supposed, parts: list[Affected], left_out: Collection[int]
) -> list[Affected]:
    """The rows, with one more for each group after its parts.

    A group has no remedies of its own.
    """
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
