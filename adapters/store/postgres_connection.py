"""Reaching PostgreSQL, and giving up on it in seconds when it cannot be reached."""

import math
import time
from collections.abc import Generator
from contextlib import contextmanager
from typing import Any, TypeVar

import psycopg
from eventsourcing.persistence import IntegrityError, PersistenceError
from eventsourcing.postgres import PostgresDatastore
from psycopg.abc import PQGen
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus
from psycopg.rows import DictRow, dict_row
from psycopg.sql import Identifier
from psycopg.types.composite import CompositeInfo, register_composite

from .database import WrongStore, cause
from .pool import PATIENCE, Pool

T = TypeVar("T")

CONNECTIONS = 20  # for each process, so that four processes fit PostgreSQL's default of 100
SILENCE = 10  # seconds that the server may leave a statement unanswered
REST = 0.5  # seconds after a timeout in which other calls fail at once, without waiting too

_DEFAULTS = {"application_name": "kiledger", "connect_timeout": PATIENCE}
# A frozen process must not keep the lock on the log, nor a commit be acknowledged before it is
# on disk. A stricter setting, such as waiting for a standby, is kept.
_SESSION = f"""
    SET idle_in_transaction_session_timeout = '{SILENCE}s';
    SET default_transaction_isolation = 'read committed';
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'"""
_NO_OPTIONS = (
    "its pooler does not take the URL's options. Set them on the role instead, "
    "as in ALTER ROLE kiledger SET search_path = games."
)


class _Silent(psycopg.errors.ConnectionTimeout):
    pass


class _Connection(psycopg.Connection[DictRow]):
    def wait(self, gen: PQGen[T], *args: Any, **kwargs: Any) -> T:
        # No setting covers a hung server: its socket stays open, and its own timeouts do not fire.
        try:
            return super().wait(_with_timeout(gen), *args, **kwargs)
        except _Silent:
            self.close()
            raise

    def usable(self) -> bool:
        """Whether the server is still there, as far as can be told without asking it."""
        try:
            self.pgconn.consume_input()  # reads a closing server's last message
            self.pgconn.consume_input()  # and then the end of the stream
        except psycopg.Error:
            return False
        return self.pgconn.transaction_status == TransactionStatus.IDLE


def _with_timeout(exchange: PQGen[T]) -> PQGen[T]:
    heard = time.monotonic()
    try:
        wanted = next(exchange)
        while True:
            if ready := (yield wanted):
                heard = time.monotonic()
            elif time.monotonic() - heard > SILENCE:
                raise _Silent(f"PostgreSQL has not answered for {SILENCE} seconds")
            wanted = exchange.send(ready)
    except StopIteration as done:
        return done.value


def _options(url: str) -> dict[str, Any]:
    """The connection options in a URL.

    No message quotes the URL, since a misplaced password could be any part of it.
    """
    try:
        options = conninfo_to_dict(url)
    except (psycopg.Error, UnicodeError):
        options = None
    if options is None or "@" in f"{options.get('host')}{options.get('dbname')}":
        raise WrongStore(
            "The store's URL cannot be read. It has the form postgresql://USER:PASSWORD@HOST:PORT/"
            "DATABASE?OPTION=VALUE, with libpq's options, and any @ / ? or % in the password "
            "percent-encoded."
        )
    return options


class Datastore(PostgresDatastore):
    """eventsourcing's datastore, made to take a URL.

    The library's own takes none, and so no `sslmode`.
    """

    def __init__(self, url: str) -> None:
        self._pool = Pool(self._connect, _Connection.usable, CONNECTIONS)
        self._options: dict[str, Any] = _DEFAULTS | _options(url) | {"client_encoding": "utf8"}
        self._timed_out, self._why = -math.inf, ""
        super().__init__("", "", "", "", "", lock_timeout=PATIENCE, originator_id_type="text")

    @property
    def location(self) -> str:
        host, port, name = (self._options.get(key, "") for key in ("host", "port", "dbname"))
        return f"postgresql://{host}{port and f':{port}'}/{name}"

    def _connect(self) -> _Connection:
        try:
            connection = _Connection.connect(autocommit=True, row_factory=dict_row, **self._options)
        except psycopg.OperationalError as error:
            if "unsupported startup parameter" in str(error):  # PgBouncer's words
                raise PersistenceError(_NO_OPTIONS) from error
            raise
        connection.execute(_SESSION.encode())
        return connection

    def register_type_adapters(self) -> None:
        """eventsourcing's version leaves the schema unquoted, so it misses one like `Ki-Ledger`."""
        for name in self.db_type_names - self.psycopg_type_adapters.keys():
            with self.get_connection() as connection:
                if info := CompositeInfo.fetch(connection, Identifier(self.schema, name)):
                    register_composite(info, connection)
                    self.psycopg_python_types[name] = info.python_type
                    self.psycopg_type_adapters[name] = info

    @contextmanager
    def get_connection(self) -> Generator[psycopg.Connection[DictRow]]:
        """A pooled connection, which raises only errors that the recorders do not retry.

        Their retries take most of a minute to fail, and mistake their own commit for a conflict.
        """
        if time.monotonic() < self._timed_out + REST:
            raise PersistenceError(self._why)
        connection = None
        try:
            connection = self._pool.take()
            for info in self.psycopg_type_adapters.values():
                if not connection.adapters.types.get(info.oid):
                    register_composite(info, connection)
            yield connection
        except psycopg.errors.UniqueViolation as error:
            raise IntegrityError(cause(error)) from error
        except psycopg.Error as error:
            if isinstance(error, psycopg.errors.ConnectionTimeout):
                self._timed_out, self._why = time.monotonic(), cause(error)
            raise PersistenceError(cause(error)) from error
        finally:
            if connection:
                self._pool.give_back(connection)

    def close(self) -> None:
        self._pool.close()
