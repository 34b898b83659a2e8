"""A PostgreSQL database, which any number of processes can serve at once."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from eventsourcing.persistence import PersistenceError, StoredEvent
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresApplicationRecorder
from psycopg import Connection, Cursor
from psycopg.rows import DictRow, tuple_row

from ...services.engine.errors import Unavailable
from .database import FORMAT, PAGE, TABLES, Row, Sql, WrongStore, check_format
from .pool import PATIENCE
from .postgres_connection import Datastore

CREATION_LOCK = int.from_bytes(b"kiledger")

# One writer at a time, so that positions in the log are committed in order. eventsourcing locks the
# table EXCLUSIVE for that, and so waits for any vacuum. ROW EXCLUSIVE does not, yet still takes
# turns with a server of release 1.0, which knows only eventsourcing's lock.
_LOCK_LOG = f"""
    SET LOCAL lock_timeout = '{PATIENCE}s';
    SELECT pg_advisory_xact_lock(hashtext('kiledger log'), 'events'::regclass::oid::int);
    LOCK TABLE events IN ROW EXCLUSIVE MODE""".encode()

_COLUMNS = (
    "SELECT relname, attname FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid"
    " JOIN pg_namespace ON relnamespace = pg_namespace.oid"
    " WHERE nspname = current_schema() AND relname = ANY(?)"
)


class Statements:
    def __init__(self, connection: Connection[DictRow]) -> None:
        self._connection = connection

    def rows(self, statement: str, *parameters: object) -> list[Row]:
        with self._connection.cursor(row_factory=tuple_row) as cursor:
            cursor.execute(_query(statement), parameters)
            return [] if cursor.rownumber is None else cursor.fetchall()

    def many(self, statement: str, parameters: Sequence[Sequence[object]]) -> None:
        with self._connection.cursor() as cursor:
            cursor.executemany(_query(statement), parameters)

    def pages(self, statement: str) -> Iterator[list[Row]]:
        self.rows(f"DECLARE pages NO SCROLL CURSOR FOR {statement}")
        while page := self.rows(f"FETCH {PAGE} FROM pages"):
            yield page
        self.rows("CLOSE pages")


def _query(statement: str) -> bytes:
    return statement.replace("%", "%%").replace("?", "%s").encode()


def use_current_schema(datastore: Datastore) -> None:
    """Have the recorders keep their tables where plain SQL will look for them."""
    with datastore.cursor() as cursor:
        [(datastore.schema,)] = Statements(cursor.connection).rows("SELECT current_schema()")
    if not datastore.schema:
        raise WrongStore(
            f"{datastore.location} has no schema on its search_path to keep tables in."
        )
    if {"%", "?"} & set(datastore.schema):  # either would be read as a statement's parameter
        raise WrongStore(f"The schema {datastore.schema} cannot be used: its name has a % or a ?.")


class _Recorder(PostgresApplicationRecorder):
    """eventsourcing's recorder, opened up for a transaction of our own.

    Its `insert_events` commits even if a hook raises.
    """

    def lock(self, cursor: Cursor[DictRow]) -> None:
        self._lock_table(cursor)

    def insert(self, cursor: Cursor[DictRow], events: Sequence[StoredEvent]) -> None:
        self._insert_stored_events(cursor, events)

    def _lock_table(self, curs: Cursor[DictRow]) -> None:
        curs.execute(_LOCK_LOG, prepare=False)

    def _notify_channel(self, curs: Cursor[DictRow]) -> None:
        """Nobody listens: the log is polled, as it has to be on SQLite."""


class PostgresDatabase:
    """Every write takes the lock on the log before any other, so no two can deadlock."""

    position_column = "notification_id"
    row_contents = "convert_to(topic, 'UTF8'), state"

    def __init__(self, datastore: Datastore) -> None:
        self.location = datastore.location
        self._datastore = datastore
        use_current_schema(datastore)
        self.events = _Recorder(datastore, events_table_name="events")
        self.snapshots = PostgresAggregateRecorder(datastore, events_table_name="snapshots")

    def insert(self, events: Sequence[StoredEvent], beside: Callable[[Sql], None]) -> None:
        with self._datastore.transaction(commit=True) as cursor:
            self.events.insert(cursor, events)
            beside(Statements(cursor.connection))

    @contextmanager
    def writing(self) -> Generator[Sql]:
        with self._datastore.transaction(commit=True) as cursor:
            self.events.lock(cursor)
            yield Statements(cursor.connection)

    @contextmanager
    def reading(self, *, frozen: bool = False) -> Generator[Sql]:
        with self._datastore.transaction() if frozen else self._datastore.cursor() as cursor:
            if frozen:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            yield Statements(cursor.connection)

    def continue_log(self, sql: Sql) -> None:
        sequence = "pg_get_serial_sequence('events', 'notification_id')"
        sql.rows(f"SELECT setval({sequence}, MAX(notification_id)) FROM events")

    def scrub(self, only: str | None) -> None:
        """Dead rows, the write-ahead log and its archives are the database server's to clear."""

    def close(self) -> None:
        self._datastore.close()

    def prepare(self, *, create: bool) -> dict[str, str]:
        """Read the store's settings, first making its tables if none of their names is in use."""
        with self._datastore.transaction(commit=True) as cursor:
            sql = Statements(cursor.connection)
            sql.rows("SELECT pg_advisory_xact_lock(?)", CREATION_LOCK)  # for two first starts
            columns = set(sql.rows(_COLUMNS, ["events", "snapshots", *TABLES]))
            if not columns and not create:
                raise WrongStore(f"There is no store at {self.location}.")
            if not columns:
                self._create(cursor, sql)
            elif not columns >= {("settings", "name"), ("settings", "value")}:
                return {}
            settings: dict[str, str] = dict(sql.rows("SELECT name, value FROM settings"))
        self._datastore.register_type_adapters()
        return settings

    def _create(self, cursor: Cursor[DictRow], sql: Sql) -> None:
        [(encoding,)] = sql.rows("SHOW server_encoding")
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise WrongStore(f"{self.location} is encoded in {encoding}, and names need UTF8.")
        statements: dict[str, Any] = {
            statement.as_string(): statement  # both recorders make the same type
            for recorder in (self.events, self.snapshots)
            for statement in recorder.sql_create_statements
        }
        for statement in statements.values():
            cursor.execute(statement)
        for table in ("events", "snapshots"):  # in byte order, a campaign's streams are one range
            ordered = 'ALTER originator_id TYPE text COLLATE "C"'
            sql.rows(f"ALTER TABLE {table} {ordered}, ALTER state SET NOT NULL")
        for name, columns in TABLES.items():
            sql.rows(f"CREATE TABLE {name} ({columns.format(blob='BYTEA')})")
        sql.rows("INSERT INTO settings VALUES ('format', ?)", str(FORMAT))


def open_postgres(url: str, *, create: bool, served: bool) -> PostgresDatabase:
    datastore = Datastore(url)
    try:
        database = PostgresDatabase(datastore)
        check_format(database.location, database.prepare(create=create), served=served)
    except PersistenceError as error:
        datastore.close()
        raise Unavailable(f"The store at {datastore.location} cannot be opened: {error}") from error
    except WrongStore:
        datastore.close()
        raise
    return database
