"""Results: which side prevails, and by what degree."""

from typing import Literal, get_args

Side = Literal["challengers", "targets"]
Degree = Literal["standard", "effective", "critical"]

SIDES: tuple[Side, ...] = get_args(Side)

# As the Challengers see it.
OUTCOMES = (
    *("critical_success", "effective_success", "standard_success"),
    *("standard_failure", "effective_failure", "critical_failure"),
)


def winner(lead: int) -> Side:
    """`lead` is the Challengers' total less the Targets'. A tie is the Challengers'."""
    return "challengers" if lead >= 0 else "targets"


def degree(lead: int) -> Degree:
    return "critical" if abs(lead) >= 6 else "effective" if abs(lead) >= 3 else "standard"


def outcome(lead: int) -> str:
    return f"{degree(lead)}_{'success' if winner(lead) == 'challengers' else 'failure'}"
