"""The six tiers and their dice, and what the difference between two sides comes to."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

Tier = Annotated[int, Meta(ge=1, le=6)]
Rating = Literal["simple", "moderate", "advanced", "difficult", "intricate", "impossible"]
Side = Literal["challengers", "targets"]
Degree = Literal["standard", "effective", "critical"]

RATINGS: tuple[Rating, ...] = get_args(Rating)
SIDES: tuple[Side, ...] = get_args(Side)
DIE = {1: 4, 2: 6, 3: 8, 4: 10, 5: 12, 6: 20}
UNSKILLED = 1

# As the Challengers see it.
OUTCOMES = (
    *("critical_success", "effective_success", "standard_success"),
    *("standard_failure", "effective_failure", "critical_failure"),
)


def tier_of(difficulty: int | Rating) -> int:
    return difficulty if isinstance(difficulty, int) else RATINGS.index(difficulty) + 1


def rated(tier: int) -> str:
    """`Difficult (tier 4, d10)`."""
    return f"{RATINGS[tier - 1].title()} (tier {tier}, d{DIE[tier]})"


def winner(lead: int) -> Side:
    """`lead` is the Challengers' total less the Targets'. A tie is the Challengers'."""
    return "challengers" if lead >= 0 else "targets"


def degree(lead: int) -> Degree:
    return "critical" if abs(lead) >= 6 else "effective" if abs(lead) >= 3 else "standard"


def outcome(lead: int) -> str:
    return f"{degree(lead)}_{'success' if winner(lead) == 'challengers' else 'failure'}"
