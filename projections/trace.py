"""Following a roll back to the entries that made it what it was."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..domain.events import Event, Factor
from ..domain.state import Campaign


def sources(
    blank: Campaign[Any, Any], stream: Iterable[tuple[int, Event]], factors: Sequence[Factor]
) -> Iterator[tuple[Factor, list[int]]]:
    """For each of one character's factors, the entries behind it at the end of their stream."""
    campaign = blank
    values: list[object] = [None] * len(factors)
    behind: list[list[int]] = [[] for _ in factors]
    for number, event in stream:
        campaign = event.apply(campaign)
        character = campaign.characters.get(factors[0].character)
        for i, factor in enumerate(factors):
            value = character and factor.read(character)
            if value != values[i]:
                earlier = behind[i] if factor.stacks else []
                behind[i] = [*earlier, number] if value else []
                values[i] = value
    return zip(factors, behind, strict=True)
