"""Where release 1.0's rules for corrections and voids differ from today's."""

from collections import Counter
from collections.abc import Sequence

from ..core.entries import LeftStanding
from ..core.events import Event
from ..core.rulings import Ruling
from .charge import ChargeRecounted, FlourishChargeGained, FlourishChargeTakenBack
from .consequences import TooLate
from .foe_rolls import FoeAttacked
from .foes import FoeHit
from .group_rolls import GroupRegraded
from .ki_mistakes import Overruled, RollCorrected
from .outcomes import succeeds

_CHARGE = FlourishChargeGained, FlourishChargeTakenBack, ChargeRecounted
_CONSEQUENCES = *_CHARGE, FoeHit, TooLate, LeftStanding


def _moved_by_one(recorded: Sequence[Event], today: Sequence[Event]) -> bool:
    """Whether the figures match today's, and each Charge or hit moved by one, as in 1.0."""
    figures, todays = (
        [e for e in s if not isinstance(e, _CONSEQUENCES)] for s in (recorded, today)
    )
    graded = [e for e in figures if isinstance(e, RollCorrected | GroupRegraded)]
    if not graded or figures != todays:
        return False
    outcome, recounted = graded[-1].outcome, {e.subject() for e in today if isinstance(e, _CHARGE)}
    moved = [e for e in recorded if isinstance(e, (*_CHARGE, FoeHit))]

    def is_due(event: Event) -> bool:
        match event:
            case FlourishChargeGained():
                return outcome == "flourish" and event.character in recounted
            case FlourishChargeTakenBack():
                return outcome != "flourish" and event.character in recounted and event.amount < 2
            case FoeHit():
                counts_hits = any(isinstance(e, FoeHit | TooLate) for e in today)
                return counts_hits and event.amount == (1 if succeeds(outcome) else -1)
            case _:
                return False

    return all(map(is_due, moved)) and set(Counter(e.subject() for e in moved).values()) <= {1}


RULINGS = (
    Ruling(
        "Release 1.0 moved Charge and hits by one at a correction, and counted nothing again.",
        explains=_moved_by_one,
        after=RollCorrected,
        values=r"elements\.\w+\.charge|table\.foes\.[^.]+(\.taken)?",
    ),
    Ruling(
        "Release 1.0 split a kept attack's damage between Aura and Health as it was played.",
        after=FoeAttacked,
        values=r"counters\.(aura|health)",
    ),
    Ruling("Release 1.0 let a player mend dice over a Storyteller's correction.", waives=Overruled),
)
