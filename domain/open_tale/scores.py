"""A score's dice: 2d6, rolled twice with Advantage or Disadvantage, and a Heroic Badge's d4."""

from collections.abc import Iterable
from functools import cache
from typing import Literal

from ..core import odds
from ..core.dice import Faces, Pool, shown

Modifier = Literal["advantage", "disadvantage"]


def net(modifiers: Iterable[Modifier | None]) -> Modifier | None:
    """Advantage and Disadvantage cancel, however many there are of either."""
    kinds: set[Modifier] = {modifier for modifier in modifiers if modifier}
    return kinds.pop() if len(kinds) == 1 else None


def pool_for(modifier: Modifier | None, *, heroic: bool) -> Pool:
    sixes = (6, 6, 6, 6) if modifier else (6, 6)
    return (*sixes, 4) if heroic else sixes


def total(dice: Faces, modifier: Modifier | None) -> int:
    if modifier is None:
        return sum(dice)
    keep = max if modifier == "advantage" else min
    return keep(sum(dice[:2]), sum(dice[2:4])) + sum(dice[4:])


@cache
def totals(modifier: Modifier | None, *, heroic: bool) -> odds.Odds[int]:
    roll = odds.die(6) + odds.die(6)
    if modifier:
        roll = roll.highest(2) if modifier == "advantage" else roll.lowest(2)
    return odds.exact(roll + odds.die(4) if heroic else roll)


def written(dice: Faces, modifier: Modifier | None) -> str:
    """`2d6 (1, 2)`, or `2d6 (1, 2 or 4, 5: Advantage keeps 9)`; then any d4."""
    sixes = 4 if modifier else 2
    badge = f" + Heroic {shown((4,), dice[sixes:])}" if dice[sixes:] else ""
    if modifier is None:
        return shown((6, 6), dice[:2]) + badge
    kept = f"{modifier.title()} keeps {total(dice[:4], modifier)}"
    return f"2d6 ({dice[0]}, {dice[1]} or {dice[2]}, {dice[3]}: {kept}){badge}"
