"""What a Blow can come to. `methods` says how each method judges a character's Blow."""

from typing import Literal, get_args

Outcome = Literal["damaged", "overcome", "hard_counter", "soft_counter", "beaten", "destroyed"]
Suffering = Literal["withstood", "hurt"]  # of the GM's Blow

SUFFERINGS: tuple[Suffering, ...] = get_args(Suffering)
OUTCOMES = (*get_args(Outcome), *SUFFERINGS)


def suffering(result: int) -> Suffering:
    return "hurt" if result else "withstood"
