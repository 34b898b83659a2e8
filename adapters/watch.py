"""Noticing new entries: this process's as they commit, and other processes' by polling the log.

Erasures are noticed by polling too.
"""

import asyncio
from collections.abc import AsyncGenerator, Callable, Coroutine, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

from ..services.engine.errors import Unavailable
from ..services.engine.ledger import Ledger
from ..services.engine.ports import Erased, Write

POLL = 0.2  # seconds
PAGE = 500

LatestEntries = Mapping[str, int]  # the last entry's number, for campaigns with new entries


@asynccontextmanager
async def in_background(work: Coroutine[Any, Any, None]) -> AsyncGenerator[None]:
    task = asyncio.create_task(work)
    try:
        yield
    finally:
        # Cancel until it ends, since before Python 3.12 `wait_for` can swallow a cancellation.
        while task.cancel():
            await asyncio.wait([task], timeout=1)
        if not task.cancelled():
            task.result()


async def within(seconds: float, event: asyncio.Event) -> bool:
    """Wait for an event, and say whether it came in time."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()


class Watch:
    """Tells listeners of new entries, on the event loop. An entry may be reported twice."""

    def __init__(self, ledger: Ledger) -> None:
        self.listeners: list[Callable[[LatestEntries], None]] = []
        self.erasure_listeners: list[Callable[[Erased], None]] = [ledger.drop]
        self._ledger = ledger
        self._position = self._end = 0

    @asynccontextmanager
    async def running(self) -> AsyncGenerator[None]:
        loop = asyncio.get_running_loop()

        def committed(writes: Sequence[Write]) -> None:
            with suppress(RuntimeError):  # the loop has just closed
                loop.call_soon_threadsafe(
                    self._notify, {w.campaign: w.entry.number for w in writes}
                )

        self._position = self._end = await asyncio.to_thread(self._ledger.store.log_end)
        self._ledger.listeners.append(committed)
        try:
            async with in_background(self._poll()):
                yield
        finally:
            self._ledger.listeners.remove(committed)

    def _notify(self, latest: LatestEntries) -> None:
        for listener in self.listeners:
            listener(latest)

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(POLL)
            with suppress(Unavailable):
                latest, erased = await asyncio.to_thread(self._read)
                if latest:
                    self._notify(latest)
                if erased:
                    for listener in self.erasure_listeners:
                        listener(erased)

    def _read(self) -> tuple[LatestEntries, Erased]:
        store, latest = self._ledger.store, dict[str, int]()
        if (end := store.log_end()) == self._end:
            return latest, Erased()
        # Discarding a failed import moves the log's end back, so resume from the last entry read.
        position = min(self._position, end)
        while position < end and (page := store.log(position, PAGE)):
            latest |= {logged.campaign: logged.entry.number for logged in page}
            position = page[-1].position
        erased = store.erased(self._end)
        self._position, self._end = position, end
        return latest, erased
