"""Judging a score: against a DC, a mark's level, or each target's Defense."""

from collections.abc import Sequence

PASS_OR_FAIL = ("success", "failure")
HIT_OR_DEFENDED = ("hit", "partial_hit", "defended")
OUTCOMES = (*PASS_OR_FAIL, *HIT_OR_DEFENDED)

# Each name holds from its DC up to the next.
DC_NAMES = {
    0: "Piece of cake",
    8: "Everyday",
    10: "Somewhat easy",
    12: "A little bit challenging",
    14: "Tough endeavor",
    16: "Very hard",
    18: "Legendary",
}


def beats(score: int, number: int) -> str:
    """A score must be greater than a DC or a mark's level: to equal it is to fail."""
    return "success" if score > number else "failure"


def hurts(attack_power: int, defenses: Sequence[int]) -> str:
    """It is a `partial_hit` if only some of the targets are hurt."""
    hurt = [attack_power > defense for defense in defenses]
    return "hit" if all(hurt) else "partial_hit" if any(hurt) else "defended"


def name_of(dc: int) -> str:
    return DC_NAMES[max(least for least in DC_NAMES if least <= dc)]


def written_dc(dc: int | None) -> str:
    return "a hidden DC" if dc is None else f"DC {dc} ({name_of(dc)})"
