"""A SQLite file, in write-ahead mode, synced to disk at every commit."""

import sqlite3
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from eventsourcing.persistence import IntegrityError, PersistenceError, StoredEvent
from eventsourcing.sqlite import (
    SQLiteAggregateRecorder,
    SQLiteApplicationRecorder,
    SQLiteCursor,
    SQLiteDatastore,
)

from ...services.engine.errors import Unavailable
from .database import FORMAT, PAGE, TABLES, Row, Sql, WrongStore, check_format
from .pool import PATIENCE, Pool, busy

T = TypeVar("T")

CONNECTIONS = 40
WRITE = "BEGIN IMMEDIATE"  # a deferred transaction fails if another writes after its first read
MARK = b"SQLite format 3\0"  # how every database begins
LONGEST_WAL = 4 * 2**20  # bytes, as when SQLite checkpoints by itself
_SESSION = f"""
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON; -- on macOS, a plain sync stops at the drive's cache
    PRAGMA secure_delete = ON; -- see Datastore.scrub
    PRAGMA wal_autocheckpoint = 0; -- see Datastore._checkpoint
    PRAGMA journal_size_limit = {LONGEST_WAL}; -- so the file is longer only if its contents are"""
_REWRITE = """
    BEGIN IMMEDIATE;
    CREATE TEMP TABLE kept AS SELECT * FROM {table};
    DELETE FROM {table};
    INSERT INTO {table} SELECT * FROM kept;
    COMMIT"""


class Datastore(SQLiteDatastore):
    """Replaces eventsourcing's connections, which cache one statement and set no sync mode."""

    def __init__(self, path: Path) -> None:
        self._path, self._wal = path, Path(f"{path.resolve()}-wal")
        self._pool = Pool(self.connect, lambda idle: not idle.in_transaction, CONNECTIONS)
        self._writer = threading.Lock()  # fairer than SQLite's sleeping and trying again
        super().__init__(str(path), originator_id_type="text")

    def connect(self, patience: float = PATIENCE) -> sqlite3.Connection:
        connection = sqlite3.connect(
            f"{self._path.as_uri()}?mode=rw",  # if the file has gone, do not make an empty one
            timeout=patience,
            isolation_level=None,
            check_same_thread=False,
            cached_statements=512,
            uri=True,
        )
        try:
            connection.executescript(_SESSION)
        except sqlite3.Error:
            connection.close()
            raise
        connection.row_factory = sqlite3.Row
        return connection

    @contextmanager
    def cursor(self, begin: str | None, wrap: Callable[[sqlite3.Cursor], T]) -> Generator[T]:
        if begin == WRITE and not self._writer.acquire(timeout=PATIENCE):
            raise busy()
        connection = None
        try:
            with (connection := self._pool.take()), closing(connection.cursor()) as cursor:
                if begin:
                    cursor.execute(begin)
                yield wrap(cursor)
            if begin == WRITE:
                self._checkpoint()
        except sqlite3.IntegrityError as error:
            raise IntegrityError(error) from error
        except sqlite3.Error as error:
            raise PersistenceError(error) from error
        finally:
            if connection:
                self._pool.give_back(connection)
            if begin == WRITE:
                self._writer.release()

    def _checkpoint(self) -> None:
        """Copy a long write-ahead log into the file, while no process can commit.

        SQLite's own checkpoint lets others commit, and before 3.51.3 that can corrupt the file:
        https://sqlite.org/wal.html#walresetbug. If this fails, the next commit tries again.
        """
        with suppress(OSError, sqlite3.Error):
            if self._wal.stat().st_size > LONGEST_WAL:
                with closing(self.connect(0)) as lock, closing(self.connect(0)) as copier:
                    lock.execute(WRITE)
                    copier.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def scrub(self, only: str | None) -> None:
        """Write one table or the whole file anew, and empty the log.

        `secure_delete` alone misses the copies that are left behind when rows move between pages.
        VACUUM keeps the rowids of `events`, which are the log's positions, because it has an index.
        """
        try:
            self._empty_log()  # first, or each try that a reader blocks would grow the log
            with self._writer, closing(self.connect()) as connection:
                connection.executescript(_REWRITE.format(table=only) if only else "VACUUM")
            self._empty_log()
        except sqlite3.Error as error:
            raise PersistenceError(error) from error

    def _empty_log(self) -> None:
        """Truncate the write-ahead log. That blocks commits, so it pauses between short tries."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            with self._writer, closing(self.connect(1)) as connection:
                if not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()["busy"]:
                    return
            time.sleep(0.1)
        raise busy()

    def write_ahead(self) -> None:
        """Switch to WAL mode. SQLite does not wait for the lock that this needs, so retry."""
        deadline = time.monotonic() + PATIENCE
        with closing(self.connect()) as connection:
            while time.monotonic() < deadline:
                with suppress(sqlite3.OperationalError):
                    connection.execute("PRAGMA journal_mode = WAL")
                    return
                time.sleep(0.02)
            connection.execute("PRAGMA journal_mode = WAL")

    def transaction(self, *, commit: bool) -> Any:
        return self.cursor(WRITE if commit else None, SQLiteCursor)

    def close(self) -> None:
        self._pool.close()


class Statements:
    def __init__(self, cursor: sqlite3.Cursor) -> None:
        self._cursor = cursor
        cursor.row_factory = None  # plain tuples; only the recorders read columns by name

    def rows(self, statement: str, *parameters: object) -> list[Row]:
        return self._cursor.execute(statement, parameters).fetchall()

    def many(self, statement: str, parameters: Sequence[Sequence[object]]) -> None:
        self._cursor.executemany(statement, parameters)

    def pages(self, statement: str) -> Iterator[list[Row]]:
        self._cursor.execute(statement)
        while page := self._cursor.fetchmany(PAGE):
            yield page


class _Recorder(SQLiteApplicationRecorder):
    def _insert_events(
        self, c: SQLiteCursor, stored_events: Sequence[StoredEvent], **extras: Any
    ) -> None:
        # Insert in one call. The application recorder goes row by row, to learn their positions.
        SQLiteAggregateRecorder._insert_events(self, c, stored_events)
        extras["beside"](Statements(c.sqlite_cursor))


class SqliteDatabase:
    position_column = "rowid"
    # Text that is not UTF-8 would fail the whole query, so that its row could not be repaired.
    row_contents = "CAST(topic AS BLOB), CASE typeof(state) WHEN 'blob' THEN state ELSE x'' END"

    def __init__(self, path: Path) -> None:
        self.location = str(path)
        self.datastore = Datastore(path)
        self.events = _Recorder(self.datastore, "events")
        self.snapshots = SQLiteAggregateRecorder(self.datastore, "snapshots")

    def insert(self, events: Sequence[StoredEvent], beside: Callable[[Sql], None]) -> None:
        self.events.insert_events(events, beside=beside)

    def writing(self) -> AbstractContextManager[Sql]:
        return self.datastore.cursor(WRITE, Statements)

    def reading(self, *, frozen: bool = False) -> AbstractContextManager[Sql]:
        return self.datastore.cursor("BEGIN" if frozen else None, Statements)

    def continue_log(self, sql: Sql) -> None:
        """SQLite goes on from the highest rowid by itself."""

    def scrub(self, only: str | None) -> None:
        self.datastore.scrub(only)

    def close(self) -> None:
        self.datastore.close()

    def prepare(self, *, create: bool) -> dict[str, str]:
        """Read the store's settings, first making its tables if the file is empty."""
        with closing(self.datastore.connect()) as connection:
            if not connection.execute("SELECT name FROM sqlite_master").fetchall():
                if not create:
                    raise WrongStore(f"There is no store at {self.location}: the file is empty.")
                self._create(connection)
            return _settings(connection)

    def _create(self, connection: sqlite3.Connection) -> None:
        connection.execute(WRITE)
        for recorder in (self.events, self.snapshots):
            for statement in recorder.create_table_statements:
                # Without a rowid, each snapshot would spill over into a page of its own.
                connection.execute(statement.removesuffix(" WITHOUT ROWID"))
        for name, columns in TABLES.items():
            columns = columns.format(blob="BLOB")
            connection.execute(f"CREATE TABLE IF NOT EXISTS {name} ({columns}) WITHOUT ROWID")
        connection.execute("INSERT OR IGNORE INTO settings VALUES ('format', ?)", (str(FORMAT),))
        connection.execute("COMMIT")


