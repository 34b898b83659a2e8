"""Rolls that were made against an earlier roll's Result."""

from collections.abc import Callable, Iterator

from ..core.entries import Record
from .rolls import ChallengeRolled, rolls_in


def measured_against(
    record: Record, character: str | None, recall: Callable[[int], Record]
) -> Iterator[ChallengeRolled]:
    """The standing rolls that were made against a character's in this entry, as they are now."""
    for sequel in record.sequels:
        made = sequel.first(ChallengeRolled)
        against = made and made.against
        if (
            against
            and against.entry == record.entry.number
            and against.character in (None, character)
        ):
            yield from rolls_in(recall(sequel.number))


def difficulty_against(roll: ChallengeRolled, result: int) -> int:
    """The Difficulty that a roll would have had, against another Result."""
    return max(1, result) + (roll.penalty or 0)
