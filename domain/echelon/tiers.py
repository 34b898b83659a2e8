"""The six tiers, their names and their dice."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from ..core.values import spelt

DIE = {1: 4, 2: 6, 3: 8, 4: 10, 5: 12, 6: 20}
TIER_NAMES = {name: tier for tier, sides in DIE.items() for name in (f"tier {tier}", f"d{sides}")}

Tier = Annotated[int, Meta(ge=1, le=6), spelt(TIER_NAMES)]
Rating = Literal["simple", "moderate", "advanced", "difficult", "intricate", "impossible"]

RATINGS: tuple[Rating, ...] = get_args(Rating)
UNSKILLED = 1


def tier_of(difficulty: int | Rating) -> int:
    return difficulty if isinstance(difficulty, int) else RATINGS.index(difficulty) + 1


def rated(tier: int) -> str:
    """`Difficult (tier 4, d10)`."""
    return f"{RATINGS[tier - 1].title()} (tier {tier}, d{DIE[tier]})"
