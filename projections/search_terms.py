"""The terms under which a search finds an entry: its words, and the names in it.

They come from the entry and earlier ones alone, so they never change once it is made.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, Self

from ..domain.core import names
from ..domain.core.entries import Entry, Placed, Voiding
from . import search_words
from .audit import narrate

NAMED = "n:"  # no word has a colon
LABEL_REACH = 2  # from a correction to its roll, and from there to the call

Earlier = Callable[[int], Entry]


class Bearer(NamedTuple):
    """A name, with the id of the character that bore it. Foes and the like have only the name."""

    key: str
    character: str
    name: str

    @property
    def term(self) -> str:
        return NAMED + "".join(f"{part}\t" for part in self)

    @classmethod
    def of(cls, term: str) -> Self:
        return cls(*term.removeprefix(NAMED).split("\t")[:3])


def member(id: str) -> str:
    """Members' names are kept outside the entries, so the index has only their ids."""
    return f"m:{id}"


class Terms:
    """The terms of one view's entries. `earlier` reads an entry in that view."""

    def __init__(self, members: Iterable[str], characters: Iterable[str], earlier: Earlier) -> None:
        # Nobody can type a NUL, so it sets a member's id apart from the words around it.
        self._members = {id: f"\0{id}\0" for id in members}
        self._characters, self._earlier = set(characters), earlier

    def of(self, entry: Entry) -> set[str]:
        pieces = " ".join(self._texts(entry)).split("\0")
        terms = search_words.terms(" ".join(pieces[::2]))
        terms.update(map(member, pieces[1::2]))
        for id, name in entry.names.items():
            terms.add(Bearer(names.key(name), id if id in self._characters else "", name).term)
        return terms

    def _texts(self, entry: Entry) -> Iterator[str]:
        yield narrate(entry, self._members)
        for number in filter(None, (event.quotes() for event in entry.events)):
            quoted = self._earlier(number)  # in full, where the narration cuts it short
            yield from (self._members[quoted.by], narrate(quoted, self._members))
            yield from self._labels(quoted, LABEL_REACH)
        yield from self._labels(entry, LABEL_REACH)

    def _labels(self, entry: Entry, reach: int) -> Iterator[str]:
        """What was attempted in an entry and in those it follows from, up to `reach` steps back."""
        yield from filter(None, (event.attempted() for event in entry.events))
        if not reach:
            return
        # Where an entry is put, and what a void takes along, say nothing of what it is about.
        play = (event for event in entry.events if not isinstance(event, Placed | Voiding))
        for number in {n for event in play for n in event.concerns()}:
            if number and number < entry.number:
                yield from self._labels(self._earlier(number), reach - 1)
