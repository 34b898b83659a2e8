"""Why a value is what it is: each entry that changed it, newest first."""

import re
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Annotated, Any

from msgspec import Meta

from ...domain.core import names
from ...domain.core.events import evolve
from ...domain.core.refusals import Missing
from ...domain.core.values import LONGEST_NAME, Name, Text, Value, doc
from ...projections import value_names
from ...projections.audit import amended_by, narrate
from ...projections.sheet_values import Path, at, differences
from ...projections.value_history import ValueChange, abridged, kind_of
from ..engine.seats import Seat
from .audit import LARGEST_PAGE, Number
from .change_maps import State, Step
from .points import Point, seat_at
from .searching import every_name
from .subjects import Subject, TableSubject, present, subject_called

# "Why is my Aura 3?", "where did my Ki go?"
_QUESTION = re.compile(
    r"(?i)((why|where|when|what|is|are|was|did|has|happened to) )++"
    r"(?P<value>.+?)( -?\d+| go| gone| change| come from)?\??"
)


class WhichValue(Value):
    value: Annotated[Text | None, doc("A path, or words such as `fire charge`; else all")] = None
    before: Annotated[Number | None, doc("Only entries below this number")] = None
    limit: Annotated[int, Meta(ge=1, le=LARGEST_PAGE), doc("Of entries")] = 50
    at: Point | None = None


class WhoseValue(WhichValue):
    of: Annotated[
        Name | None,
        doc("A character, foe or the like; else `value` starts with a name, or is the table's"),
    ] = None


class ValueHistory(Value):
    """`of` and `name` are null for the table. `next` is the `before` of the next page."""

    of: str | None
    name: str | None
    path: Annotated[str, doc("Of the value that was meant; empty for all of them")]
    label: Annotated[str, doc("The path in words")]
    value: Annotated[Any, doc("What it is now, or was `at` the point given")]
    changes: list[ValueChange]
    next: int | None


def history(seat: Seat, of: str | None, asked: WhichValue) -> ValueHistory:
    seat, words = seat_at(seat, asked.at), (asked.value or "").strip()
    subject, path = _named(seat, of, words) if of else _meant(seat, words)
    last = seat.loaded.number
    upto = last if asked.before is None else max(0, min(last, asked.before - 1))
    found = list(islice(_steps(subject, path, upto), asked.limit + 1))
    page = found[: asked.limit]
    return ValueHistory(
        of=subject.id,
        name=subject.name,
        path=".".join(path),
        label=subject.label(path, present(seat)),
        value=at(subject.values(seat.campaign), path),
        changes=[change for each in page for change in _told(subject, path, *each)],
        next=page[-1][0].entry if len(found) > asked.limit else None,
    )


def _named(seat: Seat, name: str, words: str) -> tuple[Subject, Path]:
    return _value(subject_called(seat, name), words)


def _meant(seat: Seat, text: str) -> tuple[Subject, Path]:
    """The value that words mean: `Mei's aura`, the table's `dissonance`, a player's own `aura`."""
    words, known = text.split(), present(seat)
    if named := _after_name(seat, words, known.values(), known):
        return named
    if question := _QUESTION.fullmatch(text):
        return _meant(seat, question["value"])
    if not text or text.partition(".")[0] in seat.loaded.game.table_sheet.__struct_fields__:
        return _value(TableSubject(seat), text)
    own = [c for c in seat.campaign.cast() if c.player == seat.member.id and not c.retired]
    if len(own) == 1:
        with suppress(Missing):
            return _named(seat, own[0].id, re.sub(r"(?i)^my\s+", "", text))
    with suppress(Missing):
        return _value(TableSubject(seat), text)
    if named := _after_name(seat, words, every_name(seat)):
        return named
    try:
        subject = subject_called(seat, words[0])
    except Missing as unknown:
        detail = f"{unknown.detail} Say whose value it is, and then which, as in: Mei aura."
        raise Missing(unknown.code, detail) from None
    return _value(subject, " ".join(words[1:]))


def _after_name(
    seat: Seat, words: list[str], known: Iterable[str], ids: Container[str] = ()
) -> tuple[Subject, Path] | None:
    """What the words mean if they start with one of the `known` names, or of the `ids`."""
    keys = set(map(names.key, known))
    for end in range(min(len(words), LONGEST_NAME), 0, -1):
        typed = " ".join(words[:end])
        for name in (typed, names.owner(typed)):
            if name in ids or names.key(name) in keys:
                return _named(seat, name, " ".join(words[end:]))
    return None


def _value(subject: Subject, words: str) -> tuple[Subject, Path]:
    if not words:
        return subject, ()
    synonyms, whose = subject.seat.loaded.game.synonyms, subject.name or "The table"
    called = partial(subject.label, names=present(subject.seat))
    paths = {*subject.paths(), *subject.former_paths(words)}
    return subject, value_names.find(words, paths, synonyms, whose, called)


def _steps(subject: Subject, path: Path, upto: int) -> Iterator[tuple[Step, Any, Any]]:
    """Each step up to an entry that changed a value, with it before and after. Newest first."""

    def read(state: State) -> Any:
        return at(subject.values(state), path)

    for stretch in subject.stretches(path, upto):
        steps = (step for step in subject.past.steps(stretch) if step.entry <= upto)
        yield from reversed(list(subject.past.changes(read, steps)))


def _told(subject: Subject, path: Path, step: Step, before: Any, after: Any) -> list[ValueChange]:
    seat, causes = subject.seat, _causes(subject, path, step)
    record = seat.past.recall(step.entry)
    entry = record.entry
    told = abridged(entry, lambda event: event.type() in causes and subject.owns(event))
    text = narrate(told, seat.members, seat.past.entry)
    return [
        ValueChange(
            entry=entry.number,
            time=entry.time,
            by=seat.members[entry.by],
            session=entry.session,
            scene=entry.scene,
            kind=kind_of(entry, change),
            path=".".join(change.path),
            label=subject.label(change.path, entry.names),
            before=change.before,
            after=change.after,
            text=text,
            voided_by=record.voided_by,
            corrected_by=[correction.number for correction in record.corrections()],
            amended_by=amended_by(record),
        )
        for change in differences(before, after, path)
    ]


def _causes(subject: Subject, path: Path, step: Step) -> set[str]:
    """The types of those of a step's events that changed a value."""
    if len(step.events) == 1:
        return {step.events[0].type()}
    parts, state = list[Step](), step.before
    for event in step.events:
        before, state = state, evolve(state, step.entry, [event])
        parts.append(Step(step.entry, before, state, [event]))
    changes = subject.past.changes(lambda state: at(subject.values(state), path), parts)
    return {part.events[0].type() for part, _, _ in changes}
