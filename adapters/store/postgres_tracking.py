"""Projections' tables in a PostgreSQL schema, tracked by eventsourcing's recorder."""

from collections.abc import Generator
from contextlib import contextmanager
from functools import partial

from eventsourcing.postgres import PostgresTrackingRecorder
from psycopg import Cursor
from psycopg.rows import DictRow

from .postgres import Statements, use_current_schema
from .postgres_connection import Datastore
from .tracking import Transaction, refuse_store

_LOCK = "SELECT pg_advisory_xact_lock(hashtext('kiledger projections'), hashtext(current_schema()))"
_TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"


class _Recorder(PostgresTrackingRecorder):
    def within(self, cursor: Cursor[DictRow]) -> Transaction:
        insert = partial(self._insert_tracking, cursor)
        return Transaction(Statements(cursor.connection), self, insert)


class TrackedPostgres:
    def __init__(self, url: str) -> None:
        self._datastore = Datastore(url)
        use_current_schema(self._datastore)
        self._recorder = _Recorder(self._datastore, tracking_table_name="tracking")
        with self.transaction() as transaction:
            sql = transaction.sql
            refuse_store(self._datastore.location, {name for (name,) in sql.rows(_TABLES)})
            for statement in self._recorder.sql_create_statements:
                sql.rows(statement.as_string())

    @contextmanager
    def transaction(self) -> Generator[Transaction]:
        with self._datastore.transaction(commit=True) as cursor:
            cursor.execute(_LOCK)
            yield self._recorder.within(cursor)

    def close(self) -> None:
        self._datastore.close()
