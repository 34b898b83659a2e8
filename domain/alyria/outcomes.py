"""Judging a roll: the side with more successes wins."""

from typing import Literal, get_args

Outcome = Literal["failure", "tie", "success"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)


def outcome_of(successes: int, opposing: int) -> Outcome:
    if successes == opposing:
        return "tie"
    return "success" if successes > opposing else "failure"


def announce(who: str, outcome: Outcome, margin: int | None) -> str:
    if outcome == "tie":
        return "A tie."
    verb = "succeeds" if outcome == "success" else "fails"
    return f"{who} {verb} by {margin}." if margin else f"{who} {verb}."
