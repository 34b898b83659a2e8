"""The filters for entries, and which entries pass them."""

import re
from collections.abc import Iterable
from functools import reduce
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from ...domain.core.refusals import Malformed, suggest
from ...domain.core.values import Name, Value, doc
from ...projections import index
from ...projections.audit import AuditEntry
from ..engine.codec import Codec
from ..engine.seats import Seat, find_member
from . import searching
from .points import instant, made_by, titled
from .searching import Found

Number = Annotated[int, Meta(ge=0, le=2**31)]
Query = Annotated[str, Meta(max_length=500)]


class _ByKeyword(Value, kw_only=True):
    """Keyword-only filters, so that the positional arguments of `Search` stay as released."""

    q: Annotated[Query | None, doc("Words, all of which it must have")] = None
    closest: Annotated[bool, doc("If none has all the words of q, give those with most")] = False
    rolled: Annotated[bool | None, doc("Whether it holds a roll, of whatever command")] = None
    since: Annotated[Name | None, doc("A date in UTC, or an RFC 3339 time: the first")] = None
    until: Annotated[Name | None, doc("A date in UTC, or an RFC 3339 time: the last")] = None


class Filter(_ByKeyword):
    after: Annotated[Number, doc("Only entries above this number")] = 0
    before: Annotated[Number | None, doc("Only entries below this number")] = None
    character: Annotated[Name | None, doc("Someone it mentions, by id or any name ever had")] = None
    by: Annotated[Name | None, doc("The member who sent it")] = None
    type: Annotated[Name | None, doc("Its command's type")] = None
    event: Annotated[Name | None, doc("The type of one of its events")] = None
    outcome: Annotated[Name | None, doc("A roll's outcome, as corrected")] = None
    session: Number | None = None
    scene: Annotated[Name | None, doc("3, or 2.3 for Session 2's, or its title")] = None


def candidates(seat: Seat, filter: Filter) -> Found:
    """The entries that the indexes cannot rule out. `passes` has the last word on each."""
    after, before = _between(seat, filter)
    terms, words = _terms(seat, filter), None
    sets = seat.past.find(*terms) if terms else []
    if filter.rolled:
        rolling = (type for type, kind in seat.loaded.codec.commands.items() if kind.rolls)
        sets.append(index.union(seat.past.find(index.THREW, *(f"type:{type}" for type in rolling))))
    if filter.character:
        sets.append(searching.by_name(seat, filter.character))
    if filter.q and not filter.q.isspace():
        words = searching.by_words(seat, filter.q)
        if filter.closest and not words.entries & (among := _unpaged(seat, filter, sets)):
            words = searching.closest(seat, filter.q, among)
        sets.append(words.entries)
    entries = reduce(int.__and__, sets) if sets else index.below(before)
    return Found(index.within(entries, after, before), words.terms if words else set())


def passes(entry: AuditEntry, filter: Filter) -> bool:
    """Check the filters that the indexes cannot settle."""
    if filter.outcome and all(roll.outcome != filter.outcome.lower() for roll in entry.rolls):
        return False
    return filter.rolled in (None, bool(entry.throws or entry.rolls))


def _between(seat: Seat, filter: Filter) -> tuple[int, int]:
    """The exclusive bounds on the numbers of the entries that can pass."""
    last = seat.loaded.number
    after, before = filter.after, last + 1 if filter.before is None else filter.before
    if filter.since:
        after = max(after, made_by(seat, _time(filter.since, "00:00:00"), inclusive=False))
    if filter.until:
        before = min(before, made_by(seat, _time(filter.until, "23:59:59")) + 1)
    return min(after, last), min(before, last + 1)


def _unpaged(seat: Seat, filter: Filter, sets: list[int]) -> int:
    """The entries in all of `sets`, whatever the page, so that every page has the same closest."""
    after, before = _between(seat, replace(filter, after=0, before=None))
    return index.within(reduce(int.__and__, sets, index.below(before)), after, before)


def _time(text: str, of_day: str) -> str:
    try:
        return instant(f"{text}T{of_day}Z" if re.fullmatch(r"\d{4}-\d\d-\d\d", text) else text)
    except ValueError:
        detail = f"{text} is not a date, such as 2026-03-01, or a time, such as 2026-03-01T19:42Z."
        raise Malformed(detail) from None


def _terms(seat: Seat, filter: Filter) -> list[str]:
    codec = seat.loaded.codec
    session, scene = _scene(seat, filter.scene) if filter.scene else (None, None)
    values = (
        ("by", filter.by and find_member(seat.loaded, filter.by).id),
        ("type", filter.type and _command(codec, filter.type)),
        ("event", _one_of("event", filter.event, codec.events)),
        ("outcome", _one_of("outcome", filter.outcome, codec.game.outcomes)),
        ("session", filter.session),
        ("session", session),
        ("scene", scene),
    )
    return [f"{name}:{value}" for name, value in values if value is not None]


def _scene(seat: Seat, text: str) -> tuple[int | None, int]:
    """The numbers of its Session, if that is given, and of the Scene."""
    if numbers := re.fullmatch(r"(?:([0-9]{1,9})\.)?([0-9]{1,9})", text):
        return int(numbers[1]) if numbers[1] else None, int(numbers[2])
    mark = titled(seat, "scene", text)
    return mark.session, mark.scene


def _command(codec: Codec, word: str) -> str | None:
    """The command type that a word names, directly or by an alias."""
    aliases = {alias: type for type, kind in codec.commands.items() for alias in kind.aliases}
    return _one_of("command", aliases.get(word.lower(), word), [*codec.stored_commands, "sealed"])


def _one_of(noun: str, value: str | None, known: Iterable[str]) -> str | None:
    if value is not None and value.lower() not in known:
        raise Malformed(f"There is no {noun} {value}.{suggest(value, known)}")
    return value and value.lower()
