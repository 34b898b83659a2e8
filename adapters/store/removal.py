"""Removing a campaign's rows, and keeping track of what has been erased.

An erasure leaves one row in `events`, so it has a position in the log that others can notice.
"""

from ...services.engine.ports import Erased
from . import audit_index
from .database import RECORD, STREAMS, Sql, streams_of

SCRUB = "scrub"  # a setting, present while the disk may still hold removed data
CLEAN = "clean"  # a setting, present while only the `members` table can hold removed data
_TOMBSTONE = "erased:"  # followed by the digest of the id. No campaign's id has a colon


def discard(sql: Sql, campaign: str, position: str) -> None:
    if sql.rows("DELETE FROM campaigns WHERE id = ? AND listed = 0 RETURNING id", campaign):
        hold_log_end(sql, position)
        _remove_rows(sql, campaign)


def erase(sql: Sql, campaign: str, by: str) -> None:
    if sql.rows("DELETE FROM campaigns WHERE id = ? AND listed = 1 RETURNING id", campaign):
        digest = Erased.digest(campaign)
        tombstone = f"INSERT INTO events ({RECORD}) VALUES (?, 1, 'erased', ?)"
        sql.rows(tombstone, _TOMBSTONE + digest, by.encode())
        _remove_rows(sql, campaign)
        # Settings that name the campaign: the example's id, and a copy's idempotency key (in JSON).
        naming = "DELETE FROM settings WHERE value = ? OR value LIKE ?"
        sql.rows(naming, campaign, f'%"{campaign}"%')
        sql.rows("DELETE FROM settings WHERE name = ?", CLEAN)
        request_scrub(sql, digest)


def erased_by(sql: Sql, campaign: str) -> str | None:
    select = "SELECT state FROM events WHERE originator_id = ?"
    rows = sql.rows(select, _TOMBSTONE + Erased.digest(campaign))
    return rows[0][0].decode() if rows else None


def erased(sql: Sql, after: int, position: str) -> Erased:
    where = f"originator_id BETWEEN ? AND ? AND {position} > ?"
    select = f"SELECT originator_id, {position} FROM events WHERE {where}"
    rows = dict[str, int](sql.rows(select, _TOMBSTONE, f"{_TOMBSTONE}~", after))
    digests = frozenset(id.removeprefix(_TOMBSTONE) for id in rows)
    return Erased(digests, max(rows.values(), default=after))


def request_scrub(sql: Sql, request: str) -> None:
    """Note that a scrub is due. `request` is unique, so an earlier scrub cannot mark it done."""
    upsert = "INSERT INTO settings VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = ?"
    sql.rows(upsert, SCRUB, request, request)


def mark_scrubbed(sql: Sql, request: str) -> None:
    if sql.rows("DELETE FROM settings WHERE name = ? AND value = ? RETURNING name", SCRUB, request):
        sql.rows("INSERT INTO settings VALUES (?, '1') ON CONFLICT (name) DO NOTHING", CLEAN)


def hold_log_end(sql: Sql, position: str) -> None:
    """Add a marker before rows are deleted, or SQLite would use their positions again."""
    end = f"SELECT '', MAX({position}), 'discarded', ? FROM events"
    sql.rows(f"INSERT INTO events ({RECORD}) {end}", b"")


def _remove_rows(sql: Sql, campaign: str) -> None:
    for table in ("events", "snapshots"):
        sql.rows(f"DELETE FROM {table} WHERE {STREAMS}", *streams_of(campaign))
    for table in ("members", "postings", "receipts", "seeds"):
        sql.rows(f"DELETE FROM {table} WHERE campaign = ?", campaign)
    audit_index.forget_search_rows(sql, campaign)
