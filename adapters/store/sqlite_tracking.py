"""Projections' tables in a SQLite file, tracked by eventsourcing's recorder."""

import sqlite3
from contextlib import AbstractContextManager

from eventsourcing.persistence import Tracking
from eventsourcing.sqlite import SQLiteCursor, SQLiteTrackingRecorder

from .sqlite import WRITE, Datastore, Statements, database_file
from .tracking import Transaction, refuse_store


class _Recorder(SQLiteTrackingRecorder):
    def track(self, cursor: sqlite3.Cursor, tracking: Tracking) -> None:
        self._insert_tracking(SQLiteCursor(cursor), tracking)


class _Transaction(Statements):
    def __init__(self, cursor: sqlite3.Cursor, recorder: _Recorder) -> None:
        super().__init__(cursor)
        self._recorder = recorder

    def position(self, name: str) -> int:
        return self._recorder.max_tracking_id(name) or 0

    def track(self, name: str, position: int) -> None:
        self._recorder.track(self._cursor, Tracking(name, position))

    def forget(self, name: str) -> None:
        self.rows("DELETE FROM tracking WHERE application_name = ?", name)


class TrackedSqlite:
    def __init__(self, location: str) -> None:
        path = database_file(location, create=True)
        self._datastore = Datastore(path)
        self._recorder = _Recorder(self._datastore)
        with self.transaction() as sql:
            refuse_store(location, {name for (name,) in sql.rows("SELECT name FROM sqlite_master")})
            for statement in self._recorder.create_table_statements:
                sql.rows(statement)
        self._datastore.write_ahead()  # so that those who read the tables hold up no commit

    def transaction(self) -> AbstractContextManager[Transaction]:
        return self._datastore.cursor(WRITE, lambda cursor: _Transaction(cursor, self._recorder))

    def close(self) -> None:
        self._datastore.close()
