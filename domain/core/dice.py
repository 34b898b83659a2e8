"""Dice: how they are written, checked and thrown."""

from collections.abc import Sequence
from itertools import groupby
from typing import Annotated, Literal, Protocol

from .refusals import Refusal
from .values import Signed, Value, doc, typed_as
from .words import counted

MOST_DICE = 100
MOST_SIDES = 1000

Pool = tuple[int, ...]  # the sides of each die
Faces = tuple[int, ...]
DiceFrom = Literal["server", "table"]
TypedDice = Annotated[
    tuple[Annotated[Signed, typed_as("face")], ...] | None,
    doc("Faces thrown at the table; without them the server rolls"),
]


class Throw(Value, omit_defaults=True):
    """Dice as they fell. Secret server dice come from the operating system, not from the seed.

    Faces that an amendment keeps count as typed, and are `of` the entry that threw them.
    """

    pool: Pool
    dice: Faces
    dice_from: DiceFrom
    character: str | None = None
    secret: bool = False
    of: int | None = None


class Dice(Protocol):
    """Where faces come from: a seed, the table, or the record of an earlier throw."""

    def throw(self, pool: Pool, typed: Faces | None, *, secret: bool) -> Faces: ...


class Misfit(Refusal):
    def __init__(self, detail: str) -> None:
        super().__init__("dice_do_not_fit", detail)


class TableDice:
    """Takes typed dice only, where a server roll could be peeked at and then thrown away."""

    def throw(self, pool: Pool, typed: Faces | None, *, secret: bool) -> Faces:
        if typed is None:
            detail = f"The server does not roll here: give the dice thrown for {notation(pool)}."
            raise Refusal("typed_dice_only", detail)
        return fit(pool, typed)


class FixedDice:
    """For trying a command without drawing from the seed: each die shows its least, or its most."""

    def __init__(self, *, highest: bool) -> None:
        self._highest = highest

    def throw(self, pool: Pool, typed: Faces | None, *, secret: bool) -> Faces:
        if typed is not None:
            return fit(pool, typed)
        return pool if self._highest else (1,) * len(pool)


def check_size(count: int, sides: int = 2) -> None:
    if count > MOST_DICE:
        raise Refusal("too_many_dice", f"A roll has {MOST_DICE} dice at most, not {count}.")
    if sides > MOST_SIDES:
        raise Refusal("too_many_sides", f"A die has {MOST_SIDES} sides at most, not {sides}.")


def fit(pool: Pool, typed: Faces) -> Faces:
    """Typed faces, checked against the pool. A d10 shows its 10 as 0, and a d100 its 100 as 00."""
    if len(typed) != len(pool):
        wanted = counted(len(pool), "die", "dice")
        raise Misfit(f"The pool is {notation(pool)}, which is {wanted}, not {len(typed)}.")
    faces = tuple(
        sides if face == 0 and sides in (10, 100) else face
        for sides, face in zip(pool, typed, strict=True)
    )
    for sides, face in zip(pool, faces, strict=True):
        if not 1 <= face <= sides:
            raise Misfit(f"A d{sides} cannot show {face}: the pool is {notation(pool)}.")
    return faces


def origin(typed: object) -> DiceFrom:
    return "server" if typed is None else "table"


def notation(pool: Sequence[int]) -> str:
    """`2d8 + 1d6`."""
    return " + ".join(f"{len(list(dice))}d{sides}" for sides, dice in groupby(pool)) or "no dice"


def shown(pool: Sequence[int], faces: Sequence[int]) -> str:
    """`2d8 (7, 6)`."""
    return f"{notation(pool)} ({', '.join(map(str, faces))})" if pool else notation(pool)
