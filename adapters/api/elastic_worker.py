"""A thread that runs tasks in order, and is replaced as soon as one of them holds it up."""

import asyncio
import threading
from collections.abc import Callable
from queue import SimpleQueue

PATIENCE = 0.002  # seconds between checks for a long task
MOST_THREADS = 32

Task = Callable[[], None]


class ElasticWorker:
    """Threads share an interpreter, so short tasks are done soonest on a single one.

    Nobody has to guess which tasks are long. One that is still running after two checks keeps its
    thread to itself, and a new thread takes over the queue.
    """

    def __init__(self, name: str) -> None:
        self._name, self._tasks = f"kiledger-{name}", SimpleQueue[Task | None]()
        self._shifts: list[_Shift] = []
        self._watcher: asyncio.AbstractEventLoop | None = None
        self._start_shift()

    def submit(self, task: Task) -> None:
        """Queue a task that raises nothing. Any thread may call this."""
        self._tasks.put(task)

    def watch(self, busy: Callable[[], object]) -> None:
        """Check for long tasks, from the running event loop, for as long as `busy` is true."""
        loop = asyncio.get_running_loop()

        def check(seen: Task | None) -> None:
            if seen and seen is self._shifts[-1].task:
                self._start_shift()
            if busy():
                loop.call_later(PATIENCE, check, self._shifts[-1].task)
            else:
                self._watcher = None

        if self._watcher is not loop:
            self._watcher = loop
            loop.call_later(PATIENCE, check, None)

    def close(self) -> None:
        """Wait for the tasks that are queued, and stop."""
        for _ in self._shifts:
            self._tasks.put(None)
        for shift in self._shifts:
            shift.join()

    def _start_shift(self) -> None:
        running = [shift for shift in self._shifts if shift.is_alive()]
        if len(running) < MOST_THREADS:
            for shift in running:
                shift.relieved = True
            self._shifts = [*running, _Shift(self._name, self._tasks)]


class _Shift(threading.Thread):
    """Takes tasks until it is relieved."""

    def __init__(self, name: str, tasks: SimpleQueue[Task | None]) -> None:
        super().__init__(name=name, daemon=True)
        self._tasks, self.relieved = tasks, False
        self.task: Task | None = None
        self.start()

    def run(self) -> None:
        while not self.relieved and (task := self._tasks.get()):
            self.task = task
            task()
            self.task = None
