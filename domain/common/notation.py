"""Reading dice notation: `2d6+1`, `d%`, `4d6kh3`, `2d4x10`."""

import re
import unicodedata
from collections.abc import Callable, Mapping

from ..core.dice import check_size
from ..core.refusals import Malformed, Refusal
from ..core.values import LONGEST_NAME
from .expressions import LARGEST, Expression, Term, too_large
from .other_notations import left_out

# A game's own letters for numbers, each with what gives its value or refuses it.
Letters = Mapping[str, Callable[[], int]]

DEEPEST = 40  # brackets within brackets

_SIGNS = str.maketrans("×*−–", "xx--")
_TOKEN = re.compile(r"[0-9]+|[kd][hl]|\S")
# In `4d6d1` the second d drops the lowest. With a space before it, it would be another die.
_SHORT_DROP = re.compile(r"(d(?:[0-9]+|%))d(?=[0-9])")
_CONSTANT = re.compile(r"(?:^|[-+])[0-9]+$")
_KEEP_OR_DROP = ("k", "kh", "kl", "dh", "dl")


def parse_dice(text: str, letters: Letters | None = None) -> Expression:
    return _Parser(text, letters or {}).whole()


def reread_dice(written: str) -> Expression:
    """What `Expression.written` gave. Its constant is a sum, so it may be over `LARGEST`."""
    constant = _CONSTANT.search(written)
    if constant is None:
        return parse_dice(written)
    return parse_dice(written[: constant.start()] or "0")._replace(constant=int(constant[0]))


class _Parser:
    def __init__(self, text: str, letters: Letters) -> None:
        self._text, self._letters, self._depth = text, letters, 0
        self._plain = unicodedata.normalize("NFKC", text).lower().translate(_SIGNS)
        self._tokens: list[str] = _TOKEN.findall(_SHORT_DROP.sub(r"\1dl", self._plain))[::-1]

    def whole(self) -> Expression:
        expression = self._sum()
        if self._tokens:
            raise self._puzzled(f"{self._next()[:LONGEST_NAME]} is out of place")
        return expression

    def _sum(self) -> Expression:
        total = Expression(0) if self._next() in ("+", "-") else self._product()
        while self._next() in ("+", "-"):
            sign = self._sign()
            total = total.plus(self._product().scaled(sign))
        return total

    def _sign(self) -> int:
        """That of all the signs in a row: a character sheet's macro writes `+ -1`."""
        sign = 1
        while self._next() in ("+", "-"):
            sign *= -1 if self._tokens.pop() == "-" else 1
        return sign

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
        sides = Expression(100) if self._take("%") else self._amount()
        if count.terms or sides.terms or count.constant < 0 or sides.constant < 2:
            raise self._puzzled("dice need a count, and at least 2 sides")
        check_size(count.constant, sides.constant)
        term = self._keeping(Term(count.constant, sides.constant))
        return Expression(0, (term,) * bool(term.dice))

    def _keeping(self, term: Term) -> Term:
        if self._next() not in _KEEP_OR_DROP:
            return term
        how = self._tokens.pop()
        number = self._number() if self._at_number() else 1
        dropped = term.dice - number if how.startswith("k") else number
        if not 0 <= dropped < term.dice:
            raise self._puzzled("it has to keep at least one die, and no more than it throws")
        return term._replace(dropped=dropped, keeps_lowest=dropped > 0 and how in ("kl", "dh"))

    def _amount(self) -> Expression:
        if self._take("("):
            return self._bracketed()
        if not (self._at_number() or self._next() in self._letters):
            raise self._puzzled(f"a number is missing before {self._next() or 'the end'}")
        amount = self._number() if self._at_number() else 1
        if self._next() in self._letters:
            amount *= self._letter()
        return Expression(1).scaled(amount)

    def _letter(self) -> int:
        try:
            return self._letters[self._tokens.pop()]()
        except Refusal as refusal:  # the c of `6d6cs>4` was never meant as a number
            raise self._left_out() or refusal from None

    def _bracketed(self) -> Expression:
        self._depth += 1
        if self._depth > DEEPEST:
            raise self._puzzled(f"its brackets are more than {DEEPEST} deep")
        inner = self._sum()
        if not self._take(")"):
            raise self._puzzled("a bracket is not closed")
        self._depth -= 1
        return inner

    def _at_number(self) -> bool:
        return self._next().isascii() and self._next().isdecimal()

    def _number(self) -> int:
        digits = self._tokens.pop().lstrip("0") or "0"
        if len(digits) > len(str(LARGEST)):
            raise too_large()
        return int(digits)

    def _next(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _take(self, token: str) -> bool:
        return self._next() == token and bool(self._tokens.pop())

    def _left_out(self) -> Malformed | None:
        why = left_out(self._plain[: 2 * LONGEST_NAME])
        return Malformed(f"{self._text[:LONGEST_NAME]} cannot be rolled. {why}") if why else None

    def _puzzled(self, why: str) -> Malformed:
        detail = f"{self._text[:LONGEST_NAME]} is not dice notation: {why}. Try 2d6+1 or 4d6kh3."
        return self._left_out() or Malformed(detail)
