"""Grading a Result against a Difficulty."""

from bisect import bisect_left
from fractions import Fraction
from functools import lru_cache
from typing import Literal, get_args

from ..core.events import Band

Outcome = Literal["disaster", "failure", "success", "flourish"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
Showing = Literal["strong", "good", "struggling"]
Secrecy = Literal["open", "hidden_difficulty", "hidden_outcome"]
# A roll against a foe's hidden Defense keeps a fourth kind of secret: how badly it missed.
Veil = Literal["open", "hidden_difficulty", "hidden_outcome", "hidden_defense"]


def grade(result: int | Fraction, difficulty: int) -> Outcome:
    """Nothing is rounded: at Difficulty 15, 7 is a Disaster and 23 the least Flourish."""
    if 2 * result < difficulty:
        return "disaster"
    if result < difficulty:
        return "failure"
    return "flourish" if 2 * result >= 3 * difficulty else "success"


@lru_cache(maxsize=256)
def bands_at(difficulty: int) -> tuple[Band, ...]:
    """Where `grade` changes. An outcome that no Result earns is left out."""

    def rank(result: int) -> int:
        return OUTCOMES.index(grade(result, difficulty))

    results = range(2 * difficulty + 1)  # far enough to reach a Flourish
    starts = [bisect_left(results, step, key=rank) for step in range(len(OUTCOMES))]
    ends = [*(start - 1 for start in starts[1:]), None]
    bands = map(Band, OUTCOMES, starts, ends)
    return tuple(band for band in bands if band.most is None or band.least <= band.most)


def succeeds(outcome: Outcome | None) -> bool:
    return outcome in ("success", "flourish")


def showing(result: int, highest: int) -> Showing:
    """The character's own sense of how it went."""
    if result == 0 or 10 * result < 4 * highest:
        return "struggling"
    return "strong" if 10 * result >= 7 * highest else "good"


def seen(outcome: Outcome | None, veil: Veil) -> Outcome | None:
    """The outcome, if the table may know it."""
    if veil == "hidden_outcome" or (veil == "hidden_defense" and not succeeds(outcome)):
        return None
    return outcome


def announce(outcome: Outcome | None) -> str:
    if outcome is None:
        return ""
    return f" {outcome.title()}{'!' if outcome in ('disaster', 'flourish') else '.'}"


def between(least: Outcome | None, most: Outcome | None) -> tuple[Outcome, ...]:
    """Those two and all that lie between them; none for a roll that has no grade."""
    return OUTCOMES[OUTCOMES.index(least) : OUTCOMES.index(most) + 1] if least and most else ()
