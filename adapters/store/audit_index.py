"""The audit index: for each term, a bitmap of entry numbers, cut into blocks.

A checkpoint rewrites only the block that it falls in. When a term starts a new one, its earlier
blocks are merged, so that a read takes two rows however long the campaign.

A lost row would look like a term that no entry has. So each term's checksum is in one of a few
manifests, rows that every campaign has from its start, and is checked at every read. Terms such as
`about:900` grow in number without limit, so they get a further manifest for each `RUN` numbers.
"""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import reduce
from typing import Any

import msgspec

from ...domain.core.values import without
from ...services.engine.snapshots import BadSnapshot
from .database import PAGE, Row, Sql

BLOCK = 4096  # entries
MANIFESTS = [f"#{n}" for n in range(8)]
RUN = 64
# The search index shares the table, under the campaign's id with this ending. So a store needs no
# new table for it, and a release that has no search passes over its rows.
SEARCH = "/search"

Blocks = dict[int, bytes]  # one term's rows, by the block that each starts at
Manifest = dict[str, int]  # checksums, by term

_SELECT = "SELECT term, block, bits FROM postings"
_UPSERT = (
    "INSERT INTO postings VALUES (?, ?, ?, ?)"
    " ON CONFLICT (campaign, term, block) DO UPDATE SET bits = excluded.bits"
)
_decode_manifest = msgspec.json.Decoder(Manifest).decode


def read(sql: Sql, campaign: str, terms: Collection[str]) -> dict[str, int]:
    # In one statement, so that the rows and their manifests are of the same moment.
    names = {term: _manifest_of(term) for term in terms}
    rows = _select(sql, campaign, {*terms, *names.values()})
    manifests = _manifests(set(names.values()), rows)
    if not all(
        _matches_checksum(term, rows[term], manifests.get(name)) for term, name in names.items()
    ):
        raise BadSnapshot
    return {term: _joined(rows[term]) for term in terms if rows[term]}


def add(sql: Sql, campaign: str, postings: Mapping[str, int]) -> None:
    """Add entries to terms. Checksums are adjusted, not recomputed, so old damage still shows."""
    names = {term: _manifest_of(term) for term in postings}
    manifests = _manifests(set(names.values()), _select(sql, campaign, set(names.values())))
    sums = {term: manifests.get(name, {}) for term, name in names.items()}
    blocks = defaultdict[int, dict[str, int]](dict)
    for term, bits in postings.items():
        for block, part in _cut(bits):
            blocks[block][term] = part
    rows, with_new_block = list[Row](), set[str]()
    for block, parts in blocks.items():
        stored = _select(sql, campaign, parts, block)
        for term, part in parts.items():
            old = stored[term].get(block)
            new = _bytes(part | _number(old or b""))
            change = _checksum(block, new) - _checksum(block, old)
            sums[term][term] = sums[term].get(term, 0) + change
            rows.append((campaign, term, block, new))
            if old is None:
                with_new_block.add(term)
    sql.many(_UPSERT, rows)
    for term, stored in _select(sql, campaign, with_new_block).items():
        if len(stored) > 2 and _matches_checksum(term, stored, sums[term]):
            sums[term][term] = _merge(sql, campaign, term, stored)
    sql.many(_UPSERT, [(campaign, n, 0, msgspec.json.encode(m)) for n, m in manifests.items()])


def _merge(sql: Sql, campaign: str, term: str, blocks: Blocks) -> int:
    """Make all but a term's last block into one row, and give its new checksum."""
    first, last = min(blocks), max(blocks)
    data = _bytes(_joined(without(blocks, last)) >> first * BLOCK)
    between = "campaign = ? AND term = ? AND block > ? AND block < ?"
    sql.rows(f"DELETE FROM postings WHERE {between}", campaign, term, first, last)
    sql.rows(_UPSERT, campaign, term, first, data)
    return _checksum(first, data) + _checksum(last, blocks[last])


def clear(sql: Sql, campaign: str) -> None:
    """Reset a campaign's index to a valid, empty one."""
    sql.rows("DELETE FROM postings WHERE campaign = ?", campaign)
    sql.many(_UPSERT, [(campaign, name, 0, b"{}") for name in MANIFESTS])


def search_rows(sql: Sql, campaign: str, names: Collection[str]) -> dict[str, bytes]:
    rows = _select(sql, campaign + SEARCH, names, 0)
    return {name: blocks[0] for name, blocks in rows.items()}


def keep_search_rows(sql: Sql, campaign: str, rows: Mapping[str, bytes]) -> None:
    sql.many(_UPSERT, [(campaign + SEARCH, name, 0, data) for name, data in rows.items()])


def forget_search_rows(sql: Sql, campaign: str) -> None:
    sql.rows("DELETE FROM postings WHERE campaign = ?", campaign + SEARCH)


def _select(
    sql: Sql, campaign: str, terms: Collection[str], block: int | None = None
) -> defaultdict[str, Blocks]:
    found, listed = defaultdict[str, Blocks](dict), list(terms)
    only = "" if block is None else f" AND block = {block:d}"
    for some in (listed[start : start + PAGE] for start in range(0, len(listed), PAGE)):
        where = f"campaign = ? AND term IN ({', '.join('?' * len(some))}){only}"
        for term, number, data in sql.rows(f"{_SELECT} WHERE {where}", campaign, *some):
            # A damaged SQLite column can hold a value of any type.
            found[term][number] = data if type(data) is bytes else b"?"
    return found


def _manifest_of(term: str) -> str:
    kind, _, number = term.rpartition(":")
    if number.isdecimal() and int(number) >= RUN:
        return f"#{kind}:{int(number) // RUN}"
    return MANIFESTS[zlib.crc32(term.encode()) % len(MANIFESTS)]


def _manifests(names: set[str], rows: Mapping[str, Blocks]) -> dict[str, Manifest]:
    """The manifests that can be read. One for a run of numbers may not exist yet, and is empty."""
    found: dict[str, Manifest] = {name: {} for name in names if name not in MANIFESTS}
    for name in names:
        with suppress(KeyError, msgspec.DecodeError, UnicodeError):
            found[name] = _decode_manifest(rows[name][0])
    return found


def _matches_checksum(term: str, blocks: Blocks, manifest: Manifest | None) -> bool:
    total = sum(_checksum(block, data) for block, data in blocks.items())
    return manifest is not None and manifest.get(term, 0) == total


def _checksum(block: Any, data: bytes | None) -> int:
    return 0 if data is None else 1 + zlib.crc32(data, zlib.crc32(b"%r:" % block))


def _cut(bits: int) -> Iterator[tuple[int, int]]:
    while bits:
        block = (bits.bit_length() - 1) // BLOCK
        part = bits >> block * BLOCK
        yield block, part
        bits ^= part << block * BLOCK


def _joined(blocks: Blocks) -> int:
    return reduce(int.__or__, (_number(data) << block * BLOCK for block, data in blocks.items()))


def _number(data: bytes) -> int:
    return int.from_bytes(data, "little")


def _bytes(bits: int) -> bytes:
    return bits.to_bytes((bits.bit_length() + 7) // 8, "little")
