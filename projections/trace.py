"""Following a roll back to the entries that made it what it was."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..domain.core.entries import Record
from ..domain.core.events import Event, Factor
from ..domain.core.state import Campaign
from .fold import Fold

Trail = list[tuple[int, bool]]  # each entry that changed a value, and whether it left any


@dataclass
class _Trails:
    """One character so far, with the latest value and the trail of each factor."""

    campaign: Campaign[Any, Any]
    values: list[object]
    found: list[Trail]


def trails(
    blank: Campaign[Any, Any], stream: Iterable[tuple[int, Event]], factors: Sequence[Factor]
) -> Iterator[tuple[Factor, Trail]]:
    """For each of one character's factors, how it has changed over their stream."""

    def evolve(state: _Trails, numbered: tuple[int, Event]) -> _Trails:
        number, event = numbered
        state.campaign = event.apply(state.campaign)
        character = state.campaign.characters.get(factors[0].character)
        for i, factor in enumerate(factors):
            value = character and factor.read(character)
            if value != state.values[i]:
                state.found[i].append((number, bool(value)))
                state.values[i] = value
        return state

    initial = _Trails(blank, [None] * len(factors), [[] for _ in factors])
    return zip(factors, Fold(initial, evolve).fold(stream).found, strict=True)


def sources(
    factor: Factor, trail: Trail, roll: int, recall: Callable[[int], Record]
) -> Iterator[int]:
    """The entries behind a factor of entry `roll`. A void only gives back what another gave."""
    past_a_void = False
    for number, left_any in reversed(trail):
        if not (left_any or past_a_void):
            return
        record = recall(number)
        if record.voided_by and record.voided_by < roll:
            if past_a_void or factor.stacks:
                continue
            return
        if not left_any:
            return
        yield number
        if record.entry.is_void:
            past_a_void = True
        elif not factor.stacks:
            return