def _settings(connection: sqlite3.Connection) -> dict[str, str]:
    columns = {row["name"] for row in connection.execute("PRAGMA table_info(settings)")}
    if not columns >= {"name", "value"}:
        return {}
    return dict(cast("Any", connection.execute("SELECT name, value FROM settings").fetchall()))


def refuse_companion(path: Path) -> None:
    """Refuse the path of a store's -wal, -shm or -journal file, which SQLite may delete."""
    path = path.resolve()
    stem, _, ending = path.name.rpartition("-")
    if stem and ending in ("wal", "shm", "journal") and path.with_name(stem).is_file():
        raise WrongStore(f"The name {path.name} is kept for the store {stem}: choose another.")


def _make(path: Path) -> None:
    log = Path(f"{path}-wal")
    if log.exists() and not path.exists():  # in this order, since another may be making it too
        raise WrongStore(
            f"{log} may hold the last entries of a store that was there. "
            "Move it to where that store went, or delete it."
        )
    if not path.parent.is_dir():
        raise WrongStore(f"There is no folder {path.parent}.")
    path.touch(mode=0o600)  # it will hold the dice seeds and every secret


def database_file(location: str, *, create: bool) -> Path:
    """The path of a database file. With `create`, a missing one is made empty."""
    path = Path(location).expanduser().absolute()
    if not create and not path.exists():
        raise WrongStore(f"There is no store at {path}.")
    refuse_companion(path)
    if path.is_dir():
        raise WrongStore(f"{path} is a folder, and a store is a file.")
    if not path.exists():
        try:
            _make(path)
        except OSError as error:
            raise _unopened(path, error) from error
    return path


def _unopened(path: Path, error: Exception) -> Unavailable:
    why = getattr(error, "strerror", error)
    return Unavailable(f"The store at {path} cannot be opened: {why}.")


def open_sqlite(location: str, *, create: bool, served: bool) -> SqliteDatabase:
    """Open a SQLite file.

    One that is not to be `served` keeps its journal mode, and so stays a single file.
    """
    path = database_file(location, create=create)
    try:
        database = SqliteDatabase(path)
        check_format(database.location, database.prepare(create=create), served=served)
        if served:
            database.datastore.write_ahead()
    except (OSError, sqlite3.OperationalError) as error:
        raise _unopened(path, error) from error
    except sqlite3.DatabaseError as error:
        raise WrongStore(f"{path} is not a kiledger store, or is damaged: {error}.") from error
    return database
