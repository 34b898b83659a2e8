"""The terms under which an entry can be found, and sets of entries as the bits of an int."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from itertools import chain

from ..domain.common.whispers import Whispered
from ..domain.core.entries import Entry

EVERY = "every"
CONCERNED = "concerned"  # the entries that some later one is about
THREW = "threw"  # the entries with dice. Release 1.0's lack it, and are found by command type
Posting = tuple[str, int]


def own(term: str, *, sees_all: bool) -> str:
    """One view's own form of a term, for the entries that differ between the views."""
    return f"s/{term}" if sees_all else f"t/{term}"


def postings(whole: Entry, seen: Entry) -> list[Posting]:
    """An entry's postings: once for both views if it hides nothing, and else once for each."""
    if whole.events == seen.events and not whole.unseen:
        return _postings(whole) + _played(whole)
    # The table knows what an amendment played if it sees any of that play, as with any command.
    shown = _played(whole) and any(e.for_table() in seen.events for e in whole.played_events)
    views = (
        (_postings(whole) + _played(whole), True),
        (_postings(seen) + (_played(whole) if shown else []), False),
    )
    return [(own(term, sees_all=view), n) for posted, view in views for term, n in posted]


def find(bitmaps: Mapping[str, int], term: str, *, sees_all: bool) -> int:
    shared, extra = bitmaps.get(term, 0), bitmaps.get(own(term, sees_all=sees_all))
    return shared | extra if extra else shared


def _postings(entry: Entry) -> list[Posting]:
    """Each term that this entry adds, with the entry that it adds it to.

    An outcome is posted to the roll that it grades and never taken back, so an `outcome` term
    finds every entry that has ever had it.
    """
    number, concerns = entry.number, entry.concerns()
    terms = [EVERY, f"by:{entry.by}", f"type:{entry.type}"]
    terms += f"session:{entry.session}", f"scene:{entry.scene}"
    terms += [f"character:{id}" for id in entry.names]
    terms += [f"event:{event.type()}" for event in entry.events]
    terms += [f"about:{earlier}" for earlier in concerns]
    if entry.throws:
        terms.append(THREW)
    if whisper := entry.first(Whispered):
        terms += [f"whisper:{member}" for member in (whisper.sender, *whisper.to)]
    outcomes = [(f"outcome:{v.outcome}", v.of or number) for v in entry.verdicts() if v.outcome]
    return [(t, number) for t in terms] + [(CONCERNED, n) for n in concerns] + outcomes


def _played(entry: Entry) -> list[Posting]:
    """An amendment is also found under the type of the command that it played."""
    played = entry.played
    if played and played is not entry.command:
        return [(f"type:{played.type()}", entry.number)]
    return []


def bitmaps(postings: Iterable[list[Posting]]) -> dict[str, int]:
    found = defaultdict[str, set[int]](set)
    for term, number in chain.from_iterable(postings):
        found[term].add(number)
    return {term: _bits(numbers) for term, numbers in found.items()}


def union(sets: Iterable[int]) -> int:
    """The entries in any of the sets. Empty sets are skipped, since each `|` makes a copy."""
    return reduce(int.__or__, [bits for bits in sets if bits] or [0])


def below(before: int) -> int:
    """The set of all entries below a number."""
    return (1 << before) - 2 if before else 0


def within(bits: int, after: int, before: int) -> int:
    """The entries of a set above `after` and below `before`. An `after` of 0 sets no bound."""
    if bits.bit_length() > before:
        bits &= (1 << before) - 1
    return (bits >> (after + 1)) << (after + 1) if after else bits


def numbers(bits: int, *, descending: bool = False) -> Iterator[int]:
    while bits:
        number = bits.bit_length() - 1 if descending else (bits & -bits).bit_length() - 1
        yield number
        bits ^= 1 << number


def _bits(numbers: set[int]) -> int:
    # Shifted once at the end, so that the cost does not grow with the campaign.
    least = min(numbers)
    return sum([1 << (number - least) for number in numbers]) << least
