"""How an earlier release ruled, so that an audit can tell its entries from forged ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .events import Event
from .refusals import Refusal


def _never(recorded: Sequence[Event], today: Sequence[Event]) -> bool:
    return False


@dataclass(frozen=True)
class Ruling:
    """Keep it narrow: a forger can pass off as old whatever it lets through."""

    text: str  # what the earlier release did
    # Whether it accounts for the events that were recorded, given those of today's rules.
    explains: Callable[[Sequence[Event], Sequence[Event]], bool] = _never
    # A refusal of today's access checks that it did not make.
    waives: type[Refusal] | None = None
    # An event that it could follow from, and a pattern for the paths of the values that it could
    # then give otherwise. A void that decided such an event again differs in those values.
    after: type[Event] | None = None
    values: str = ""
