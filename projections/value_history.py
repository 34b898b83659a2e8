"""One change to one value, told for someone who asks why the value is what it is."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal

from msgspec.structs import replace

from ..domain.common.clock import SceneEnded, SessionEnded
from ..domain.common.restate import Restated
from ..domain.core.changes import Change
from ..domain.core.entries import Entry, Placed, Voiding
from ..domain.core.events import Event
from ..domain.core.names import Names
from ..domain.core.values import Value, doc

ChangeKind = Literal["play", "expiry", "recovery", "adjustment", "correction", "void", "amendment"]


class ValueChange(Value):
    """What one entry made of one value, all told. A value that is not there is null."""

    entry: int
    time: str
    by: str
    session: int
    scene: int
    kind: Annotated[ChangeKind, doc("Expiry and recovery come of a Scene's or a Session's end")]
    path: Annotated[str, doc("Empty where a whole sheet comes or goes")]
    label: Annotated[str, doc("The path in words")]
    before: Any
    after: Any
    text: Annotated[str, doc("The part of the entry's story that bears on the value")]
    voided_by: Annotated[int | None, doc("The entry that has since voided this one")]
    corrected_by: Annotated[list[int], doc("The corrections of its rolls that stand")]
    amended_by: Annotated[int | None, doc("The entry that voided it, if that took its place")]


def kind_of(entry: Entry, change: Change) -> ChangeKind:
    if entry.first(Placed):
        return "amendment"
    if entry.first(Voiding):
        return "void"
    if any(event.mends for event in entry.events):
        return "correction"
    if entry.first(Restated):
        return "adjustment"
    if entry.first(SceneEnded) or entry.first(SessionEnded):
        numbers = isinstance(change.before, int) and isinstance(change.after, int)
        fell = change.after < change.before if numbers else not change.after
        return "expiry" if fell else "recovery"
    return "play"


def abridged(entry: Entry, is_cause: Callable[[Event], bool]) -> Entry:
    """An entry with only the event that says what happened, and those that changed a value.

    A Scene's end, in full, tells of every character's rest.
    """
    causes = [e for e in entry.events if is_cause(e) and not isinstance(e, Restated)]
    kept = [_occasion(entry, causes), *causes]
    events = (e for e in entry.events if e in kept or isinstance(e, Voiding | Placed))
    return replace(entry, events=tuple(events))


def _occasion(entry: Entry, causes: Sequence[Event]) -> Event | None:
    own_roll = next((event for event in causes if event.verdict()), None)
    told = (event for event in entry.events if event.narrate(Names(entry.names)))
    return own_roll or entry.first(SessionEnded) or next(told, None)
