"""A typed line as words, with a place in it."""

import re
from bisect import bisect_left
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from enum import IntEnum
from functools import cache
from itertools import accumulate, takewhile
from typing import NamedTuple, Protocol, TypeVar

from ...domain.core import names
from ...domain.core.refusals import Malformed
from ...domain.core.values import Kind
from .known import Known

T = TypeVar("T")

LONGEST_PHRASE = 12
MOST_PARTS = 300  # values and unquoted words, so that no line keeps other tables waiting
DOUBLE_QUOTES = '"“”„‟«»＂'
_SINGLE_QUOTES = "'‘’‚"
_WORD = re.compile(
    rf"""
      [{DOUBLE_QUOTES}] (?P<double>.*?) [{DOUBLE_QUOTES}] (?=[\s,;:.!?]|$)
    | [{_SINGLE_QUOTES}] (?P<single>\S.*?) [{_SINGLE_QUOTES}] (?=[\s,;:.!?]|$)
    | [,;，、]
    | (?:[-+−–]\s+(?=\d))? [^\s,;，、:=]+
    """,
    re.VERBOSE | re.DOTALL,
)


def fold(text: str) -> str:
    """What is left of a keyword or a name once its spelling and punctuation are set aside."""
    return re.sub(r"[-_.,;:!?]", "", names.key(text))


class Word(NamedTuple):
    text: str
    start: int
    end: int
    key: str
    quoted: bool = False

    @property
    def figures(self) -> str:
        """The word as a number or dice would be written."""
        return "" if self.quoted else names.key(self.text).rstrip(".!?")

    @property
    def is_comma(self) -> bool:
        return self.key == ","

    @property
    def is_bare(self) -> bool:
        return bool(self.key) and not (self.quoted or self.is_comma)


def _words(source: str) -> Iterator[Word]:
    for found in _WORD.finditer(source):
        if found.lastgroup:
            text = found[found.lastgroup].strip()
            yield Word(text, *found.span(), fold(text), quoted=True)
        elif key := "," if found[0] in ",;，、" else fold(found[0]):
            yield Word(found[0], *found.span(), key)


class Pull(IntEnum):
    """How surely the next word begins another field, and so ends some free text."""

    NONE = 0
    DOUBTFUL = 1
    CLEAR = 2


class Scope(Protocol):
    """A struct that is being read, or anything else that may want the next word."""

    def pull(self) -> Pull: ...

    def keywords(self) -> Iterable[str]:
        """The keywords that it could still take."""
        ...


class Line:
    """`scopes` are the structs being read, outermost first. `counts` are the 2s of `2d8`."""

    def __init__(self, source: str, known: Known) -> None:
        self.source, self.known = source, known
        self.words = list(_words(source))
        self.at = 0
        self.scopes: list[Scope] = []
        self.counts: set[int] = set()
        self.lists = 0  # how many are open
        self._sorted_keys = cache(self._keys)
        self._runs = cache(self._runs_at)
        self._parts = 0

    def _keys(self, kind: Kind) -> list[str]:
        return sorted(fold(name) for name in self.known.of(kind).values())

    def name_from(self, start: str, kind: Kind) -> str | None:
        """The key of the first name in play that starts so."""
        keys = self._sorted_keys(kind)
        at = bisect_left(keys, start)
        return keys[at] if start and at < len(keys) and keys[at].startswith(start) else None

    def count_part(self) -> None:
        self._parts += 1
        if self._parts > MOST_PARTS:
            raise Malformed("That line has too many parts: put long text in quotes, or send JSON.")

    @property
    def done(self) -> bool:
        return self.at >= len(self.words)

    @property
    def word(self) -> Word:
        return self.ahead(0)

    def ahead(self, steps: int) -> Word:
        end = len(self.source)
        words = self.words[self.at + steps : self.at + steps + 1]
        return words[0] if words else Word("", end, end, "")

    @contextmanager
    def peeking(self, steps: int = 0) -> Generator[None]:
        """Look further along, and come back."""
        start, self.at = self.at, self.at + steps
        try:
            yield
        finally:
            self.at = start

    def take(self) -> Word:
        word = self.word
        self.at += 1
        return word

    def runs(self) -> list[tuple[str, int]]:
        """The keys of the next bare words joined up, with how many they are, longest first."""
        return self._runs(self.at)

    def _runs_at(self, at: int) -> list[tuple[str, int]]:
        bare = takewhile(lambda word: word.is_bare, self.words[at : at + LONGEST_PHRASE])
        return [(key, n) for n, key in enumerate(accumulate(word.key for word in bare), 1)][::-1]

    def phrase(self, phrases: Mapping[str, T]) -> tuple[T, int] | None:
        """The meaning of the longest of these that comes next, and its length in words."""
        return next(((phrases[key], n) for key, n in self.runs() if key in phrases), None)

    def between(self, first: int, last: int) -> str:
        """Some of the words, just as they were typed."""
        return self.source[self.words[first].start : self.words[last].end]

    def pull(self) -> Pull:
        return max((scope.pull() for scope in self.scopes), default=Pull.NONE)

    def keywords(self) -> list[str]:
        return [keyword for scope in self.scopes for keyword in scope.keywords()]

    def nearest(self, choices: Iterable[str], cutoff: float = 0.65) -> str | None:
        """The choice that the next word or two could be a slip for."""
        by_key = {fold(choice): choice for choice in choices}
        one, two = self.word.key[:80], (self.word.key + self.ahead(1).key)[:80]
        found = get_close_matches(two, by_key, 1, 0.85) or get_close_matches(one, by_key, 1, cutoff)
        return by_key[found[0]] if found else None

    def puzzled(self, why: str, choices: Iterable[str] = ()) -> Malformed:
        """A refusal that offers the choices which the next word begins, or else the nearest."""
        choices = list(dict.fromkeys(choices))
        begun = [choice for choice in choices if choice.startswith(f"{self.word.key} ")]
        nearest = self.nearest(begun, 0.9) or " or ".join(begun) or self.nearest(choices)
        return Malformed(f"{why} Did you mean {nearest}?" if nearest else why)

    @property
    def shown(self) -> str:
        """The next word, for a message."""
        return f'"{self.word.text[:80]}"'
