"""Running routes from an event loop. The store is synchronous, so they run on threads."""

import asyncio
import sys
import threading
from collections.abc import AsyncIterator, Iterator
from functools import partial
from queue import SimpleQueue
from typing import Any

from ...services.engine.errors import Unfinished
from ...services.engine.ledger import Job, Slow
from .gateway import Gateway
from .routes import Request, Route
from .worker_pools import WorkerPool

READERS = 12
SLOW_READERS = 4  # threads for lengthy work; more would only contend for the GIL
THREADS_PER_CAMPAIGN = 2  # in each pool
SWITCH_INTERVAL = 0.0005  # seconds that a busy thread may hold the GIL while another waits
LARGEST_GROUP = 64  # commands in one commit

_Waiting = tuple[Job[Any], asyncio.Future[Any]]


class Dispatcher:
    """One thread writes, so that the commands waiting for it share one sync to disk.

    Lengthy work has threads of its own, so that it delays neither commands nor quick reads.
    """

    def __init__(self, gateway: Gateway) -> None:
        self.gateway = gateway
        self.quick = WorkerPool("read", READERS, THREADS_PER_CAMPAIGN)
        self.lengthy = WorkerPool("slow-read", SLOW_READERS, THREADS_PER_CAMPAIGN)
        self.readers = self.quick.threads
        # A command releases the GIL at each store or network call, and must get it back quickly.
        sys.setswitchinterval(SWITCH_INTERVAL)
        self._waiting = SimpleQueue[_Waiting | None]()
        self._writer = threading.Thread(target=self._write, name="kiledger-write", daemon=True)
        self._writer.start()

    async def handle(self, route: Route, request: Request) -> Any:
        campaign = request.path.get("campaign", "")
        if not route.writes:
            pool = self.lengthy if route.lengthy else self.quick
            while True:
                try:
                    return await pool.run(campaign, partial(self.gateway.step, route, request))
                except Unfinished:  # it queues again for each step, so others get their turns
                    pool = self.lengthy
        job, future = self.gateway.job(route, request), asyncio.get_running_loop().create_future()
        self._waiting.put((job, future))
        try:
            return await future
        except Slow:
            return await self.lengthy.run(campaign, partial(self.gateway.ledger.write, job))

    async def pull(self, request: Request, chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
        """A download's chunks, made one at a time so that a slow client holds no thread."""
        campaign, take = request.path.get("campaign", ""), partial(next, chunks, None)
        while (chunk := await self.lengthy.run(campaign, take)) is not None:
            yield chunk

    def close(self) -> None:
        """Wait for queued writes and running reads, and stop the threads."""
        self._waiting.put(None)
        self._writer.join()
        self.quick.threads.shutdown()
        self.lengthy.threads.shutdown()

    def _write(self) -> None:
        while True:
            taken = [self._waiting.get()]
            while len(taken) < LARGEST_GROUP and not self._waiting.empty():
                taken.append(self._waiting.get())
            if group := [waiting for waiting in taken if waiting]:
                results = self.gateway.ledger.write_together([job for job, _ in group])
                futures = [future for _, future in group]
                futures[0].get_loop().call_soon_threadsafe(_deliver, futures, results)
            if len(group) < len(taken):
                return


def _deliver(futures: list[asyncio.Future[Any]], results: list[Any]) -> None:
    for future, result in zip(futures, results, strict=True):
        if future.cancelled():
            continue
        if isinstance(result, Exception):
            future.set_exception(result)
        else:
            future.set_result(result)
