"""A pool that connects on the caller's thread, so that a failure is quick and says why.

psycopg's pool connects in the background, backs off for minutes and reports only a timeout.
eventsourcing's pool never releases its write lock if the writer could not connect.
"""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Generic, Protocol, TypeVar

from eventsourcing.persistence import PersistenceError

PATIENCE = 5  # seconds to wait for a connection or a lock


class Closes(Protocol):
    def close(self) -> None: ...


C = TypeVar("C", bound=Closes)


def busy() -> PersistenceError:
    return PersistenceError(f"it has been busy for {PATIENCE} seconds")


class Pool(Generic[C]):
    """A pool of connections.

    It has no context manager, to save time: every command uses it twice.
    """

    def __init__(self, connect: Callable[[], C], usable: Callable[[C], bool], size: int) -> None:
        self._connect, self._usable = connect, usable
        self._room = SimpleQueue[None]()  # a semaphore, but in C
        for _ in range(size):
            self._room.put(None)
        self._idle = deque[C]()
        self._closed = False

    def take(self) -> C:
        """A connection, which must be given back."""
        if self._closed:
            raise PersistenceError("it is closed")
        try:
            self._room.get(timeout=PATIENCE)
        except Empty:
            raise busy() from None
        try:
            return self._reuse() or self._connect()
        except BaseException:
            self._room.put(None)
            raise

    def give_back(self, connection: C) -> None:
        self._idle.append(connection)
        self._room.put(None)
        if self._closed:
            self.close()

    def _reuse(self) -> C | None:
        try:
            while not self._usable(connection := self._idle.pop()):
                connection.close()
        except IndexError:
            return None
        return connection

    def close(self) -> None:
        self._closed = True
        with suppress(IndexError):
            while True:
                self._idle.pop().close()
