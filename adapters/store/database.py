"""What the store needs of a database: eventsourcing's recorders, and a little plain SQL."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from eventsourcing.persistence import AggregateRecorder, ApplicationRecorder, StoredEvent

FORMAT = 1
PAGE = 500  # rows
BACKED_UP = "backed_up"  # the setting that marks a backup, and says when it was made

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
RECORD = "originator_id, originator_version, topic, state"  # the columns of an event
STREAMS = "originator_id = ? OR (originator_id > ? AND originator_id < ?)"  # see `streams_of`

Row = tuple[Any, ...]


class Sql(Protocol):
    """Statements on one connection, with `?` for each parameter."""

    def rows(self, statement: str, *parameters: object) -> list[Row]: ...

    def many(self, statement: str, parameters: Sequence[Sequence[object]]) -> None: ...

    def pages(self, statement: str) -> Iterator[list[Row]]:
        """The rows of a query that is too long to hold in memory."""
        ...


class Database(Protocol):
    """SQLite or PostgreSQL, as the store uses it. Its methods raise eventsourcing's errors."""

    @property
    def location(self) -> str:
        """Where it is, with no password."""
        ...

    @property
    def events(self) -> ApplicationRecorder: ...

    @property
    def snapshots(self) -> AggregateRecorder: ...

    @property
    def position_column(self) -> str:
        """The column of `events` that orders the notification log."""
        ...

    @property
    def row_contents(self) -> str:
        """SQL for the topic and state of a row of `events` as bytes, whatever damage it has."""
        ...

    def insert(self, events: Sequence[StoredEvent], beside: Callable[[Sql], None]) -> None:
        """Record events, and whatever goes `beside` them, in one transaction."""

    def writing(self) -> AbstractContextManager[Sql]:
        """A transaction, while no other in any process writes."""
        ...

    def reading(self, *, frozen: bool = False) -> AbstractContextManager[Sql]:
        """Reads that hold up no writer. If `frozen`, they all see the same moment."""
        ...

    def continue_log(self, sql: Sql) -> None:
        """Give the next event a position after any that were copied in."""

    def scrub(self, only: str | None) -> None:
        """Wipe deleted rows from the files, where possible: of every table, or `only` of one."""

    def close(self) -> None: ...


class WrongStore(Exception):
    """What is there is not a store that this release can open. It has been left untouched."""


def streams_of(campaign: str) -> tuple[str, str, str]:
    """The parameters of `STREAMS` that choose a campaign's journal and its characters' streams."""
    return campaign, f"{campaign}/", f"{campaign}0"  # "0" sorts next after "/"


def check_format(location: str, settings: Mapping[str, str], *, served: bool) -> None:
    found = settings.get("format")
    if found is None:
        raise WrongStore(f"{location} is a database, but not one of kiledger's.")
    if found != str(FORMAT):
        raise WrongStore(
            f"{location} is in format {found}, and this release of kiledger reads format {FORMAT}. "
            "Upgrade kiledger to open it."
        )
    if served and BACKED_UP in settings:  # its dice seeds may have been revealed since
        raise WrongStore(f"{location} is a backup. Make a store from it with kiledger restore.")


def cause(error: Exception) -> str:
    """The first line of a database's error. The rest may quote a row, and so a secret."""
    return " ".join(str(error).partition("\n")[0].split())
