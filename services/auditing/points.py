"""Naming a moment: an entry, a Session, a Scene, a bookmark or a time."""

import re
from bisect import bisect_left, bisect_right
from datetime import UTC, datetime
from typing import Annotated, Literal

from msgspec.structs import replace

from ...domain.common.clock import SceneStarted, SceneTitled, SessionStarted
from ...domain.common.notes import Bookmarked
from ...domain.core import names
from ...domain.core.refusals import Malformed, Missing
from ...domain.core.values import Text, Value, doc
from ...projections import index
from ..engine.seats import Seat

FORMS = "an entry number, session:2, scene:2.3, scene:TITLE, bookmark:TITLE or an RFC 3339 time"
Point = Annotated[Text, doc(FORMS.capitalize())]


class Mark(Value):
    """Where a Session or a Scene begins, or a bookmark lies."""

    kind: Literal["session", "scene", "bookmark"]
    entry: int
    session: int
    scene: int
    title: str | None


def timeline(seat: Seat) -> list[Mark]:
    """The marks that still stand, oldest first."""
    past, marks = seat.past, list[Mark]()
    kinds = (SessionStarted, SceneStarted, SceneTitled, Bookmarked)
    found = index.union(past.find(*(f"event:{kind.type()}" for kind in kinds)))
    for entry in map(past.entry, index.numbers(found)):
        if past.record(entry).voided_by:
            continue
        for event in entry.events:
            at = entry.number, entry.session
            if isinstance(event, SessionStarted):
                marks.append(Mark("session", *at, 1, event.title))
            elif isinstance(event, SceneStarted):
                marks.append(Mark("scene", *at, event.number, event.title))
            elif isinstance(event, Bookmarked):
                marks.append(Mark("bookmark", *at, entry.scene, event.title))
            elif isinstance(event, SceneTitled):
                scenes = [i for i, mark in enumerate(marks) if mark.kind == "scene"]
                if scenes:  # none, if a void took the Session and kept the title
                    marks[scenes[-1]] = replace(marks[scenes[-1]], title=event.title)
    return marks


def point(seat: Seat, text: str | None) -> int:
    """The number of the entry that a point names; with none, of the latest."""
    if text is None:
        return seat.loaded.number
    kind, _, rest = (part.strip() for part in text.partition(":"))
    match kind.lower():
        case number if re.fullmatch("[0-9]{1,10}", text.strip()):
            return seat.past.entry(int(number)).number
        case "session" if re.fullmatch("[0-9]{1,10}", rest):
            return _end_of(seat, int(rest), None)
        case "scene" if found := re.fullmatch(r"([0-9]{1,10})\.([0-9]{1,10})", rest):
            return _end_of(seat, int(found[1]), int(found[2]))
        case "session" | "scene" | "bookmark" as kind:
            mark = titled(seat, kind, rest)
            if kind == "bookmark":
                return mark.entry
            return _end_of(seat, mark.session, mark.scene if kind == "scene" else None)
        case _:
            return _at_time(seat, text.strip())


def seat_at(seat: Seat, text: str | None) -> Seat:
    """The same seat as it was at a point: whatever is read through it knows of no later entry."""
    number = point(seat, text)
    return seat if number == seat.loaded.number else seat.at(seat.past.loaded_at(number))


def titled(seat: Seat, kind: str, title: str) -> Mark:
    """The mark of this kind with this title; the latest, if several have it."""
    marks = {mark.title: mark for mark in timeline(seat) if mark.kind == kind and mark.title}
    return marks[names.pick(title, marks, kind)]


def entries_in(seat: Seat, mark: Mark) -> int:
    """The entries made in the Session or the Scene that a mark begins."""
    in_session, in_scene = seat.past.find(f"session:{mark.session}", f"scene:{mark.scene}")
    return in_session & in_scene if mark.kind == "scene" else in_session


def _end_of(seat: Seat, session: int, scene: int | None) -> int:
    """The last moment of a Session or a Scene: now, or just before the entry that ended it."""
    clock = seat.loaded.campaign.clock
    if clock.running and session == clock.session and scene in (None, clock.scene):
        return seat.loaded.number
    in_session, in_scene, between = seat.past.find(
        f"session:{session}", f"scene:{scene}", "scene:0"
    )
    made = in_session & ~between
    if scene is not None:
        made &= in_scene
    if not made:
        which = f"Session {session}" if scene is None else f"Scene {session}.{scene}"
        raise Missing("unknown_point", f"There has been no {which}.")
    return made.bit_length() - 2  # the highest number in the set, less one


def _at_time(seat: Seat, text: str) -> int:
    try:
        time = instant(text)
    except ValueError:
        raise Malformed(f"{text[:80]} is not a point. Give {FORMS}.") from None
    if number := made_by(seat, time):
        return number
    raise Missing("unknown_point", f"The campaign had not begun at {text}.")


def instant(text: str) -> str:
    """An RFC 3339 time, written as entries have it. Raises `ValueError` if it is none."""
    # A + that was not escaped in a URL arrives as a space.
    time = datetime.fromisoformat(re.sub(r"(:\d\d(?:\.\d+)?) (\d\d:\d\d)$", r"\1+\2", text.upper()))
    if time.tzinfo is None:
        raise Malformed(f"{text} needs a time zone, such as Z or +01:00.")
    try:
        return time.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
    except OverflowError as error:
        raise ValueError(text) from error


def made_by(seat: Seat, time: str, *, inclusive: bool = True) -> int:
    """How many entries had been made by an `instant` or, if not `inclusive`, before it."""
    bisect = bisect_right if inclusive else bisect_left
    numbers = range(1, seat.loaded.number + 1)
    return bisect(numbers, time, key=lambda n: seat.past.entry(n).time)
