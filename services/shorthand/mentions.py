"""How far a name goes in a line. Whose it is, `names.match_typed` decides."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ...domain.core import names


class Mention(NamedTuple):
    """`length` is in words."""

    text: str
    length: int
    whole: bool = False


class NameIndex:
    """The names of one kind, arranged so that trying a word does not take a pass over them."""

    def __init__(self, named: Sequence[tuple[str, str]], bearers: names.Bearers) -> None:
        self._named, self._bearers = named, bearers
        self._ids = {id for id, _ in named}
        self._keys = sorted(names.loose_key(name) for _, name in named)

    @cached_property
    def _words(self) -> str:
        return "\n".join(names.spelt_out(name) for _, name in self._named)

    def first_from(self, start: str) -> str | None:
        """The key of the first name that starts so."""
        at = bisect_left(self._keys, start)
        found = self._keys[at] if start and at < len(self._keys) else ""
        return found if found and found.startswith(start) else None

    def mention(self, texts: Sequence[str]) -> Mention | None:
        """`texts` are the next word, the next two, and so on. A whole name beats a longer part."""
        whole = part = None
        for length, text in enumerate(texts, 1):
            key = names.loose_key(text)
            if self.first_from(key) == key:
                whole = Mention(text, length, whole=True)
            elif self._is_part(text) or self._is_part(names.owner(text)):
                part = Mention(text, length)
            else:
                break
        if not whole and texts and texts[0] in self._ids:
            whole = Mention(texts[0], 1, whole=True)
        found = whole or part
        return found and self._as_once_borne(found, texts)

    def _is_part(self, text: str) -> bool:
        if self.first_from(names.loose_key(text)):
            return True
        return names.is_telling(text) and names.spelt_out(text) in self._words

    def _as_once_borne(self, found: Mention, texts: Sequence[str]) -> Mention:
        """Once there has been an Orc 2 or an Ann Lee, that is not Orc and a 2, or Ann and Lee."""
        longer = texts[found.length :]
        following = longer[0].split()[-1] if longer else ""
        # Old names are read from the entries, which a keyword or a choice is no cause to do.
        if following.islower() and not self._is_part(following):
            return found
        borne = (n for n in reversed(range(len(longer))) if self._bearers(longer[n]))
        return next((Mention(longer[n], found.length + n + 1, found.whole) for n in borne), found)
