"""A server's writes: a queue for each campaign, and one commit for all that are ready."""

import asyncio
import threading
from collections import deque
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from ...services.engine.errors import TooFast
from ...services.engine.ledger import Decided, Job, Ledger
from ...services.engine.ports import Clash
from .elastic_worker import ElasticWorker

MOST_WAITING = 500  # commands of one campaign


class _Waiting(NamedTuple):
    campaign: str
    job: Job[Any]
    reply: asyncio.Future[Any]


class Writer:
    """Runs each campaign's jobs in order: the next starts when the last is on disk.

    So a long job holds up only its own campaign, and cannot clash with another in this process.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._worker = ledger, ElasticWorker("write")
        self._queues: dict[str, deque[_Waiting]] = {}
        self._ready: dict[_Waiting, Decided[Any]] = {}
        self._ready_lock, self._commit_lock = threading.Lock(), threading.Lock()

    def close(self) -> None:
        self._worker.close()

    # On the event loop

    async def write(self, campaign: str, job: Job[Any]) -> Any:
        queue = self._queues.setdefault(campaign, deque())
        if len(queue) >= MOST_WAITING:
            raise TooFast("busy", f"The campaign has {MOST_WAITING} commands waiting already.")
        queue.append(waiting := _Waiting(campaign, job, asyncio.get_running_loop().create_future()))
        if len(queue) == 1:
            self._worker.submit(partial(self._decide, waiting))
            self._worker.watch(lambda: bool(self._queues))
        return await waiting.reply

    def _answer(self, results: dict[_Waiting, Any]) -> None:
        for waiting, result in results.items():
            self._start_next(waiting.campaign)
            if not waiting.reply.cancelled():
                waiting.reply.set_result(result)

    def _refuse(self, group: Sequence[_Waiting], error: Exception) -> None:
        for waiting in group:
            self._start_next(waiting.campaign)
            if not waiting.reply.cancelled():
                waiting.reply.set_exception(error)

    def _start_next(self, campaign: str) -> None:
        queue = self._queues[campaign]
        queue.popleft()
        if queue:
            self._worker.submit(partial(self._decide, queue[0]))
        else:
            del self._queues[campaign]

    # On the worker

    def _decide(self, waiting: _Waiting) -> None:
        try:
            decided = self._ledger.decide(waiting.job)
        except Exception as error:
            _loop_of(waiting).call_soon_threadsafe(self._refuse, [waiting], error)
            return
        with self._ready_lock:
            if not self._ready:  # the commit queues last, so the jobs ahead of it can join it
                self._worker.submit(self._commit)
            self._ready[waiting] = decided

    def _commit(self) -> None:
        with self._commit_lock:
            with self._ready_lock:
                group, self._ready = self._ready, {}
            loop = _loop_of(next(iter(group)))
            try:
                self._ledger.commit([decided.draft for decided in group.values()])
            except Clash:  # another process wrote to one of these campaigns first
                for waiting, decided in group.items():
                    self._worker.submit(partial(self._keep_alone, waiting, decided))
            except Exception as error:
                loop.call_soon_threadsafe(self._refuse, [*group], error)
            else:
                loop.call_soon_threadsafe(self._answer, {w: d.result for w, d in group.items()})

    def _keep_alone(self, waiting: _Waiting, decided: Decided[Any]) -> None:
        loop = _loop_of(waiting)
        try:
            loop.call_soon_threadsafe(self._answer, {waiting: self._ledger.keep(decided)})
        except Exception as error:
            loop.call_soon_threadsafe(self._refuse, [waiting], error)


def _loop_of(waiting: _Waiting) -> asyncio.AbstractEventLoop:
    return waiting.reply.get_loop()
