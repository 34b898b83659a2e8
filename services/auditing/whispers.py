"""A member's own whispers: the one thing that a player may read of sealed entries."""

from itertools import islice
from typing import Annotated, Literal

from msgspec import Meta

from ...domain.common.reveal import EntryRevealed
from ...domain.common.whispers import Whispered
from ...domain.core.values import Value, doc
from ...projections import index
from ..engine.history import Past
from ..engine.seats import Seat
from .audit import LARGEST_PAGE, Number
from .points import Point, seat_at


class WhichWhispers(Value):
    after: Annotated[Number, doc("Only those above this entry")] = 0
    before: Annotated[Number | None, doc("Only those below this entry")] = None
    limit: Annotated[int, Meta(ge=1, le=LARGEST_PAGE)] = 100
    order: Annotated[Literal["asc", "desc"], doc("Which come first")] = "asc"
    at: Point | None = None


class WhisperSheet(Value):
    """`to` is empty for a player's, which is for the Storytellers.

    Once it is voided its `text` is null for those that it was sent to, at any point.
    """

    entry: int
    time: str
    session: int
    scene: int
    by: str
    to: list[str]
    text: str | None
    voided: bool
    revealed: bool


class Whispers(Value):
    """`next` is the `after` of the next page, or its `before` when the newest come first."""

    whispers: list[WhisperSheet]
    next: int | None


def whispers(seat: Seat, which: WhichWhispers) -> Whispers:
    """A page of the member's whispers. A Storyteller gets everyone's, and the table gets none."""
    today, seat = Past(seat.loaded, sees_all=True), seat_at(seat, which.at)
    if seat.shared:
        return Whispers([], None)
    past = Past(seat.loaded, sees_all=True)
    (found,) = past.find("event:whispered" if seat.sees_all else f"whisper:{seat.member.id}")
    end = seat.loaded.number + 1
    found = index.within(
        found, min(which.after, end), end if which.before is None else which.before
    )
    numbers = [*islice(index.numbers(found, descending=which.order == "desc"), which.limit + 1)]
    page = [_sheet(seat, past, today, number) for number in numbers[: which.limit]]
    return Whispers(page, page[-1].entry if len(numbers) > which.limit else None)


def _sheet(seat: Seat, past: Past, today: Past, number: int) -> WhisperSheet:
    record = past.recall(number)
    entry, whisper = record.entry, record.entry.first(Whispered)
    assert whisper is not None
    is_recipient = not (seat.sees_all or whisper.sender == seat.member.id)
    withdrawn = is_recipient and today.recall(number).voided_by
    return WhisperSheet(
        entry=number,
        time=entry.time,
        session=entry.session,
        scene=entry.scene,
        by=seat.members[whisper.sender],
        to=[seat.members[member] for member in whisper.to],
        text=None if withdrawn else whisper.whisper,
        voided=bool(record.voided_by),
        revealed=bool(record.last(EntryRevealed)),
    )
