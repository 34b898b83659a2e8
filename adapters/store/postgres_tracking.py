"""Projections' tables in a PostgreSQL schema, tracked by eventsourcing's recorder."""

from collections.abc import Generator
from contextlib import contextmanager

from eventsourcing.persistence import Tracking
from eventsourcing.postgres import PostgresTrackingRecorder
from psycopg import Cursor
from psycopg.rows import DictRow

from .postgres import Statements, use_current_schema
from .postgres_connection import Datastore
from .tracking import Transaction, refuse_store

_LOCK = "SELECT pg_advisory_xact_lock(hashtext('kiledger projections'), hashtext(current_schema()))"
_TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"


class _Recorder(PostgresTrackingRecorder):
    def track(self, cursor: Cursor[DictRow], tracking: Tracking) -> None:
        self._insert_tracking(cursor, tracking)


class _Transaction(Statements):
    def __init__(self, cursor: Cursor[DictRow], recorder: _Recorder) -> None:
        super().__init__(cursor.connection)
        self._cursor, self._recorder = cursor, recorder

    def position(self, name: str) -> int:
        return self._recorder.max_tracking_id(name) or 0

    def track(self, name: str, position: int) -> None:
        self._recorder.track(self._cursor, Tracking(name, position))

    def forget(self, name: str) -> None:
        self.rows("DELETE FROM tracking WHERE application_name = ?", name)


class TrackedPostgres:
    def __init__(self, url: str) -> None:
        self._datastore = Datastore(url)
        use_current_schema(self._datastore)
        self._recorder = _Recorder(self._datastore, tracking_table_name="tracking")
        with self.transaction() as sql:
            refuse_store(self._datastore.location, {name for (name,) in sql.rows(_TABLES)})
            for statement in self._recorder.sql_create_statements:
                sql.rows(statement.as_string())

    @contextmanager
    def transaction(self) -> Generator[Transaction]:
        with self._datastore.transaction(commit=True) as cursor:
            sql = _Transaction(cursor, self._recorder)
            sql.rows(_LOCK)
            yield sql

    def close(self) -> None:
        self._datastore.close()
