"""Reading a line's words as one command, and choosing where several share a name."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...domain.common.reasons import Explained
from ...domain.core.commands import Command, Effect
from ...domain.core.refusals import Malformed, Refusal
from ...domain.core.values import LONGEST_NAME, Text, Value
from ..engine.decoding import read
from .filling import SPARE_REASON, Filling
from .line import Line
from .record import Record
from .terms import Choice, Reference, spaced
from .text import Advice


class _Reason(Value):
    reason: Text


class Reading(NamedTuple):
    """What a line comes to as one kind of command.

    It is `sure` of its kind once it has met a choice that the command needs, such as an element.
    It is `swapped` if a foe's name stands where a character's should, and theirs in its place.
    """

    result: Explained | Refusal
    guesses: int
    keywords: int  # how many of the line's words are keywords of this command
    sure: bool
    swapped: bool
    defers: bool
    names_its_thing: bool  # whether it opens with the whole name of the foe that it is for


def reading(line: Line, kind: type[Command], record: Record) -> Reading:
    """`line` is just past the command's name."""
    filling = record.filling(line)
    # Part of a name that fits both a character and a foe is for neither command to give up.
    of_a_thing = any(slot.names == "thing" for slot in record.positional[:1])
    names_its_thing = of_a_thing and bool(Reference("thing", "").whole(line))
    defers = kind.defers and (names_its_thing or not of_a_thing)
    try:
        fields = _fields(line, kind, record, filling)
        reason = _place_reason(fields, record)
        result = Explained(_command(fields, kind), reason)
    except Advice as refusal:
        result = Malformed(refusal.detail)
    except Malformed as refusal:
        result = Malformed(f"{refusal.detail} For example: {kind.example}")
    except Refusal as refusal:
        result = refusal
    needed = (
        slot for slot in record.slots if slot.field.required and isinstance(slot.term, Choice)
    )
    own = {key for slot in record.slots for key in (*slot.keywords, *slot.synonyms)}
    sure = any(slot.name in filling.values for slot in needed)
    return Reading(
        result,
        line.guesses,
        sum(word.key in own for word in line.words),
        sure,
        _is_swapped(filling),
        defers,
        names_its_thing,
    )


def best(readings: Sequence[Reading]) -> list[Reading]:
    """The one to go by; or those that are equally good, and have each had to guess."""

    def rank(each: Reading) -> tuple[bool, bool, int, bool]:
        if isinstance(each.result, Refusal):
            nearness = each.keywords + each.names_its_thing + (each.result.code == "ambiguous_name")
            return not each.sure, True, -nearness, each.defers
        return not each.sure, False, each.guesses, each.defers

    first = min(readings, key=rank)
    if isinstance(first.result, Refusal) or not first.guesses:
        return [first]
    return [each for each in readings if rank(each) == rank(first)]


def _fields(line: Line, kind: type[Command], record: Record, filling: Filling) -> dict[str, Any]:
    start = line.at
    filling.fill()
    if not line.done:
        raise filling.stray()
    if line.known.own:
        filling.default_to(line.known.own)
    if issubclass(kind, Effect) and not filling.values.keys() & {"character", "characters"}:
        line.at = start  # in `inflict Xavier Wounded`, a name has gone into the text
        swallowed = "reason" in filling.values or (line.guesses and line.ahead(1).text.isalpha())
        if swallowed and line.word.text.istitle():
            raise Reference("character", "character").misfit(line, "character")
        line.guesses += 1 + bool(line.called("thing"))  # so that a foe's command fits better
    return record.finish(filling)


def _command(fields: dict[str, Any], kind: type[Command]) -> Command:
    try:
        return read({**fields, "type": kind.type()}, kind)
    except Malformed as refusal:  # it names fields as JSON has them
        raise Malformed(spaced(refusal.detail)) from None


def _place_reason(fields: dict[str, Any], record: Record) -> str | None:
    """Put a spare reason in the command's `from` if it can go there, or else give it back."""
    reason = fields.pop(SPARE_REASON.name, None)
    if reason is None:
        return None
    reason = reason.removeprefix("of ")  # `because of the fall`
    read({"reason": reason}, _Reason)
    for slot in record.slots:
        is_free = slot.keyword == "from" and slot.is_label and slot.name not in fields
        if is_free and len(reason) <= LONGEST_NAME and reason.isprintable():
            fields[slot.name] = reason.removesuffix(".") or reason
            return None
    return reason


def _is_swapped(filling: Filling) -> bool:
    actors = [slot for slot in filling.bare_names if slot.names != "member"]
    return len({s.names for s in actors}) > 1 and actors != sorted(
        actors, key=filling.positional.index
    )
