"""Dice notation with Circles: `2d6+1`, `Cd4`, `(C+1)d4`, `Td6`, `2C`, `2d4x10`."""

import re
import unicodedata
from functools import partial
from itertools import islice
from operator import mul
from typing import NamedTuple

from ..core import odds
from ..core.dice import Faces, Pool, check_size
from ..core.refusals import Malformed, Refusal

LARGEST = 1_000_000
MOST_PAIRS = 200_000  # of results, when the odds of two terms are combined


class Term(NamedTuple):
    dice: int
    sides: int
    times: int = 1

    def written(self) -> str:
        sign, times = "-" if self.times < 0 else "+", abs(self.times)
        return f"{sign}{self.dice}d{self.sides}{f'x{times}' * (times != 1)}"


class Expression(NamedTuple):
    """A sum of dice, each sort multiplied by a number, and a constant."""

    constant: int
    terms: tuple[Term, ...] = ()

    def pool(self) -> Pool:
        return tuple(term.sides for term in self.terms for _ in range(term.dice))

    def result(self, faces: Faces) -> int:
        left = iter(faces)
        return self.constant + sum(term.times * sum(islice(left, term.dice)) for term in self.terms)

    def results(self) -> odds.Odds[int]:
        sums = odds.graded(odds.totals(()), lambda _: self.constant)
        for term in self.terms:
            more = odds.graded(odds.totals((term.sides,) * term.dice), partial(mul, term.times))
            if len(sums) * len(more) > MOST_PAIRS:
                raise Refusal("too_many_dice", "That roll has too many results to list.")
            sums = odds.graded(odds.paired(sums, more), sum)
        return sums

    def written(self) -> str:
        """With C and T filled in."""
        parts = [term.written() for term in self.terms]
        constant = f"{self.constant:+}" if self.constant or not parts else ""
        return f"{''.join(parts)}{constant}".lstrip("+")

    def plus(self, other: "Expression") -> "Expression":
        check_size(sum(term.dice for term in self.terms + other.terms))
        return Expression(self.constant + other.constant, self.terms + other.terms)

    def scaled(self, times: int) -> "Expression":
        terms = tuple(term._replace(times=term.times * times) for term in self.terms)
        if max(abs(n) for n in (self.constant * times, *(t.times for t in terms))) > LARGEST:
            raise Refusal("number_too_large", f"The numbers in a roll stop at {LARGEST:,}.")
        return Expression(self.constant * times, terms)


def parse(text: str, circle: int | None, target_circle: int | None) -> Expression:
    return _Parser(text, {"c": circle, "t": target_circle}).whole()


class _Parser:
    def __init__(self, text: str, circles: dict[str, int | None]) -> None:
        self._text, self._circles = text, circles
        plain = unicodedata.normalize("NFKC", text).lower().translate(str.maketrans("×*−–", "xx--"))
        self._tokens = re.findall(r"[0-9]+|\S", plain)[::-1]

    def whole(self) -> Expression:
        expression = self._sum()
        if self._tokens:
            raise self._puzzled(f"{self._next()} is out of place")
        return expression

    def _sum(self) -> Expression:
        total = Expression(0) if self._next() in ("+", "-") else self._product()
        while self._next() in ("+", "-"):
            sign = -1 if self._tokens.pop() == "-" else 1
            total = total.plus(self._product().scaled(sign))
        return total

    def _product(self) -> Expression:
        product = self._dice()
        while self._take("x"):
            factor = self._dice()
            if product.terms and factor.terms:
                raise self._puzzled("dice cannot be multiplied by dice")
            product = (
                factor.scaled(product.constant) if factor.terms else product.scaled(factor.constant)
            )
        return product

    def _dice(self) -> Expression:
        count = Expression(1) if self._next() == "d" else self._amount()
        if not self._take("d"):
            return count
        sides = self._amount()
        if count.terms or sides.terms or count.constant < 0 or sides.constant < 2:
            raise self._puzzled("dice need a count, and at least 2 sides")
        check_size(count.constant, sides.constant)
        return Expression(0, (Term(count.constant, sides.constant),) * bool(count.constant))

    def _amount(self) -> Expression:
        if self._take("("):
            inner = self._sum()
            if not self._take(")"):
                raise self._puzzled("a bracket is not closed")
            return inner
        if not (re.fullmatch("[0-9]+", self._next()) or self._next() in self._circles):
            raise self._puzzled(f"a number is missing before {self._next() or 'the end'}")
        amount = 1 if self._next() in self._circles else int(self._tokens.pop())
        if self._next() in self._circles:
            amount *= self._circle(self._tokens.pop())
        return Expression(1).scaled(amount)

    def _circle(self, letter: str) -> int:
        if (circle := self._circles[letter]) is None:
            needs = "a character" if letter == "c" else "a target_circle"
            raise Refusal("no_circle", f"{letter.upper()} in {self._text} needs {needs}.")
        return circle

    def _next(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _take(self, token: str) -> bool:
        return self._next() == token and bool(self._tokens.pop())

    def _puzzled(self, why: str) -> Malformed:
        return Malformed(f"{self._text} is not dice notation: {why}. Try 2d6+1 or (C+1)d4.")
