"""What the store needs of a database: eventsourcing's recorders, and a little plain SQL."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from eventsourcing.persistence import AggregateRecorder, ApplicationRecorder, StoredEvent

FORMAT = 1

# Beside eventsourcing's `events` and `snapshots`. Only `postings` can be made again.
TABLES = {
    "settings": "name TEXT PRIMARY KEY, value TEXT NOT NULL",
    "campaigns": "id TEXT PRIMARY KEY, name TEXT NOT NULL, system TEXT NOT NULL,"
    " listed INTEGER NOT NULL",
    "members": "campaign TEXT, id TEXT, name TEXT NOT NULL, external_id TEXT, token_hash TEXT,"
    " PRIMARY KEY (campaign, id)",
    "seeds": "campaign TEXT PRIMARY KEY, seed TEXT NOT NULL",
    "receipts": "campaign TEXT, member TEXT, key TEXT, request TEXT NOT NULL,"
    " first BIGINT NOT NULL, last BIGINT NOT NULL, PRIMARY KEY (campaign, member, key)",
    "postings": "campaign TEXT, term TEXT, block INTEGER, bits {blob} NOT NULL,"
    " PRIMARY KEY (campaign, term, block)",
}


class Sql(Protocol):
    """Statements in one transaction, with `?` for each parameter."""

    def rows(self, statement: str, *parameters: object) -> list[tuple[Any, ...]]: ...

    def many(self, statement: str, parameters: Sequence[Sequence[object]]) -> None: ...


class Database(Protocol):
    """Its methods raise eventsourcing's errors."""

    @property
    def events(self) -> ApplicationRecorder: ...

    @property
    def snapshots(self) -> AggregateRecorder: ...

    @property
    def position_column(self) -> str:
        """The column of `events` that orders the notification log."""
        ...

    def insert(self, events: Sequence[StoredEvent], beside: Callable[[Sql], None]) -> None:
        """Record events, and whatever goes `beside` them, in one transaction."""

    def transaction(self, *, write: bool) -> AbstractContextManager[Sql]: ...

    def close(self) -> None: ...


class WrongStore(Exception):
    """What is there is not a store that this release can open. It has been left untouched."""


def check_format(location: str, found: str | None) -> None:
    if found is None:
        raise WrongStore(f"{location} is a database, but not one of kiledger's.")
    if found != str(FORMAT):
        raise WrongStore(
            f"{location} is in format {found}, and this release of kiledger reads format {FORMAT}. "
            "Upgrade kiledger to open it."
        )
