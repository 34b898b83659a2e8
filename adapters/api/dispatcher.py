"""The API for an event loop. The store is synchronous, so all its work runs on threads."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any

from ...services.ledger import Job, Slow
from .gateway import Gateway
from .routes import Request, Route

READERS = 16
LARGEST_GROUP = 64

_Waiting = tuple[Job[Any], asyncio.Future[Any]]


class Dispatcher:
    """One thread writes, so that the commands waiting for it share one sync to disk."""

    def __init__(self, gateway: Gateway) -> None:
        self.gateway = gateway
        self.readers = ThreadPoolExecutor(READERS, "kiledger-read")
        self._waiting = SimpleQueue[_Waiting | None]()
        self._writer = threading.Thread(target=self._write, name="kiledger-write", daemon=True)
        self._writer.start()

    async def handle(self, route: Route, request: Request) -> Any:
        loop = asyncio.get_running_loop()
        if not route.writes:
            return await loop.run_in_executor(self.readers, self.gateway.handle, route, request)
        job, future = self.gateway.job(route, request), loop.create_future()
        self._waiting.put((job, future))
        try:
            return await future
        except Slow:
            return await loop.run_in_executor(self.readers, self.gateway.ledger.write, job)

    def close(self) -> None:
        """Finish what is in flight."""
        self._waiting.put(None)
        self._writer.join()
        self.readers.shutdown()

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
