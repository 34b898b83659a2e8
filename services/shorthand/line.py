"""A typed line as words, with a place in it."""

import re
from bisect import bisect_left
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from difflib import get_close_matches
from enum import IntEnum
from functools import cache
from itertools import accumulate, takewhile
from typing import NamedTuple, Protocol, TypeVar

from ...domain.core import names
from ...domain.core.refusals import Malformed
from ...domain.core.values import Kind
from .known import Known
from .mentions import Mention, NameIndex

T = TypeVar("T")

LONGEST_PHRASE = 12
MOST_PARTS = 300  # values and unquoted words, so that no line keeps other tables waiting
DOUBLE_QUOTES = '"“”„‟«»＂'
_SINGLE_QUOTES = "'‘’‚"
_QUOTES = dict.fromkeys(DOUBLE_QUOTES, DOUBLE_QUOTES) | dict.fromkeys(
    _SINGLE_QUOTES, _SINGLE_QUOTES
)
_CLOSING = {quotes: re.compile(rf"[{quotes}](?=[\s,;:.!?]|$)") for quotes in _QUOTES.values()}
_START = re.compile(r"[^\s:=]")
_WORD = re.compile(r"[,;，、]|(?:[-+−–]\s+(?=\d))?[^\s,;，、:=]+")
_THOUSANDS = re.compile(r"(?<![\w,.])[1-9][0-9]{0,2}(,[0-9]{3}){1,3}(?!\w|,[0-9])")
_SMALL_WORDS = {"the", "to", "on", "at", "for", "with", "and", "by"}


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
    def is_signed(self) -> bool:
        return bool(re.fullmatch(r"[-+][0-9]+", self.figures))

    @property
    def is_lower(self) -> bool:
        """Whether it is unquoted and has no capital, and so is unlikely to be part of a name."""
        return self.is_bare and self.text.islower()

    @property
    def is_comma(self) -> bool:
        return self.key == ","

    @property
    def is_bare(self) -> bool:
        return bool(self.key) and not (self.quoted or self.is_comma)


def _words(source: str) -> Iterator[Word]:
    # Found once, or each quote that is never closed would search the rest of the line.
    closings = {q: [m.start() for m in closing.finditer(source)] for q, closing in _CLOSING.items()}
    end = 0
    while first := _START.search(source, end):
        start = first.start()
        if close := _closing(source, start, closings):
            text, end = source[start + 1 : close].strip(), close + 1
            yield Word(text, start, end, fold(text), quoted=True)
        elif found := _WORD.match(source, start):
            end = found.end()
            if key := "," if found[0] in ",;，、" else fold(found[0]):
                yield Word(found[0], start, end, key)


def _closing(source: str, start: int, closings: Mapping[str, list[int]]) -> int | None:
    """Where the quotes that open at `start` close. Single ones have to open on a word."""
    quotes = _QUOTES.get(source[start])
    single = quotes == _SINGLE_QUOTES
    if not quotes or (single and source[start + 1 : start + 2].isspace()):
        return None
    at = bisect_left(closings[quotes], start + 1 + single)
    return closings[quotes][at] if at < len(closings[quotes]) else None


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
        self._thousands = {at for n in _THOUSANDS.finditer(source) for at in range(*n.span(0))}
        self.at = 0
        self.scopes: list[Scope] = []
        self.counts: set[int] = set()
        self.lists = 0  # how many are open
        self.named_items = 0  # of those, the lists of structs that each begin with a new name
        self.in_text = False  # whether unquoted text is being read
        self.naming = False  # whether the text being read came without a keyword
        self.guesses = 0  # how many values were taken as part of a name, or as bare text
        self._index = cache(self._index_of)
        self._mention = cache(self._mention_at)
        self._runs = cache(self._runs_at)
        self._parts = 0

    def from_word(self, at: int) -> "Line":
        """A fresh start on the same words, for one reading of them."""
        line = copy(self)
        line.at, line.scopes, line.counts = at, [], set()
        return line

    def _index_of(self, kind: Kind) -> NameIndex:
        return NameIndex(self.known.all_of(kind), self.known.bearers)

    def name_from(self, start: str, kind: Kind) -> str | None:
        """The key of the first name in play that starts so."""
        return self._index(kind).first_from(start)

    def mention(self, kind: Kind) -> Mention | None:
        """The name in play, or the part of one, that comes next."""
        return self._mention(kind, self.at)

    def called(self, kind: Kind) -> list[str]:
        """The names in play of which whole words come next: Mei Lin for `Mei`, but not for `Me`."""
        found = self.mention(kind)
        words = names.spelt_out(found.text) if found and names.is_telling(found.text) else None
        named = self.known.all_of(kind) if words else ()
        return [*{name: 0 for _, name in named if words and words in names.spelt_out(name)}]

    def _mention_at(self, kind: Kind, at: int) -> Mention | None:
        found = self._index(kind).mention(self.texts(at))
        word = self.words[at] if at < len(self.words) else Word("", 0, 0, "")
        if (found and (found.whole or found.length > 1)) or word.key not in _SMALL_WORDS:
            return found
        # In `at the Rat` and `to Mei`, the small word is not short for Theo or Tom.
        following = self._index(kind).mention(self.texts(at + 1)) if word.is_lower else None
        if following and word.key == "the":
            return Mention(following.text, following.length + 1)
        return None if following else found

    def texts(self, at: int) -> list[str]:
        """What could be a name from some word on: that word, then two, and so on."""
        if at < len(self.words) and self.words[at].quoted:
            return [self.words[at].text.rstrip(".!?")]
        return [self.between(at, at + n - 1).rstrip(".!?") for _, n in reversed(self._runs(at))]

    def is_in_a_number(self) -> bool:
        """Whether the next word goes on with a number such as 1,500: its comma, or its 500."""
        return self.word.start in self._thousands and self.word.start - 1 in self._thousands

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

    def puzzled(self, why: str, choices: Iterable[str] = (), cutoff: float = 0.65) -> Malformed:
        """A refusal that offers the choices which the next word begins, or else the nearest."""
        choices = list(dict.fromkeys(choices))
        begun = [choice for choice in choices if choice.startswith(f"{self.word.key} ")]
        nearest = self.nearest(begun, 0.9) or " or ".join(begun) or self.nearest(choices, cutoff)
        return Malformed(f"{why} Did you mean {nearest}?" if nearest else why)

    @property
    def shown(self) -> str:
        """The next word, for a message."""
        return f'"{self.word.text[:80]}"'
