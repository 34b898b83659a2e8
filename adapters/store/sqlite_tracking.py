"""Projections' tables in a SQLite file, tracked by eventsourcing's recorder."""

import sqlite3
from contextlib import AbstractContextManager
from functools import partial

from eventsourcing.sqlite import SQLiteCursor, SQLiteTrackingRecorder

from .sqlite import WRITE, Datastore, Statements, database_file
from .tracking import Transaction, refuse_store


class _Recorder(SQLiteTrackingRecorder):
    def within(self, cursor: sqlite3.Cursor) -> Transaction:
        insert = partial(self._insert_tracking, SQLiteCursor(cursor))
        return Transaction(Statements(cursor), self, insert)


class TrackedSqlite:
    def __init__(self, location: str) -> None:
        path = database_file(location, create=True)
        self._datastore = Datastore(path)
        self._recorder = _Recorder(self._datastore)
        with self.transaction() as transaction:
            sql = transaction.sql
            refuse_store(location, {name for (name,) in sql.rows("SELECT name FROM sqlite_master")})
            for statement in self._recorder.create_table_statements:
                sql.rows(statement)
        self._datastore.write_ahead()  # so that those who read the tables hold up no commit

    def transaction(self) -> AbstractContextManager[Transaction]:
        return self._datastore.cursor(WRITE, self._recorder.within)

    def close(self) -> None:
        self._datastore.close()
