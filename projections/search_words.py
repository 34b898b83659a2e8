"""Text as the words that a search compares: without case, accents, apostrophes or endings."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from ..domain.core.values import Value

# Words that a query ignores: whoever asks "when Tao climbed" does not expect "when" in the entry.
_FILLERS = """a about an and are as at be been by did do does for from had has have he her him his
    how i in into is it its me my of on onto our she that the their them there they this to us was
    we were what when where which who why with you your"""
FILLERS = frozenset(_FILLERS.split())
# Ends the term for a word as it is spelt, where that is not its stem. Half-typed words need these.
SPELT = "~"

_APOSTROPHES = "'`´ʹʻʼ‘’‛′＇"
_UNSPACED = (
    "\u0e00-\u0eff\u0f40-\u0fbc\u1000-\u109f\u1780-\u17d3"  # Thai, Lao, Tibetan, Burmese, Khmer
    "\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9d"  # kana
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Han
    "\uac00-\ud7a3\u1100-\u1112"  # Korean, which joins its particles to the word
    "\u2600-\u27bf\U0001f300-\U0001faff"  # emoji
)
_JOINING = "\u3099\u309a\uff9e\uff9f\u1160-\u11ff"  # voicing marks, and the rest of a syllable
# Accents of the Latin, Greek and Cyrillic scripts, Hebrew and Arabic points, and invisible marks.
_IGNORED = (
    "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670\xad\u200c\u200d"
)
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # \w leaves out their vowel signs
_PLAIN = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe"}
_SPELLING = str.maketrans(_PLAIN)


class Word(NamedTuple):
    """A word that is looked for, as it was typed and as its stem."""

    spelt: str
    stem: str


class Span(Value):
    """A part of a text, counted in Unicode code points from 0. It stops before `end`."""

    start: int
    end: int


def terms(text: str) -> set[str]:
    """Everything by which a text can be found."""
    return {term for piece in _pieces().findall(text) for term in _terms("".join(piece))}


def asked(query: str) -> list[Word]:
    """The words of a query, in order. Punctuation only separates them."""
    words: list[Word] = []
    for unspaced, spaced in _pieces().findall(query):
        if unspaced:
            signs = [_folded(sign) for sign in _signs().findall(unspaced)]
            words += [Word(pair, pair) for pair in _pairs(signs) or signs]
        elif spelt := "".join(_parts(spaced)):
            words.append(Word(spelt, _stem(spelt)))
    return words


def spans(text: str, wanted: Collection[str]) -> list[Span]:
    """Where a text has any of these terms. Spans that touch are joined."""
    found: list[Span] = []
    for start, end in sorted(_places(text, wanted)):
        if found and start <= found[-1].end:
            last = found.pop()
            start, end = last.start, max(last.end, end)
        found.append(Span(start, end))
    return found


def edition() -> str:
    """What the terms depend on besides this code. An index of another edition is not read."""
    return f"{_stemming().version()}-{unicodedata.unidata_version}"


def _places(text: str, wanted: Collection[str]) -> Iterator[tuple[int, int]]:
    for piece in _pieces().finditer(text):
        if _terms(piece[0]).isdisjoint(wanted):
            continue
        if not piece[1]:
            yield piece.span()
        signs = list(_signs().finditer(text, *piece.span()))
        for index, first in enumerate(signs):
            for last in signs[index : index + 2]:
                if _folded(text[first.start() : last.end()]) in wanted:
                    yield first.start(), last.end()


@lru_cache(maxsize=8192)
def _terms(piece: str) -> frozenset[str]:
    """Where a script has no spaces, each sign and each pair of neighbours counts as a word."""
    if signs := [_folded(sign) for sign in _signs().findall(piece)]:
        return frozenset([*signs, *_pairs(signs)])
    parts = _parts(piece)
    # O'Brien is also found as Brien, and Wu's as Wus.
    words = {"".join(parts), _folded(re.sub(f"[{_APOSTROPHES}]", "", piece))}
    words |= {part for part in parts if len(part) > 2}
    stems = {word: _stem(word) for word in words if word}
    return frozenset([*stems.values(), *(word + SPELT for word in stems if word != stems[word])])


def _parts(word: str) -> list[str]:
    """A word split at its apostrophes, without a possessive's s."""
    parts = [_folded(part) for part in re.split(f"[{_APOSTROPHES}]", word)]
    return parts[:-1] if len(parts) > 1 and parts[-1] == "s" else parts


def _pairs(signs: list[str]) -> list[str]:
    return list(map(str.__add__, signs, signs[1:]))


def _folded(text: str) -> str:
    bare = re.sub(f"[{_IGNORED}]", "", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare.translate(_SPELLING))


def _stem(word: str) -> str:
    # A stemmer for each word, since threads may not share one.
    return _stemming().Stemmer("english", 0).stemWord(word)


# The rest is made at first use, since every run of the command line imports this module.


@cache
def _stemming() -> Any:
    import Stemmer  # pyright: ignore[reportMissingTypeStubs]

    return Stemmer


@cache
def _signs() -> re.Pattern[str]:
    return re.compile(f"[{_UNSPACED}][{_JOINING}]*")


@cache
def _pieces() -> re.Pattern[str]:
    """A run of a script without spaces, or else a word."""
    letters = rf"(?:[^\W_{_UNSPACED}{_APOSTROPHES}]|[{_IGNORED}{_INDIC}])+"
    return re.compile(f"((?:{_signs().pattern})+)|({letters}(?:[{_APOSTROPHES}]{letters})*)")
