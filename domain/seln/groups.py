"""A Group Challenge's figures: the exact mean of its parts, graded."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, Self

from msgspec.structs import replace

from ..core.events import Event, Verdict
from ..core.words import aside
from .outcomes import Outcome, Secrecy, announce, grade, seen
from .state import Element


class GroupFigures(Event, kw_only=True):
    """`roll` is the entry that resolved it, and `parts` the entry of each character's own roll."""

    roll: int
    element: Element
    parts: dict[str, int]
    results: dict[str, int]
    difficulty: int | None
    secrecy: Secrecy
    hint: str | None
    label: str | None
    call: int | None = None
    mean: str = "0"
    outcome: Outcome | None = None

    def judged(self, **changes: Any) -> Self:
        group = replace(self, **changes)
        mean = Fraction(sum(group.results.values()), len(group.results))
        return replace(group, mean=str(mean), outcome=grade(mean, group.difficulty or 1))

    def for_table(self) -> Self:
        if self.secrecy == "open":
            return self
        return replace(self, difficulty=None, outcome=seen(self.outcome, self.secrecy))

    def rollers(self) -> Iterable[str]:
        return self.parts

    def involves(self) -> Iterable[str]:
        return self.parts

    def concerns(self) -> Iterable[int | None]:
        return (self.roll, self.call, *self.parts.values())

    def verdict(self) -> Verdict:
        return Verdict(None, (), None, self.outcome, self.roll, (self.results, self.difficulty))

    def rejudged(self) -> Verdict | None:
        return self.judged().verdict() if self.difficulty else None

    def arithmetic(self) -> str:
        mean = f"{float(Fraction(self.mean)):.2f}".rstrip("0").rstrip(".")
        terms = " + ".join(map(str, self.results.values()))
        against = self.difficulty or f"a hidden Difficulty{aside(self.hint)}"
        return (
            f"({terms}) / {len(self.results)} = {mean} against {against}.{announce(self.outcome)}"
        )
