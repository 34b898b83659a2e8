"""The store itself, whichever database lies under it.

A campaign's journal is the stream with its id, and a character's is `campaign/character`.
"""

import threading
from collections.abc import Callable, Collection, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial, wraps
from itertools import starmap
from typing import Any, ParamSpec, TypeVar

from eventsourcing.persistence import IntegrityError, PersistenceError, StoredEvent

from ...services.engine.errors import NoCampaign, Unavailable
from ...services.engine.ports import (
    Clash,
    Erased,
    Listing,
    Logged,
    Person,
    Receipt,
    Snapshot,
    SnapshotKey,
    StoredEntry,
    StreamEvent,
    Write,
)
from ...services.engine.snapshots import checkpoint_before
from . import audit_index, removal
from .database import RECORD, STREAMS, Database, Sql, cause, streams_of

P = ParamSpec("P")
T = TypeVar("T")

PLAYED, COPIED = "entry", "copied_entry"  # a journal record's topic
_LAST = "SELECT MAX(originator_version) FROM events WHERE originator_id = ?"
_JOURNAL = (
    "SELECT originator_version, state FROM events"
    " WHERE originator_id = ? AND originator_version > ? ORDER BY originator_version LIMIT ?"
)
_ROW = "originator_id = ? AND originator_version = ?"


def translated(method: Callable[P, T]) -> Callable[P, T]:
    @wraps(method)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return method(*args, **kwargs)
        except IntegrityError as error:
            raise Clash from error
        except PersistenceError as error:
            raise Unavailable(f"The store cannot be used: {cause(error)}") from error

    return call


def _stream(campaign: str, character: str | None) -> str:
    return f"{campaign}/{character}" if character else campaign


def _bytes(state: object) -> bytes:
    """A stored value, or empty bytes if damage has left another type in a SQLite column.

    Empty bytes neither match a hash nor decode, so the reader reports the damage.
    """
    return state if type(state) is bytes else b""


def _entry(number: int, state: object) -> StoredEntry:
    # Each part is on a line of its own: compact JSON has no line break.
    hash, _, rest = _bytes(state).partition(b"\n")
    public, _, private = rest.partition(b"\n")
    return StoredEntry(number, hash.decode("ascii", "replace"), public, private)


def _records(write: Write) -> Iterator[StoredEvent]:
    entry = write.entry
    state = b"\n".join((entry.hash.encode(), entry.public, entry.private))
    yield StoredEvent(write.campaign, entry.number, COPIED if write.copied else PLAYED, state)
    for event in write.streams:
        yield StoredEvent(*_row(write.campaign, event))


def _row(campaign: str, event: StreamEvent) -> tuple[str, int, str, bytes]:
    state = b"%d\n%b" % (event.entry, event.data)
    return _stream(campaign, event.character), event.version, event.type, state


def _stream_event(character: str, version: int, topic: bytes, state: bytes) -> StreamEvent:
    entry, _, data = state.partition(b"\n")
    number = int(entry) if entry.isdigit() else 0  # damaged: no entry is number 0
    return StreamEvent(character, version, number, topic.decode("ascii", "replace"), data)


def _keep_beside(writes: Sequence[Write], sql: Sql) -> None:
    for write in writes:
        id = write.campaign
        if write.entry.number == 1:
            audit_index.clear(sql, id)
        if listing := write.listing:
            # A copy's batches each carry an unlisted row, and its last entry a listed one.
            replaced = "DELETE FROM campaigns WHERE id = ? AND listed = 0 RETURNING id"
            if write.entry.number > 1 and not sql.rows(replaced, id):
                raise Clash  # the sweeper has removed its earlier batches
            row = id, listing.name, listing.system, int(listing.listed)
            sql.rows("INSERT INTO campaigns VALUES (?, ?, ?, ?)", *row)
        if write.setting:
            sql.rows("INSERT INTO settings VALUES (?, ?)", *write.setting)
        if write.people:
            sql.many(
                "INSERT INTO members VALUES (?, ?, ?, ?, ?)"
                " ON CONFLICT (campaign, id) DO UPDATE SET name = excluded.name,"
                " external_id = excluded.external_id, token_hash = excluded.token_hash",
                [(id, p.id, p.name, p.external_id, p.token_hash) for p in write.people],
            )
        if write.forgets:
            removal.request_scrub(sql, write.entry.hash)
        if write.seed:
            upsert = "INSERT INTO seeds VALUES (?, ?) ON CONFLICT (campaign) DO UPDATE SET seed = ?"
            sql.rows(upsert, id, write.seed, write.seed)
        if write.snapshots:
            _keep_snapshots(sql, id, write.snapshots)
            audit_index.add(sql, id, write.postings)
    if receipts := [(write.campaign, *write.receipt) for write in writes if write.receipt]:
        sql.many("INSERT INTO receipts VALUES (?, ?, ?, ?, ?, ?)", receipts)
    if not _exist(sql, {write.campaign for write in writes}):
        raise Clash  # the campaign was erased, which leaves no entry for the insert to clash with


