"""The audit index: for each term, a bitmap of entry numbers, cut into blocks.

Filters combine by `&`, so any mix of them costs the same however long the campaign.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from .database import Sql

BLOCK = 4096  # entries
_UPSERT = (
    "INSERT INTO postings VALUES (?, ?, ?, ?)"
    " ON CONFLICT (campaign, term, block) DO UPDATE SET bits = excluded.bits"
)


def read(sql: Sql, campaign: str, terms: Collection[str]) -> dict[str, int]:
    rows = sql.rows(
        f"SELECT term, block, bits FROM postings WHERE {_among(terms)}", campaign, *terms
    )
    return _joined(rows)


def add(sql: Sql, campaign: str, postings: Mapping[str, int]) -> None:
    blocks = defaultdict[int, dict[str, int]](dict)
    for term, bits in postings.items():
        for block, part in _cut(bits):
            blocks[block][term] = part
    for block, parts in blocks.items():
        terms = list(parts)
        for start in range(0, len(terms), 500):
            some = terms[start : start + 500]
            select = f"SELECT term, bits FROM postings WHERE {_among(some)} AND block = ?"
            for term, data in sql.rows(select, campaign, *some, block):
                parts[term] |= int.from_bytes(data, "little")
        sql.many(_UPSERT, [(campaign, term, block, _bytes(part)) for term, part in parts.items()])


def clear(sql: Sql, campaign: str) -> None:
    sql.rows("DELETE FROM postings WHERE campaign = ?", campaign)


def _among(terms: Collection[str]) -> str:
    return f"campaign = ? AND term IN ({', '.join('?' * len(terms))})"


def _cut(bits: int) -> Iterator[tuple[int, int]]:
    while bits:
        block = (bits.bit_length() - 1) // BLOCK
        part = bits >> block * BLOCK
        yield block, part
        bits ^= part << block * BLOCK


def _joined(rows: list[tuple[str, int, bytes]]) -> dict[str, int]:
    found = defaultdict[str, int](int)
    for term, block, data in rows:
        found[term] |= int.from_bytes(data, "little") << block * BLOCK
    return found


def _bytes(bits: int) -> bytes:
    return bits.to_bytes((bits.bit_length() + 7) // 8, "little")
