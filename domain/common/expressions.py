"""What dice notation stands for: its pool, the Result of some faces, and its exact odds."""

from itertools import islice
from math import gcd
from typing import Any, NamedTuple

from ..core import odds
from ..core.dice import Faces, Pool, check_size
from ..core.refusals import Refusal

LARGEST = 1_000_000
MOST_RESULTS = 10_000  # that a preview lists
MOST_STEPS = 750_000  # in working out odds; a step is about one pair of results added up


def too_large() -> Refusal:
    return Refusal("number_too_large", f"The numbers in a roll stop at {LARGEST:,}.")


class Term(NamedTuple):
    """Dice of one sort. The `dropped` ones are the lowest, unless it `keeps_lowest`."""

    dice: int
    sides: int
    times: int = 1
    dropped: int = 0
    keeps_lowest: bool = False

    @property
    def kept(self) -> int:
        return self.dice - self.dropped

    def written(self) -> str:
        sign, times = "-" if self.times < 0 else "+", abs(self.times)
        keep = f"k{'l' if self.keeps_lowest else 'h'}{self.kept}" if self.dropped else ""
        return f"{sign}{self.dice}d{self.sides}{keep}{f'x{times}' * (times != 1)}"

    def result(self, faces: Faces) -> int:
        return self.times * sum(sorted(faces, reverse=not self.keeps_lowest)[: self.kept])

    def die(self) -> Any:
        """Its results, as one of icepool's dice."""
        one = odds.die(self.sides)
        if not self.dropped:
            return sum([one] * self.dice) * self.times  # icepool would cache `dice @ one` for ever
        keep = one.lowest if self.keeps_lowest else one.highest
        return keep(self.dice, self.kept) * self.times

    def steps(self) -> int:
        """About how much work `die` is. Keeping some dice takes a pass for each one kept."""
        pairs = self.dice * (self.dice - 1) // 2 * self.sides**2
        return self.sides + pairs * (2 * self.kept if self.dropped else 1)


class Expression(NamedTuple):
    """A sum of dice, each sort multiplied by a number, and a constant."""

    constant: int
    terms: tuple[Term, ...] = ()

    def pool(self) -> Pool:
        return tuple(term.sides for term in self.terms for _ in range(term.dice))

    def result(self, faces: Faces) -> int:
        left = iter(faces)
        return self.constant + sum(t.result(tuple(islice(left, t.dice))) for t in self.terms)

    def results(self) -> odds.Odds[int]:
        """The odds of each Result. Those that would take long are refused before any work."""
        self._check_work()
        return odds.exact(sum((term.die() for term in self.terms), odds.die(1) * self.constant))

    def _check_work(self) -> None:
        steps, results, span, stride = 0, 1, 0, 0
        for term in self.terms:
            own = term.kept * (term.sides - 1) + 1
            steps += term.steps() + results * own
            # The sums so far lie `stride` apart within `span`, which limits how many there are.
            span, stride = span + abs(term.times) * (own - 1), gcd(stride, term.times)
            results = min(results * own, span // (stride or 1) + 1)
        if results > MOST_RESULTS:
            detail = f"Odds are listed for {MOST_RESULTS:,} Results at most"
            raise Refusal("too_many_dice", f"{detail}. That can still be rolled.")
        if steps > MOST_STEPS:
            detail = "That has too many dice and sides to work out its odds"
            raise Refusal("too_many_dice", f"{detail}. It can still be rolled.")

    def written(self) -> str:
        """In one spelling, and with any letters filled in."""
        parts = [term.written() for term in self.terms]
        constant = f"{self.constant:+}" if self.constant or not parts else ""
        return f"{''.join(parts)}{constant}".lstrip("+")

    def plus(self, other: "Expression") -> "Expression":
        check_size(sum(term.dice for term in self.terms + other.terms))
        return Expression(self.constant + other.constant, self.terms + other.terms)

    def scaled(self, times: int) -> "Expression":
        terms = tuple(term._replace(times=term.times * times) for term in self.terms)
        if max(abs(n) for n in (self.constant * times, *(t.times for t in terms))) > LARGEST:
            raise too_large()
        return Expression(self.constant * times, terms)
