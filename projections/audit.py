"""The audit trail: entries as people and front-ends read them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Annotated

from msgspec import UNSET, UnsetType

from ..domain.core.commands import Command
from ..domain.core.dice import Throw
from ..domain.core.entries import Entry, History, LeftStanding, Placed, Record, recall
from ..domain.core.events import Band, Event
from ..domain.core.names import Names
from ..domain.core.values import Value, doc
from .patches import Operation
from .placement import Placement, placement
from .search_words import Span
from .sheets import SheetChange

LONGEST_QUOTATION = 240  # characters


class Standing(Value):
    """A roll as it stands after every grade, correction and reveal."""

    character: str | None
    result: int | None
    outcome: str | None


class Scale(Value):
    """How one roll was graded. `event` is its position in the entry's events, from 0."""

    event: int
    bands: tuple[Band, ...]


class AuditEntry(Value):
    """An entry. `command` is the Storyteller's alone; `names` spells out the ids in its events."""

    number: int
    type: str
    time: str
    by: str
    via: str | None
    session: int
    scene: int
    hash: str
    text: str
    events: tuple[Event, ...]
    names: dict[str, str]
    throws: tuple[Throw, ...]
    commitments: tuple[str, ...]
    command: Command | None
    sealed: bool
    rolls: list[Standing]
    concerns: list[int]
    followed_by: list[int]
    mended_by: list[int]
    voided_by: int | None
    changes: list[SheetChange] | UnsetType = UNSET
    scales: tuple[Scale, ...] = ()
    corrected_by: Annotated[list[int], doc("The corrections of its rolls that stand")] = []
    settled_by: Annotated[int | None, doc("The standing entry that made amends for it")] = None
    amended_by: Annotated[int | None, doc("The standing entry that has taken its place")] = None
    amends: Annotated[int | None, doc("The entry whose place it took")] = None
    placed: Annotated[Placement | None, doc("For an amend or an insert: where it counts")] = None
    remedies: Annotated[
        list[Command],
        doc("For the Storyteller: what is still due to entries that it left standing"),
    ] = []
    matches: Annotated[list[Span], doc("In a search: where `text` has the words")] | UnsetType = (
        UNSET
    )
    notice: Annotated[str | UnsetType, doc("In a reply: what its sender should know")] = UNSET
    patch: Annotated[list[Operation], doc("What it does to the campaign's JSON")] | UnsetType = (
        UNSET
    )


def narrate(
    entry: Entry, members: Mapping[str, str], earlier: Callable[[int], Entry | None] | None = None
) -> str:
    """With `earlier`, which reads entries in the same view, a void quotes what it took."""
    names = Names({**members, **entry.names})
    quoted = next(filter(None, [event.quotes() for event in entry.events]), None)
    if quoted and earlier and (source := earlier(quoted)):
        names.quotation = _quotation(source, members)
    return " ".join(filter(None, [event.narrate(names) for event in entry.events])) or "No change."


def _quotation(entry: Entry, members: Mapping[str, str]) -> str:
    text = narrate(entry, members)
    text = text if len(text) <= LONGEST_QUOTATION else text[: LONGEST_QUOTATION - 1] + "…"
    return f"{members[entry.by]}'s: “{text}”"


def audit_entry(
    record: Record,
    about: Sequence[Entry],
    members: Mapping[str, str],
    history: History | None = None,
) -> AuditEntry:
    """`about` is every later entry that concerns it, standing or not."""
    entry, placed = record.entry, record.entry.first(Placed)
    mends = (e for e in about if any(x.mends and entry.number in x.concerns() for x in e.events))
    return AuditEntry(
        number=entry.number,
        type=entry.type,
        time=entry.time,
        by=members[entry.by],
        via=entry.via and members[entry.via],
        session=entry.session,
        scene=entry.scene,
        hash=entry.hash,
        text=narrate(entry, members, history.entry if history else None),
        events=entry.events,
        names=entry.names,
        throws=entry.throws,
        commitments=entry.commitments,
        command=entry.command,
        sealed=entry.sealed,
        rolls=[Standing(v.character, v.result, v.outcome) for v in record.verdicts()],
        concerns=sorted(entry.concerns()),
        followed_by=[later.number for later in about],
        mended_by=[later.number for later in mends],
        voided_by=record.voided_by,
        scales=tuple(Scale(n, bands) for n, e in enumerate(entry.events) if (bands := e.bands())),
        corrected_by=[correction.number for correction in record.corrections()],
        settled_by=record.settled_by(),
        amended_by=amended_by(record),
        amends=placed and placed.replaces,
        placed=placement(entry, history) if placed and history else None,
        remedies=list(_remedies(record, history)) if history and entry.command else [],
    )


def amended_by(record: Record) -> int | None:
    number = record.entry.number
    amendments = (e for e in record.sequels if (p := e.first(Placed)) and p.replaces == number)
    return next((entry.number for entry in amendments), None)


def _remedies(record: Record, history: History) -> Iterator[Command]:
    """The remedies for entries that this one left standing. A later void or correction ends one."""
    number = record.entry.number
    for event in record.entry.events:
        if isinstance(event, LeftStanding) and not record.voided_by:
            left = recall(history, history.entry(event.left_entry()))
            rolls = (recall(history, history.entry(v.of)) for v in record.entry.verdicts() if v.of)
            since = (e.number > number for each in (left, *rolls) for e in each.corrections())
            if not (left.voided_by or any(since)):
                yield event.remedy().as_offered(number)
