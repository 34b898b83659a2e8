"""A database of a user's own, where a projection's data and its place in the log commit as one."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from eventsourcing.persistence import Tracking, TrackingRecorder

from . import is_postgres
from .database import TABLES, Sql, WrongStore


@dataclass(frozen=True)
class Transaction:
    """What `sql` writes and what is tracked are kept together or not at all."""

    sql: Sql
    _recorder: TrackingRecorder
    _insert: Callable[[Tracking], None]

    def position(self, name: str) -> int:
        """How far along the log a projection had got at the last commit, or 0."""
        return self._recorder.max_tracking_id(name) or 0

    def track(self, name: str, position: int) -> None:
        """Move a projection on. eventsourcing refuses a position that it has passed already."""
        self._insert(Tracking(name, position))

    def forget(self, name: str) -> None:
        """Put a projection back at the start, which eventsourcing's recorders cannot do."""
        self.sql.rows("DELETE FROM tracking WHERE application_name = ?", name)


class TrackedDatabase(Protocol):
    """A projection's database. Its methods raise eventsourcing's errors."""

    def transaction(self) -> AbstractContextManager[Transaction]:
        """A transaction during which no other projection, in any process, writes there."""
        ...

    def close(self) -> None: ...


def open_tracked(location: str) -> TrackedDatabase:
    """A SQLite file, made if need be, or a PostgreSQL URL."""
    if is_postgres(location):
        from .postgres_tracking import TrackedPostgres

        return TrackedPostgres(location)
    from .sqlite_tracking import TrackedSqlite

    return TrackedSqlite(location)


def refuse_store(location: str, tables: set[str]) -> None:
    """Keep a projection out of a store: it would hold up play, and could damage the record."""
    if tables >= TABLES.keys():
        raise WrongStore(
            f"{location} is a store. A projection needs a file, database or schema of its own."
        )
