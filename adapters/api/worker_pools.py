"""Thread pools that all campaigns share, and that no one campaign can use up."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")


class WorkerPool:
    """A campaign uses at most `share` threads. Its further work waits, without holding one."""

    def __init__(self, name: str, threads: int, share: int) -> None:
        self.threads = ThreadPoolExecutor(threads, f"kiledger-{name}")
        self._share = share
        self._slots = WeakValueDictionary[str, asyncio.Semaphore]()

    async def run(self, campaign: str, work: Callable[[], T]) -> T:
        slots = self._slots.setdefault(campaign, asyncio.Semaphore(self._share))
        await slots.acquire()
        running = asyncio.get_running_loop().run_in_executor(self.threads, work)
        # Cancelling does not stop the thread, so the slot is held until the work ends.
        running.add_done_callback(lambda _: slots.release())
        return await asyncio.shield(running)
