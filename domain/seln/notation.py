"""Dice notation with Circles: `Cd4`, `(C+1)d4`, `Td6`, `2C`."""

from functools import partial

from ..common.expressions import Expression, Term
from ..common.notation import Letters, parse_dice
from ..core.refusals import Refusal

__all__ = ["Expression", "Term", "circles", "parse"]


def parse(text: str, circle: int | None, target_circle: int | None) -> Expression:
    return parse_dice(text, circles(text, circle, target_circle))


def circles(text: str, circle: int | None, target_circle: int | None) -> Letters:
    """What C and T stand for in `text`."""

    def given(letter: str, value: int | None, needs: str) -> int:
        if value is None:
            raise Refusal("no_circle", f"{letter} in {text} needs {needs}.")
        return value

    return {
        "c": partial(given, "C", circle, "a character"),
        "t": partial(given, "T", target_circle, "a target_circle"),
    }
