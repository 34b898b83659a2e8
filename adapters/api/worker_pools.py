"""Thread pools that all campaigns share, and that no one campaign can use up."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

from ...services.engine.errors import TooFast

T = TypeVar("T")

MOST_WAITING = 2000  # reads of one campaign: enough for a whole audience at once


class _Share(asyncio.Semaphore):
    waiting = 0


class WorkerPool:
    """A campaign uses at most `share` threads. Its further work waits, without holding one."""

    def __init__(self, name: str, threads: int, share: int) -> None:
        self.threads = ThreadPoolExecutor(threads, f"kiledger-{name}")
        self._share = share
        self._shares = WeakValueDictionary[str, _Share]()

    async def run(self, campaign: str, work: Callable[[], T]) -> T:
        share = self._shares.setdefault(campaign, _Share(self._share))
        if share.waiting >= MOST_WAITING:
            raise TooFast("busy", f"The campaign has {MOST_WAITING:,} reads waiting already.")
        share.waiting += 1
        try:
            await share.acquire()
        finally:
            share.waiting -= 1
        running = asyncio.get_running_loop().run_in_executor(self.threads, work)
        # Cancelling does not stop the thread, so the slot is held until the work ends.
        running.add_done_callback(lambda _: share.release())
        return await asyncio.shield(running)
