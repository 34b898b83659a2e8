"""Finding entries by their words, and by any name that anyone has ever had."""

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from ...domain.core import names
from ...domain.core.refusals import Missing
from ...projections import index, search_words
from ...projections.search_terms import NAMED, Bearer, member
from ...projections.search_words import FILLERS, Word
from ..engine.seats import Seat
from .points import entries_in, timeline
from .search_index import SHORTEST_START, SearchIndex

FEW = 20  # entries that a reader will look through


class Found(NamedTuple):
    """The entries that a query finds, and the terms to mark in them."""

    entries: int
    terms: set[str]


def by_words(seat: Seat, query: str) -> Found:
    """The entries that have every word."""
    having, terms = _having_each(seat, query)
    return Found(reduce(int.__and__, having.values()) if having else 0, terms)


def closest(seat: Seat, query: str, among: int) -> Found:
    """The entries that have the most words. If those are many, rare words break the tie.

    An entry also counts as having the words in the titles of its Scene and its Session.
    """
    by_stem, terms = _having_each(seat, query)
    for mark in timeline(seat):
        if mark.title and mark.kind != "bookmark":
            for stem in by_stem.keys() & search_words.terms(mark.title):
                by_stem[stem] |= entries_in(seat, mark)
    having = sorted(filter(None, (bits & among for bits in by_stem.values())), key=int.bit_count)
    at_least = [among]  # for each count from 0, the entries that have that many of the words
    for bits in having:
        one_more = [0, *(entries & bits for entries in at_least)]
        at_least = [old | new for old, new in zip([*at_least, 0], one_more, strict=True)]
    best = next(filter(None, reversed(at_least[1:])), 0)
    for bits in having:
        if best.bit_count() > FEW:
            best = best & bits or best
    return Found(best, terms)


def _having_each(seat: Seat, query: str) -> tuple[dict[str, int], set[str]]:
    """For each word's stem, the entries that have it; and the terms to mark.

    A last word that is in no entry may be half typed, and so stands for any word that it starts.
    """
    words = _without_fillers(seat, search_words.asked(query))
    if not words:
        return {}, set()
    stems = {word.stem for word in words}
    named = {member(id): stems & search_words.terms(name) for id, name in seat.members.items()}
    found = SearchIndex(seat).find(*sorted(stems), *filter(named.get, named))
    entries, terms = dict[str, int](), set(stems)
    for word in words:
        members = (term for term, own in named.items() if word.stem in own)
        bits = index.union(found[term] for term in (word.stem, *members))
        if not bits and word is words[-1] and _may_be_unfinished(word):
            started = SearchIndex(seat).starting(word.spelt)
            bits = index.union(started.values())
            terms.update(started)
        entries[word.stem] = bits
    return entries, terms


def by_name(seat: Seat, text: str) -> int:
    """The entries that mention whoever has this id, or anyone who has ever had this name."""
    campaign = seat.campaign
    present = {**campaign.table.things(), **campaign.names()}
    if text in present:
        return _mentioning(seat, [text])
    lookup = SearchIndex(seat)
    if found := _bearing(seat, lookup, text, present) or _mentioning(seat, [text]):
        return found
    # For the start of a name, those who are here come before those who have gone.
    try:
        name = names.pick(text, _distinct(present.values()), "character")
    except Missing:
        if found := _mentioning(seat, [names.slug(text)]):
            return found
        name = names.pick(text, _ever(lookup, present.values()), "character")
    return _bearing(seat, lookup, name, present)


def last_called(seat: Seat, text: str) -> tuple[str, str] | None:
    """The id and the name then of whoever last went by this id or this whole name."""
    found = _mentioning(seat, [text]) or index.union(
        SearchIndex(seat).starting(f"{NAMED}{names.key(text)}\t").values()
    )
    if not found:
        return None
    called = seat.past.entry(found.bit_length() - 1).names
    id = names.match(text, called, "character")
    return id, called[id]


def every_name(seat: Seat) -> list[str]:
    """Each name that a character, a foe or the like has ever had in this view."""
    campaign = seat.campaign
    present = [*campaign.names().values(), *campaign.table.things().values()]
    return _ever(SearchIndex(seat), present)


def _without_fillers(seat: Seat, words: list[Word]) -> list[Word]:
    """A filler word is kept if it is somebody's name, or if the query has no other words."""
    if FILLERS.isdisjoint(word.spelt for word in words):
        return words
    campaign = seat.campaign
    called = *campaign.names().values(), *campaign.table.things().values(), *seat.members.values()
    fillers = FILLERS.difference(map(names.key, called))
    return [word for word in words if word.spelt not in fillers] or words


def _may_be_unfinished(word: Word) -> bool:
    return len(word.spelt) >= SHORTEST_START and not word.spelt.isdecimal()


def _bearing(seat: Seat, lookup: SearchIndex, name: str, present: dict[str, str]) -> int:
    """The entries that mention anyone who has had this name, even under another name."""
    key = names.key(name)
    borne = {Bearer.of(term): bits for term, bits in lookup.starting(f"{NAMED}{key}\t").items()}
    ids = {id for id, now in present.items() if names.key(now) == key}
    ids.update(bearer.character for bearer in borne if bearer.character)
    things = (bits for bearer, bits in borne.items() if not bearer.character)
    return index.union([_mentioning(seat, ids), *things])


def _mentioning(seat: Seat, ids: Iterable[str]) -> int:
    terms = [f"character:{id}" for id in ids]
    return index.union(seat.past.find(*terms)) if terms else 0


def _ever(lookup: SearchIndex, present: Iterable[str]) -> list[str]:
    return _distinct([*sorted(Bearer.of(term).name for term in lookup.starting(NAMED)), *present])


def _distinct(spellings: Iterable[str]) -> list[str]:
    """The names sorted and without repeats, each in its last spelling."""
    return [name for _, name in sorted({names.key(name): name for name in spellings}.items())]
