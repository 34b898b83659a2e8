"""The audit index: for each term, a bitmap of entry numbers, cut into blocks.

Filters combine by `&`, so any mix of them costs the same however long the campaign.

A lost row would look like a term that no entry has. So each term's checksum is in one of a few
manifests, rows that every campaign has from its start, and is checked at every read. Terms that
end in a high number, of which there is no end, get a further manifest for each run of numbers.
"""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import msgspec

from ...services.snapshots import BadSnapshot
from .database import PAGE, Row, Sql

BLOCK = 4096  # entries
MANIFESTS = [f"#{n}" for n in range(8)]
RUN = 512

_UPSERT = (
    "INSERT INTO postings VALUES (?, ?, ?, ?)"
    " ON CONFLICT (campaign, term, block) DO UPDATE SET bits = excluded.bits"
)
_decode_manifest = msgspec.json.Decoder(dict[str, int]).decode


def read(sql: Sql, campaign: str, terms: Collection[str]) -> dict[str, int]:
    # In one statement, so that the rows and their manifests are of the same moment.
    names = set(map(_manifest_of, terms))
    rows = _select(sql, campaign, {*terms, *names})
    manifests = _manifests(names, rows)
    found: dict[str, int] = {}
    for term in terms:
        blocks = [(block, data) for name, block, data in rows if name == term]
        manifest = manifests.get(_manifest_of(term))
        if manifest is None or manifest.get(term, 0) != sum(_checksum(*b) for b in blocks):
            raise BadSnapshot
        if blocks:
            found[term] = sum(_number(data) << block * BLOCK for block, data in blocks)
    return found


def add(sql: Sql, campaign: str, postings: Mapping[str, int]) -> None:
    """Checksums move by differences, so damage that is written over still shows at a read."""
    names = set(map(_manifest_of, postings))
    manifests = _manifests(names, _select(sql, campaign, names))
    blocks = defaultdict[int, dict[str, int]](dict)
    for term, bits in postings.items():
        for block, part in _cut(bits):
            blocks[block][term] = part
    rows: list[Row] = []
    for block, parts in blocks.items():
        stored = _block(sql, campaign, list(parts), block)
        for term, part in parts.items():
            data = _bytes(part | _number(stored.get(term, b"")))
            change = _checksum(block, data) - _checksum(block, stored.get(term))
            manifest = manifests.get(_manifest_of(term), {})
            manifest[term] = manifest.get(term, 0) + change
            rows.append((campaign, term, block, data))
    rows += [(campaign, name, 0, msgspec.json.encode(sums)) for name, sums in manifests.items()]
    sql.many(_UPSERT, rows)


def clear(sql: Sql, campaign: str) -> None:
    """Leave the campaign with an index that is whole and empty."""
    sql.rows("DELETE FROM postings WHERE campaign = ?", campaign)
    sql.many(_UPSERT, [(campaign, name, 0, b"{}") for name in MANIFESTS])


def _select(sql: Sql, campaign: str, terms: Collection[str], block: int | None = None) -> list[Row]:
    where = f"campaign = ? AND term IN ({', '.join('?' * len(terms)) or 'NULL'})"
    where += "" if block is None else f" AND block = {block:d}"
    rows = sql.rows(f"SELECT term, block, bits FROM postings WHERE {where}", campaign, *terms)
    # A damaged SQLite column can hold a value of any type.
    return [(term, block, data if type(data) is bytes else b"?") for term, block, data in rows]


def _block(sql: Sql, campaign: str, terms: list[str], block: int) -> dict[str, bytes]:
    pages = (terms[start : start + PAGE] for start in range(0, len(terms), PAGE))
    return {term: data for some in pages for term, _, data in _select(sql, campaign, some, block)}


def _manifest_of(term: str) -> str:
    kind, _, number = term.rpartition(":")
    if number.isdecimal() and int(number) >= RUN:
        return f"#{kind}:{int(number) // RUN}"
    return MANIFESTS[zlib.crc32(term.encode()) % len(MANIFESTS)]


def _manifests(names: set[str], rows: list[Row]) -> dict[str, dict[str, int]]:
    """Those that can be read. A run's is empty until its first term is posted."""
    found: dict[str, dict[str, int]] = {name: {} for name in names if name not in MANIFESTS}
    for name, block, data in rows:
        if name in names and block == 0:
            try:
                found[name] = _decode_manifest(data)
            except (msgspec.DecodeError, UnicodeError):
                continue
    return found


def _checksum(block: Any, data: bytes | None) -> int:
    return 0 if data is None else 1 + zlib.crc32(b"%r:%b" % (block, data))


def _cut(bits: int) -> Iterator[tuple[int, int]]:
    while bits:
        block = (bits.bit_length() - 1) // BLOCK
        part = bits >> block * BLOCK
        yield block, part
        bits ^= part << block * BLOCK


def _number(data: bytes) -> int:
    return int.from_bytes(data, "little")


def _bytes(bits: int) -> bytes:
    return bits.to_bytes((bits.bit_length() + 7) // 8, "little")