def _exist(sql: Sql, campaigns: Collection[str]) -> bool:
    count = f"SELECT COUNT(*) FROM campaigns WHERE id IN ({', '.join('?' * len(campaigns))})"
    return sql.rows(count, *campaigns) == [(len(campaigns),)]


def _keep_snapshots(sql: Sql, campaign: str, snapshots: Sequence[Snapshot]) -> None:
    sql.many(
        "INSERT INTO snapshots VALUES (?, ?, 'snapshot', ?)"
        " ON CONFLICT (originator_id, originator_version) DO UPDATE SET state = excluded.state",
        [(_stream(campaign, s.character), s.version, s.data) for s in snapshots],
    )


class RecordedStore:
    def __init__(self, database: Database) -> None:
        self.database = database
        columns = f"originator_version, {database.row_contents}"
        self._select_stream = f"SELECT {columns} FROM events WHERE originator_id = ?"
        self._scrubbing = threading.Lock()

    @contextmanager
    def _deriving(self, campaign: str) -> Generator[Sql]:
        """A transaction for derived rows, which must not outlive their campaign."""
        with self.database.writing() as sql:
            if not _exist(sql, [campaign]):
                raise NoCampaign(campaign)
            yield sql

    @translated
    def _rows(self, statement: str, *parameters: object) -> list[Any]:
        with self.database.reading() as sql:
            return sql.rows(statement, *parameters)

    @translated
    def append(self, writes: Sequence[Write]) -> None:
        records = [record for write in writes for record in _records(write)]
        self.database.insert(records, partial(_keep_beside, writes))

    def listing(self, campaign: str) -> Listing | None:
        rows = self._rows("SELECT name, system, listed FROM campaigns WHERE id = ?", campaign)
        return next((Listing(campaign, name, system, bool(on)) for name, system, on in rows), None)

    def listings(self) -> list[Listing]:
        rows = self._rows("SELECT name, id, system FROM campaigns WHERE listed = 1")
        return [Listing(id, name, system) for name, id, system in sorted(rows)]

    def unlisted(self) -> list[str]:
        return [id for (id,) in self._rows("SELECT id FROM campaigns WHERE listed = 0")]

    def last(self, campaign: str) -> int:
        return self._rows(_LAST, campaign)[0][0] or 0

    def entries(self, campaign: str, after: int, limit: int) -> list[StoredEntry]:
        # Not through the recorder, whose objects would cost a replay a quarter of its time.
        return list(starmap(_entry, self._rows(_JOURNAL, campaign, after, limit)))

    def stream(self, campaign: str, character: str, after: int, limit: int) -> list[StreamEvent]:
        select = f"{self._select_stream} AND originator_version > ? ORDER BY 1 LIMIT ?"
        rows = self._rows(select, _stream(campaign, character), after, limit)
        return [_stream_event(character, *row) for row in rows]

    def rows_beyond(self, campaign: str, lengths: Mapping[str, int]) -> list[StreamEvent]:
        ids = self._rows(
            f"SELECT DISTINCT originator_id FROM events WHERE {STREAMS}", *streams_of(campaign)
        )
        beyond = f"{self._select_stream} AND originator_version NOT BETWEEN 1 AND ? ORDER BY 1"
        return [
            _stream_event(character, *row)
            for (id,) in sorted(ids)
            if (character := id.partition("/")[2])
            for row in self._rows(beyond, id, lengths.get(character, 0))
        ]

    @translated
    def repair_streams(
        self, campaign: str, right: Sequence[StreamEvent], surplus: Sequence[StreamEvent]
    ) -> None:
        with self._deriving(campaign) as sql:
            sql.many(
                f"INSERT INTO events ({RECORD}) VALUES (?, ?, ?, ?)"
                " ON CONFLICT (originator_id, originator_version)"
                " DO UPDATE SET topic = excluded.topic, state = excluded.state",
                [_row(campaign, event) for event in right],
            )
            if surplus:
                removal.hold_log_end(sql, self.database.position_column)
            for event in surplus:
                # Check again: another process may have removed it, and written a valid row there.
                key = _stream(campaign, event.character), event.version
                found = sql.rows(f"{self._select_stream} AND originator_version = ?", *key)
                if [_stream_event(event.character, *row) for row in found] == [event]:
                    sql.rows(f"DELETE FROM events WHERE {_ROW}", *key)

    @translated
    def snapshot(self, campaign: str, character: str | None, upto: int) -> Snapshot | None:
        id = _stream(campaign, character)
        found = self.database.snapshots.select_events(id, lte=upto, desc=True, limit=1)
        return next(
            (Snapshot(character, s.originator_version, _bytes(s.state)) for s in found), None
        )

    @translated
    def postings(self, campaign: str, terms: Collection[str]) -> dict[str, int]:
        with self.database.reading() as sql:
            return audit_index.read(sql, campaign, terms)

    @translated
    def search_rows(self, campaign: str, names: Collection[str]) -> dict[str, bytes]:
        with self.database.reading() as sql:
            return audit_index.search_rows(sql, campaign, names)

    @translated
    def keep_search_rows(self, campaign: str, rows: Mapping[str, bytes]) -> None:
        with self._deriving(campaign) as sql:
            audit_index.keep_search_rows(sql, campaign, rows)

    @translated
    def forget_search_rows(self, campaign: str) -> None:
        with self.database.writing() as sql:
            audit_index.forget_search_rows(sql, campaign)

    def people(self, campaign: str) -> list[Person]:
        select = "SELECT id, name, external_id, token_hash FROM members WHERE campaign = ?"
        return [Person(*row) for row in self._rows(select, campaign)]

    def seed(self, campaign: str) -> str | None:
        rows = self._rows("SELECT seed FROM seeds WHERE campaign = ?", campaign)
        return rows[0][0] if rows else None

    def receipt(self, campaign: str, member: str, key: str) -> Receipt | None:
        where = "campaign = ? AND member = ? AND key = ?"
        select = f"SELECT request, first, last FROM receipts WHERE {where}"
        rows = self._rows(select, campaign, member, key)
        return Receipt(member, key, *rows[0]) if rows else None

    @translated
    def log(self, after: int, limit: int) -> list[Logged]:
        notices = self.database.events.select_notifications(after + 1, limit, topics=[PLAYED])
        return [
            Logged(
                notice.id,
                str(notice.originator_id),
                _entry(notice.originator_version, notice.state),
            )
            for notice in notices
        ]

    @translated
    def log_end(self) -> int:
        return self.database.events.max_notification_id() or 0

    def position(self, campaign: str, number: int) -> int | None:
        select = f"SELECT {self.database.position_column} FROM events WHERE {_ROW}"
        return next((position for (position,) in self._rows(select, campaign, number)), None)

    @translated
    def forget_snapshots(self, campaign: str, but: Collection[SnapshotKey] = ()) -> None:
        kept = {(_stream(campaign, character), version) for character, version in but}
        select = f"SELECT originator_id, originator_version FROM snapshots WHERE {STREAMS}"
        with self.database.writing() as sql:
            sql.many(
                f"DELETE FROM snapshots WHERE {_ROW}",
                [key for key in sql.rows(select, *streams_of(campaign)) if key not in kept],
            )

    @translated
    def keep_snapshots(self, campaign: str, snapshots: Sequence[Snapshot]) -> None:
        with self._deriving(campaign) as sql:
            _keep_snapshots(sql, campaign, snapshots)

    @translated
    def replace_postings(self, campaign: str, bitmaps: dict[str, int], checkpoint: int) -> None:
        with self._deriving(campaign) as sql:
            if checkpoint_before(sql.rows(_LAST, campaign)[0][0] or 0) > checkpoint:
                raise Clash
            audit_index.clear(sql, campaign)
            audit_index.add(sql, campaign, bitmaps)

    @translated
    def discard(self, campaign: str) -> None:
        with self.database.writing() as sql:
            removal.discard(sql, campaign, self.database.position_column)

    @translated
    def erase(self, campaign: str, by: str) -> None:
        with self.database.writing() as sql:
            removal.erase(sql, campaign, by)

    @translated
    def erased_by(self, campaign: str) -> str | None:
        with self.database.reading() as sql:
            return removal.erased_by(sql, campaign)

    @translated
    def erased(self, after: int = 0) -> Erased:
        with self.database.reading() as sql:
            return removal.erased(sql, after, self.database.position_column)

    @translated
    def scrub(self) -> None:
        with self._scrubbing:  # one scrub serves every thread that waited for it
            if request := self.setting(removal.SCRUB):
                self.database.scrub(only="members" if self.setting(removal.CLEAN) else None)
                with self.database.writing() as sql:
                    removal.mark_scrubbed(sql, request)

    def setting(self, name: str) -> str | None:
        rows = self._rows("SELECT value FROM settings WHERE name = ?", name)
        return rows[0][0] if rows else None

    @translated
    def keep_setting(self, name: str, value: str, *, replace: bool) -> None:
        then = "UPDATE SET value = excluded.value" if replace else "NOTHING"
        insert = f"INSERT INTO settings VALUES (?, ?) ON CONFLICT (name) DO {then}"
        with self.database.writing() as sql:
            sql.rows(insert, name, value)

    def close(self) -> None:
        self.database.close()
