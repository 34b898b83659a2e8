"""A thread that runs tasks in order, and is replaced as soon as one of them holds it up."""

import asyncio
import threading
from collections.abc import Callable
from queue import SimpleQueue

PATIENCE = 0.002  # seconds between checks for a long task
MOST_THREADS = 32

Task = Callable[[], None]


class ElasticWorker:
    """Runs tasks on one thread, which under the GIL is the quickest way to do short ones.

    Nobody has to guess which tasks are long. One that is still running after two checks keeps its
    thread to itself, and a new thread takes over the queue.
    """

    def __init__(self, name: str) -> None:
        self._name, self._tasks = f"kiledger-{name}", SimpleQueue[Task | None]()
        self._threads: list[_TaskThread] = []
        self._watcher: asyncio.AbstractEventLoop | None = None
        self._start_thread()

    def submit(self, task: Task) -> None:
        """Queue a task that raises nothing. Any thread may call this."""
        self._tasks.put(task)

    def watch(self, busy: Callable[[], bool]) -> None:
        """Check for long tasks, from the running event loop, for as long as `busy` is true."""
        loop = asyncio.get_running_loop()

        def check(seen: Task | None) -> None:
            if seen and seen is self._threads[-1].task:
                self._start_thread()
            if busy():
                loop.call_later(PATIENCE, check, self._threads[-1].task)
            else:
                self._watcher = None

        if self._watcher is not loop:
            self._watcher = loop
            loop.call_later(PATIENCE, check, None)

    def close(self) -> None:
        """Wait for the tasks that are queued, and stop."""
        for _ in self._threads:
            self._tasks.put(None)
        for thread in self._threads:
            thread.join()

    def _start_thread(self) -> None:
        running = [thread for thread in self._threads if thread.is_alive()]
        if len(running) < MOST_THREADS:
            for thread in running:
                thread.replaced = True
            self._threads = [*running, _TaskThread(self._name, self._tasks)]


class _TaskThread(threading.Thread):
    """Takes tasks until it is replaced."""

    def __init__(self, name: str, tasks: SimpleQueue[Task | None]) -> None:
        super().__init__(name=name, daemon=True)
        self._tasks, self.replaced = tasks, False
        self.task: Task | None = None
        self.start()

    def run(self) -> None:
        while not self.replaced and (task := self._tasks.get()):
            self.task = task
            task()
            self.task = None
