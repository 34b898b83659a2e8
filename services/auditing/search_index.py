"""The search index: for each term, the entries that have it in one view.

Searches make it, so a command pays nothing for it and an old store needs no migration. It is kept
in a fixed number of rows, among which terms are shared out by their first two characters. Each row
has its own checksum, and says up to which entry it goes. So any process may write any row at any
time, and a row that is lost or damaged is made again from the first entry.
"""

import logging
import threading
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache
from weakref import WeakValueDictionary

import msgspec

from ...domain.core.entries import Entry
from ...domain.core.values import Value
from ...projections import index, search_words
from ...projections.search_terms import Terms
from ..engine.errors import Unavailable, Unfinished
from ..engine.seats import Seat

EDITION = 1  # raise it when the terms of old entries change, as with new wording of a narration
SHARDS = 128
SHORTEST_START = 2  # characters that choose a shard, and so the least that `starting` takes
STEP = 2048  # entries indexed at a time

log = logging.getLogger("kiledger")
_extending = WeakValueDictionary[str, threading.Semaphore]()


class Shard(Value, array_like=True):
    """Some terms of every entry `upto` a number, each with its packed bitmap."""

    upto: int = 0
    terms: dict[str, memoryview] = {}


_decode = msgspec.msgpack.Decoder(Shard).decode


class SearchIndex:
    """The index in one seat's view.

    A look-up raises `Unfinished` if it has taken a step in indexing old entries, and needs more.
    """

    def __init__(self, seat: Seat) -> None:
        self._seat = seat

    def find(self, *terms: str) -> dict[str, int]:
        """For each term, the entries that have it."""

        def read() -> list[int]:
            shards = self._stored(set(map(_shard_of, terms)))
            return [_unpacked(shards[_shard_of(term)].terms.get(term)) for term in terms]

        stored = self._seat.past.stored_sets("search", terms, read)
        return {term: self._to_date(term, bits) for term, bits in zip(terms, stored, strict=True)}

    def starting(self, start: str) -> dict[str, int]:
        """The entries of each term that starts so, and has any."""
        found: dict[str, int] = {}
        numbers = {_shard_of(start), _shard_of(start + search_words.SPELT)}
        for number, shard in self._stored(numbers).items():
            for term in {*shard.terms, *self._recent().get(number, ())}:
                if term.startswith(start):
                    found[term] = self._to_date(term, _unpacked(shard.terms.get(term)))
        return {term: bits for term, bits in found.items() if bits}

    def _stored(self, numbers: Collection[int]) -> dict[int, Shard]:
        checkpoint = self._seat.loaded.checkpoint
        shards = _read(self._seat, numbers) if checkpoint else dict.fromkeys(numbers, Shard())
        if any(shard.upto < checkpoint for shard in shards.values()):
            shards = _extended(self._seat)
        return {number: shards[number] for number in numbers}

    def _recent(self) -> dict[int, dict[str, int]]:
        seat, loaded = self._seat, self._seat.loaded
        if seat.sees_all not in loaded.recent_words:
            recent = seat.past.entries(loaded.checkpoint, loaded.number)
            loaded.recent_words[seat.sees_all] = _postings(seat, recent)
        return loaded.recent_words[seat.sees_all]

    def _to_date(self, term: str, stored: int) -> int:
        bits = index.union([stored, self._recent().get(_shard_of(term), {}).get(term, 0)])
        return index.within(bits, 0, self._seat.loaded.number + 1)  # the store may be further on


def _extended(seat: Seat) -> dict[int, Shard]:
    """Index up to `STEP` more entries, and return every shard."""
    loaded = seat.loaded
    with _extending.setdefault(f"{loaded.id}/{seat.sees_all}", threading.Semaphore()):
        shards = _read(seat, range(SHARDS))  # another thread may have just done it
        done = min(shard.upto for shard in shards.values())
        if done >= loaded.checkpoint:
            return shards
        upto = min(done + STEP, loaded.checkpoint)
        postings = _postings(seat, seat.past.entries(done, upto))
        behind = {
            n: _with(s, postings.get(n, {}), upto) for n, s in shards.items() if s.upto < upto
        }
        try:
            _keep(seat, behind)
        except Unavailable as error:  # a store that is full can still be read
            if upto < loaded.checkpoint:
                raise
            log.warning("the search index was not kept: %s", error, extra={"campaign": loaded.id})
    if upto < loaded.checkpoint:
        log.info("indexed %d of %d entries", upto, loaded.number, extra={"campaign": loaded.id})
        raise Unfinished(upto, loaded.number)
    return shards | behind


def _postings(seat: Seat, entries: Iterable[Entry]) -> dict[int, dict[str, int]]:
    """The bitmaps of some entries' terms, by shard."""
    campaign = seat.loaded.campaign
    terms = Terms(campaign.facts.members, campaign.versions, lru_cache(64)(seat.past.entry))
    posted = ([(term, entry.number) for term in terms.of(entry)] for entry in entries)
    shards = defaultdict[int, dict[str, int]](dict)
    for term, bits in index.bitmaps(posted).items():
        shards[_shard_of(term)][term] = bits
    return dict(shards)


def _with(shard: Shard, postings: dict[str, int], upto: int) -> Shard:
    added = {t: _packed(bits | _unpacked(shard.terms.get(t))) for t, bits in postings.items()}
    return Shard(upto, shard.terms | added)


def _shard_of(term: str) -> int:
    """A term's shard. Spellings go in other shards than stems, since few searches need them."""
    return zlib.crc32(term[:SHORTEST_START].encode(), term.endswith(search_words.SPELT)) % SHARDS


def _packed(bits: int) -> memoryview:
    """A bitmap as bytes, compressed if sparse. A dense one would gain little, and read slowly."""
    data = bits.to_bytes((bits.bit_length() + 7) // 8, "little")
    sparse = bits.bit_count() * 8 < len(data)
    return memoryview(b"z" + zlib.compress(data, 1) if sparse else b"=" + data)


def _unpacked(packed: memoryview | None) -> int:
    if packed is None:
        return 0
    data = zlib.decompress(packed[1:]) if packed[0] == ord("z") else packed[1:]
    return int.from_bytes(data, "little")


def _row(seat: Seat, shard: int) -> str:
    return index.own(f"{EDITION}-{search_words.edition()}/{shard}", sees_all=seat.sees_all)


def _checksum(row: str, body: bytes | memoryview) -> bytes:
    return zlib.crc32(body, zlib.crc32(row.encode())).to_bytes(4)


def _read(seat: Seat, shards: Collection[int]) -> dict[int, Shard]:
    rows = {_row(seat, shard): shard for shard in shards}
    found = dict.fromkeys(shards, Shard())
    for row, data in seat.loaded.journal.store.search_rows(seat.loaded.id, rows).items():
        if data[:4] == _checksum(row, body := memoryview(data)[4:]):
            found[rows[row]] = _decode(body)
    return found


def _keep(seat: Seat, shards: dict[int, Shard]) -> None:
    bodies = {_row(seat, n): msgspec.msgpack.encode(shard) for n, shard in shards.items()}
    rows = {row: _checksum(row, body) + body for row, body in bodies.items()}
    seat.loaded.journal.store.keep_search_rows(seat.loaded.id, rows)
