"""Threads that all tables share, and that no one table can use up."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")


class WorkerPool:
    """A campaign's work beyond its `share` of the threads waits, and holds none while it does."""

    def __init__(self, name: str, threads: int, share: int) -> None:
        self.threads = ThreadPoolExecutor(threads, f"kiledger-{name}")
        self._share = share
        self._turns = WeakValueDictionary[str, asyncio.Semaphore]()

    async def run(self, campaign: str, work: Callable[[], T]) -> T:
        turns = self._turns.setdefault(campaign, asyncio.Semaphore(self._share))
        await turns.acquire()
        running = asyncio.get_running_loop().run_in_executor(self.threads, work)
        # A caller who hangs up does not stop the thread, so the turn lasts as long as the work.
        running.add_done_callback(lambda _: turns.release())
        return await asyncio.shield(running)
