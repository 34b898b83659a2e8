"""The terms under which an entry can be found, and sets of entries as the bits of an int."""

from collections.abc import Collection, Iterator

from ..domain.entries import Entry

EVERY = "every"
CONCERNED = "concerned"  # the entries that some later one is about
Posting = tuple[str, int]


def postings(entry: Entry) -> set[Posting]:
    """Each term that this entry adds, with the entry that it adds it to.

    An outcome is posted to the roll that it grades and never taken back, so an `outcome` term
    finds every entry that has ever had it.
    """
    number = entry.number
    terms = {EVERY, f"by:{entry.by}", f"type:{entry.type}"}
    terms |= {f"session:{entry.session}", f"scene:{entry.scene}"}
    terms.update(f"character:{id}" for id in entry.names)
    found: set[Posting] = set()
    for event in entry.events:
        terms.add(f"event:{event.type()}")
        if (verdict := event.verdict()) and verdict.outcome:
            found.add((f"outcome:{verdict.outcome}", verdict.of or number))
    for earlier in entry.concerns():
        terms.add(f"about:{earlier}")
        found.add((CONCERNED, earlier))
    found.update((term, number) for term in terms)
    return found


def between(after: int, before: int) -> int:
    """The set of all entries above `after` and below `before`."""
    return (1 << before) - (2 << after) if before > after + 1 else 0


def numbers(bits: int, *, descending: bool = False) -> Iterator[int]:
    while bits:
        number = bits.bit_length() - 1 if descending else (bits & -bits).bit_length() - 1
        yield number
        bits ^= 1 << number


def bits(numbers: Collection[int]) -> int:
    # Shifted once at the end, so that the cost does not grow with the campaign.
    least = min(numbers, default=0)
    return sum(1 << (number - least) for number in set(numbers)) << least
