"""The audit trail: entries as people and front-ends read them."""

from collections.abc import Mapping, Sequence

from msgspec import UNSET, UnsetType

from ..domain.core.commands import Command
from ..domain.core.dice import Throw
from ..domain.core.entries import Entry, Record
from ..domain.core.events import Band, Event
from ..domain.core.names import Names
from ..domain.core.values import Value
from .sheets import SheetChange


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


def narrate(entry: Entry, members: Mapping[str, str]) -> str:
    names = Names({**members, **entry.names})
    return " ".join(filter(None, [event.narrate(names) for event in entry.events])) or "No change."


def audit_entry(record: Record, about: Sequence[Entry], members: Mapping[str, str]) -> AuditEntry:
    """`about` is every later entry that concerns it, standing or not."""
    entry = record.entry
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
        text=narrate(entry, members),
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
    )
