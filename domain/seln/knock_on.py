"""In a what-if, carrying a changed Result on to the rolls that were made against it."""

from collections.abc import Iterator

from ..core.commands import Reconsidered, Supposed, WouldBe
from .ki_mistakes import CorrectRoll
from .measured import difficulty_against, measured_against
from .outcomes import between, grade
from .rolls import rolls_in


def measured_by(past: Supposed, number: int) -> Iterator[tuple[int, Reconsidered]]:
    record = past.record(number)
    for earlier in rolls_in(record):
        if not (results := past.span(number, earlier.character)):
            continue
        for roll in measured_against(record, earlier.character, past.record):
            own = past.span(roll.roll, roll.character)
            easiest, hardest = (difficulty_against(roll, result) for result in results)
            if not (own and roll.difficulty) or easiest == hardest == roll.difficulty:
                continue
            possible = between(grade(own[0], hardest), grade(own[1], easiest))
            would_be = WouldBe(
                roll.character,
                roll.pool,
                result=own[0] if own[0] == own[1] else None,
                outcome=possible[0] if len(possible) == 1 else None,
                range=None if own[0] == own[1] else own,
                outcomes=possible if len(possible) > 1 else (),
            )
            # Where a die was never thrown, correcting the earlier roll will give this its remedy.
            fix = CorrectRoll(roll.roll, "wrong_difficulty", value=easiest)
            yield roll.roll, Reconsidered(would_be, (fix,) if easiest == hardest else ())
