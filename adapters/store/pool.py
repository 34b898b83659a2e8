"""Connections that are opened by whoever needs one, so that a failure is quick and says why.

psycopg's pool connects in the background, backs off for minutes and reports only a timeout.
eventsourcing's keeps its writer's lock for ever if that writer could not connect.
"""

import threading
from collections import deque
from collections.abc import Callable, Generator
from contextlib import contextmanager, suppress
from typing import Generic, Protocol, TypeVar

from eventsourcing.persistence import PersistenceError

PATIENCE = 5  # seconds to wait for a connection or a lock


class Closes(Protocol):
    def close(self) -> None: ...


C = TypeVar("C", bound=Closes)


@contextmanager
def turn_at(lock: threading.Semaphore) -> Generator[None]:
    if not lock.acquire(timeout=PATIENCE):
        raise PersistenceError(f"it has been busy for {PATIENCE} seconds")
    try:
        yield
    finally:
        lock.release()


class Pool(Generic[C]):
    def __init__(self, connect: Callable[[], C], usable: Callable[[C], bool], size: int) -> None:
        self._connect, self._usable = connect, usable
        self._room = threading.Semaphore(size)
        self._idle = deque[C]()
        self._closed = False

    @contextmanager
    def connection(self) -> Generator[C]:
        if self._closed:
            raise PersistenceError("it is closed")
        with turn_at(self._room):
            connection = self._take()
            try:
                yield connection
            finally:
                self._idle.append(connection)
                if self._closed:
                    self.close()

    def _take(self) -> C:
        with suppress(IndexError):
            while not self._usable(connection := self._idle.pop()):
                connection.close()
            return connection
        return self._connect()

    def close(self) -> None:
        self._closed = True
        with suppress(IndexError):
            while True:
                self._idle.pop().close()
