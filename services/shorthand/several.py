"""Values made of others: lists, tables by key, and either of two types."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ...domain.core.refusals import Malformed, Refusal
from .english import AND
from .known import Known
from .line import Line, Pull
from .terms import Choice, Number, Reference, Sides, Term
from .text import check_spelling

_SUM = r"[1-9][0-9]{0,3}(\+[1-9][0-9]{0,3})+"


class Either(Term):
    """The first that fits, those known on sight being tried first."""

    def __init__(self, options: Sequence[Term]) -> None:
        self.options = sorted(options, key=lambda option: option.free)
        self.free = self.options[-1].free
        self.wanted = " or ".join(option.wanted for option in self.options)

    def fits(self, line: Line) -> bool:
        return any(option.fits(line) for option in self.options)

    def read(self, line: Line) -> Any:
        return next(option for option in self.options if option.fits(line)).read(line)

    def write(self, value: Any, known: Known) -> str:
        return str(value) if isinstance(value, int) else self.options[-1].write(value, known)

    def legend(self) -> str:
        return self.wanted


class Many(Term):
    """A list. Commas part its items; where they are known on sight, spaces or `and` will do."""

    def __init__(self, item: Term, *, of_structs: bool = False) -> None:
        self.item, self.free, self.wanted = item, item.free, item.wanted
        self.of_named = of_structs and item.free
        self.of_numbers = isinstance(item, Number | Sides)
        self._apart = " " if self.of_numbers else ", "

    def fits(self, line: Line) -> bool:
        return self.item.fits(line) or bool(self._sum(line))

    def _sum(self, line: Line) -> list[int]:
        """The faces of `4+4`."""
        is_sum = isinstance(self.item, Number) and re.fullmatch(_SUM, line.word.figures)
        return [int(face) for face in line.word.figures.split("+")] if is_sum else []

    def read(self, line: Line) -> Any:
        line.lists += 1
        line.named_items += self.of_named
        items = self._read_item(line)
        while not self._before_a_bonus(line, items) and self._goes_on(line):
            items += self._read_item(line)
        line.lists -= 1
        line.named_items -= self.of_named
        return items

    def _read_item(self, line: Line) -> list[Any]:
        line.count_part()
        if faces := self._sum(line):
            line.take()
            return faces
        if isinstance(self.item, Number):
            return [self.item.read_listed(line)]
        return self.item.read_all(line) if isinstance(self.item, Sides) else [self.item.read(line)]

    def _before_a_bonus(self, line: Line, items: list[Any]) -> bool:
        """`5 + 5 + 2` is three faces, but the +2 of `5 5 +2` is not one."""
        if not isinstance(self.item, Number) or len(items) < 2 or line.ahead(-1).is_signed:
            return False
        return line.ahead(line.word.is_comma).is_signed

    def _goes_on(self, line: Line) -> bool:
        start = line.at
        line.at += line.word.is_comma
        line.at += line.word.key in AND and line.word.is_bare
        if self.fits(line) and (self._follows_comma if line.at > start else self._follows)(line):
            return True
        line.at = start
        return False

    def _follows_comma(self, line: Line) -> bool:
        if not self.free:
            return self._is_a_name(line) or not line.pull() or self._follows(line)
        # In a list within a list, a name in play begins the outer one's next item. Where those
        # begin with new names, so does any word.
        if line.named_items > self.of_named and line.ahead(-1).is_comma:
            return False
        if line.pull() or (line.lists > 1 and Reference("character", "").whole(line)):
            return False
        if line.word.is_bare:
            check_spelling(line, line.keywords())
        return True

    def _is_a_name(self, line: Line) -> bool:
        """A whole name, or words from one that no text could begin with: `Tao and Mei rope`."""
        if not (isinstance(self.item, Reference) and (name := line.mention(self.item.kind))):
            return False
        after = line.ahead(name.length)
        set_off = after.quoted or after.is_comma or AND & {after.key, line.ahead(-1).key}
        return name.whole or bool(set_off and line.called(self.item.kind))

    def _follows(self, line: Line) -> bool:
        if self.of_numbers:
            return True
        if isinstance(self.item, Reference):
            return bool(self.item.whole(line)) and not line.pull()
        return not line.pull() and (line.word.quoted or not self.free)

    def write(self, value: Any, known: Known) -> str:
        return self._apart.join(self.item.write(item, known) for item in value)

    def usage(self, name: str) -> str:
        return f"{self.item.usage('name' if self.free else name.removesuffix('s'))}{self._apart}…"

    def legend(self) -> str:
        return self.item.legend()

    def choices(self, line: Line) -> Iterable[str]:
        return self.item.choices(line)

    def misfit(self, line: Line, what: str) -> Refusal:
        return self.item.misfit(line, what)


class _ValueNext:
    """Ends a free key where its value begins."""

    def __init__(self, line: Line, value: Term) -> None:
        self._line, self._value = line, value

    def pull(self) -> Pull:
        return Pull.CLEAR if self._value.fits(self._line) else Pull.NONE

    def keywords(self) -> Iterable[str]:
        return ()


class Pairs(Term):
    """Keys, each followed by its value: `air 8 water 10`, or `Brawn 3, Craft 1`."""

    def __init__(self, key: Term, value: Term) -> None:
        self.key, self.value, self.free = key, value, key.free
        self.wanted = f"{key.wanted}, then {value.wanted}"

    def fits(self, line: Line) -> bool:
        return self.key.fits(line)

    def begins(self, line: Line) -> bool:
        """Whether a key known on sight comes next, with its value."""
        if not (isinstance(self.key, Choice) and self.key.fits(line)):
            return False
        with line.peeking():
            self.key.read(line)
            return self.value.fits(line)

    def read(self, line: Line) -> Any:
        pairs: dict[Any, Any] = {}
        for key, value in self._pairs(line):
            if key in pairs:
                raise Malformed(f"{key} is given twice.")
            pairs[key] = value
        return pairs

    def _pairs(self, line: Line) -> Iterator[tuple[Any, Any]]:
        yield self._pair(line)
        while True:
            start = line.at
            line.at += line.word.is_comma and not line.lists
            line.at += line.word.text == "and" and line.word.is_bare and not line.lists
            if not self._goes_on(line, after_comma=line.at > start):
                line.at = start
                return
            yield self._pair(line)

    def _pair(self, line: Line) -> tuple[Any, Any]:
        line.count_part()
        line.lists += 1
        line.scopes.append(_ValueNext(line, self.value))
        key = self.key.read(line)
        line.scopes.pop()
        if not self.value.fits(line):
            raise self.value.misfit(line, str(key))
        value = self.value.read(line)
        line.lists -= 1
        return key, value

    def _goes_on(self, line: Line, *, after_comma: bool) -> bool:
        if not self.free:
            return self.begins(line) or (self.fits(line) and not line.pull())
        named = after_comma or line.word.quoted or line.word.text[:1].isupper()
        return named and self.fits(line) and not line.pull()

    def write(self, value: Any, known: Known) -> str:
        pairs = (
            f"{self.key.write(k, known)} {self.value.write(v, known)}" for k, v in value.items()
        )
        return (", " if self.free else " ").join(pairs)

    def usage(self, name: str) -> str:
        return f"{self.key.usage('name')} {self.value.usage('value')}{',' * self.free} …"

    def legend(self) -> str:
        return self.key.legend()

    def choices(self, line: Line) -> Iterable[str]:
        return self.key.choices(line)
