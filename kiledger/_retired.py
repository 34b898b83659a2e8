"""Released functions that the project no longer uses. `_moved.py` leads their old paths here."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from .domain.core.entries import Record
from .domain.core.events import Event, Factor
from .domain.core.state import Campaign
from .projections.causes import Move, causes

_KINDS = {
    "int": "a whole number",
    "float": "a decimal number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
}
_BOUND = re.compile(r"Expected `(\w+)`( of length)? ([<>])= (-?\d+)")
_KIND = re.compile(r"Expected `(.+)`, got `(\w+)`")


def demand(message: str) -> str:
    """One of msgspec's messages as the end of a sentence: "must be at least 1"."""
    if bound := _BOUND.fullmatch(message):
        kind, length, side, number = bound.groups()
        limit = f"{'at least' if side == '>' else 'at most'} {int(number):,}"
        if not length:
            return f"must be {limit}"
        if limit == "at least 1":
            return "cannot be empty"
        return f"must have {limit} {'characters' if kind == 'str' else 'items'}"
    if kinds := _KIND.fullmatch(message):
        wanted = (_KINDS.get(kind, kind) for kind in kinds[1].split(" | ") if kind != "null")
        return f"must be {' or '.join(wanted)}, not {_KINDS.get(kinds[2], kinds[2])}"
    if "matching regex" in message:
        return "holds a character that cannot be shown, such as a control character"
    return f"cannot be that: {message[:1].lower()}{message[1:200].replace('`', '')}"


Trail = list[tuple[int, bool]]  # each entry that changed a value, and whether it left any


def trails(
    blank: Campaign[Any, Any], stream: Iterable[tuple[int, Event]], factors: Sequence[Factor]
) -> Iterator[tuple[Factor, Trail]]:
    """For each of one character's factors, how it has changed over their stream."""
    campaign, found = blank, [Trail() for _ in factors]
    values: list[object] = [None] * len(factors)
    for number, event in stream:
        campaign = event.apply(campaign)
        character = campaign.characters.get(factors[0].character)
        for i, factor in enumerate(factors):
            if (value := character and factor.read(character)) != values[i]:
                found[i].append((number, bool(value)))
                values[i] = value
    return zip(factors, found, strict=True)


def sources(
    factor: Factor, trail: Trail, roll: int, recall: Callable[[int], Record]
) -> Iterator[int]:
    """The entries behind a factor of entry `roll`."""
    return causes(factor, (Move(n, None, left) for n, left in reversed(trail)), roll, recall)


class Slow(Exception):
    """Nothing raises this now: a long job holds up only its own campaign."""


def take_time(draft: object) -> None:
    """A job no longer has to say that it is long."""


def attempt(draft: Any, job: Callable[[Any], object]) -> object:
    """A job's result or exception. One that fails leaves nothing in the draft."""
    campaigns, written = dict(draft.campaigns), len(draft.writes)
    try:
        return job(draft)
    except Exception as error:
        draft.campaigns, draft.writes = campaigns, draft.writes[:written]
        return error


def write_together(ledger: Any, jobs: Sequence[Callable[[Any], object]]) -> list[object]:
    """Each job's result or exception. The server's writer now does the sharing of commits."""

    def written(job: Callable[[Any], object]) -> object:
        try:
            return ledger.write(job)
        except Exception as error:
            return error

    return [written(job) for job in jobs]
