"""A SQLite file, in write-ahead mode, synced to disk at every commit."""

import sqlite3
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from eventsourcing.persistence import InterfaceError, PersistenceError, StoredEvent
from eventsourcing.sqlite import (
    SQLiteAggregateRecorder,
    SQLiteApplicationRecorder,
    SQLiteConnection,
    SQLiteConnectionPool,
    SQLiteCursor,
    SQLiteDatastore,
)

from ...services.errors import Unavailable
from .database import FORMAT, TABLES, Sql, WrongStore, check_format
from .recorded import RecordedStore

LOCK_TIMEOUT = 5  # seconds


class _Pool(SQLiteConnectionPool):
    def _create_connection(self) -> SQLiteConnection:
        try:
            # The library's own connections cache one statement, and leave syncing to the build.
            connection = sqlite3.connect(
                self.db_name,
                timeout=LOCK_TIMEOUT,
                isolation_level=None,
                check_same_thread=False,
                cached_statements=512,
            )
            connection.execute("PRAGMA synchronous = FULL")
        except sqlite3.Error as error:
            raise InterfaceError(error) from error
        connection.row_factory = sqlite3.Row
        return SQLiteConnection(connection, max_age=None)


class _Statements:
    def __init__(self, cursor: SQLiteCursor) -> None:
        self._cursor = cursor

    def rows(self, statement: str, *parameters: object) -> list[tuple[Any, ...]]:
        self._cursor.execute(statement, parameters)
        return [tuple(row) for row in self._cursor.fetchall()]

    def many(self, statement: str, parameters: Sequence[Sequence[object]]) -> None:
        self._cursor.executemany(statement, parameters)


class _Recorder(SQLiteApplicationRecorder):
    def _insert_events(
        self, c: SQLiteCursor, stored_events: Sequence[StoredEvent], **extras: Any
    ) -> Sequence[int] | None:
        # Events first: a transaction that reads before it writes fails if another wrote between.
        positions = super()._insert_events(c, stored_events)
        extras["beside"](_Statements(c))
        return positions


class SqliteDatabase:
    position_column = "rowid"

    def __init__(self, path: Path) -> None:
        self.path = path
        self._datastore = SQLiteDatastore(str(path), originator_id_type="text")
        self._datastore.pool = _Pool(db_name=str(path), pool_size=8, max_overflow=32)
        self.events = _Recorder(self._datastore, "events")
        self.snapshots = SQLiteAggregateRecorder(self._datastore, "snapshots")

    def insert(self, events: Sequence[StoredEvent], beside: Callable[[Sql], None]) -> None:
        self.events.insert_events(events, beside=beside)

    @contextmanager
    def transaction(self, *, write: bool) -> Generator[Sql]:
        with self._datastore.transaction(commit=write) as cursor:
            yield _Statements(cursor)

    def close(self) -> None:
        self._datastore.close()

    def prepare(self) -> None:
        """Check that the file is a store of ours, or make an empty file into one."""
        with closing(sqlite3.connect(self.path, LOCK_TIMEOUT, isolation_level=None)) as connection:
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
            if not tables:
                self._create(connection)
            select = "SELECT value FROM settings WHERE name = 'format'"
            found = (
                connection.execute(select).fetchone() if not tables or "seeds" in tables else None
            )
            check_format(str(self.path), found and found[0])
            connection.execute("PRAGMA journal_mode = WAL")

    def _create(self, connection: sqlite3.Connection) -> None:
        connection.execute("BEGIN IMMEDIATE")
        for statement in (
            *self.events.create_table_statements,
            *self.snapshots.create_table_statements,
        ):
            connection.execute(statement)
        for name, columns in TABLES.items():
            columns = columns.format(blob="BLOB")
            connection.execute(f"CREATE TABLE IF NOT EXISTS {name} ({columns}) WITHOUT ROWID")
        connection.execute("INSERT OR IGNORE INTO settings VALUES ('format', ?)", (str(FORMAT),))
        connection.execute("COMMIT")


def open_sqlite(location: str, *, create: bool) -> RecordedStore:
    path = Path(location).expanduser().absolute()
    if not create and not path.exists():
        raise WrongStore(f"There is no store at {path}.")
    try:
        # It holds the dice seeds and every secret, so only its owner may read it.
        if not path.exists():
            path.touch(mode=0o600)
        database = SqliteDatabase(path)
        database.prepare()
    except (OSError, sqlite3.OperationalError, PersistenceError) as error:
        raise Unavailable(f"The store at {path} cannot be opened: {error}") from error
    except sqlite3.DatabaseError as error:
        raise WrongStore(f"{path} is not a kiledger store: {error}.") from error
    return RecordedStore(database)
