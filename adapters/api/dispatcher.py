"""Running routes from an event loop. The store is synchronous, so they run on threads."""

import sys
from collections.abc import AsyncIterator, Callable, Iterator
from functools import partial
from typing import Any, TypeVar

from ...services.engine.errors import Unfinished
from .gateway import Gateway
from .routes import Request, Route
from .worker_pools import WorkerPool
from .writer import Writer

T = TypeVar("T")

READERS = 12
SLOW_READERS = 4  # threads for lengthy work; more would only contend for the GIL
THREADS_PER_CAMPAIGN = 2  # in each pool
SWITCH_INTERVAL = 0.0002  # seconds that a busy thread may hold the GIL while another waits


class Dispatcher:
    """Every request waits in its own campaign's queue, so that no campaign holds up another.

    A campaign has three queues: for its writes, its quick reads and its lengthy reads.
    """

    def __init__(self, gateway: Gateway) -> None:
        self.gateway = gateway
        self.writer = Writer(gateway.ledger)
        self.quick = WorkerPool("read", READERS, THREADS_PER_CAMPAIGN)
        self.lengthy = WorkerPool("slow-read", SLOW_READERS, THREADS_PER_CAMPAIGN)
        # A command releases the GIL at each store or network call, and must get it back quickly.
        sys.setswitchinterval(SWITCH_INTERVAL)

    async def handle(self, route: Route, request: Request) -> Any:
        if route.writes:
            job = self.gateway.job(route, request)
            return await self.writer.write(request.path.get("campaign", ""), job)
        lengthy = route.lengthy
        while True:
            try:
                step = partial(self.gateway.step, route, request)
                return await self.read(request, step, lengthy=lengthy)
            except Unfinished:  # queue again for each step, so that other reads get a turn
                lengthy = True

    async def read(self, request: Request, work: Callable[[], T], *, lengthy: bool = False) -> T:
        """Run `work` on its campaign's share of a pool. Unknown tokens get a separate share."""
        campaign = request.path.get("campaign", "")
        share = campaign if self.gateway.recognizes(request) else f"strangers at {campaign}"
        return await (self.lengthy if lengthy else self.quick).run(share, work)

    async def refuse_stranger(self, route: Route, request: Request) -> None:
        """Check an unknown token early, so that a refused request's body is never read."""
        if not (gateway := self.gateway).recognizes(request):
            await self.read(
                request, partial(gateway.authorize, route, request, gateway.ledger.load)
            )

    async def pull(self, request: Request, chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
        """A download's chunks, made one at a time so that a slow client holds no thread."""
        take = partial(next, chunks, None)
        while (chunk := await self.read(request, take, lengthy=True)) is not None:
            yield chunk

    def close(self) -> None:
        """Wait for the work that has started, and stop the threads."""
        self.writer.close()
        self.quick.threads.shutdown()
        self.lengthy.threads.shutdown()
