"""An open store, as a ledger and its campaigns share it."""

import logging
import threading
from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager
from typing import IO, Any

from ...domain.core.refusals import Refusal
from ...services.engine.errors import Fault, Unavailable
from ...services.engine.seats import Caller
from ..api.calling import request_for
from ..api.gateway import Gateway
from ..api.problems import Problem, explained, problem
from ..api.registry import ROUTES
from ..store.database import WrongStore
from .local import answer

POLL = 0.2  # seconds between looks for what other processes have written

log = logging.getLogger("kiledger.library")


@contextmanager
def as_problems() -> Generator[None]:
    """Raise refusals and faults as `Problem`, as the client does. A bug keeps its own type."""
    try:
        yield
    except Refusal as refusal:
        raise Problem(explained(refusal)) from None
    except Fault as fault:
        raise Problem(explained(fault)) from fault
    except WrongStore as error:
        raise Problem(problem(400, "wrong_store", str(error))) from None


class Connection:
    def __init__(self, gateway: Gateway) -> None:
        self.gateway = gateway
        self.closed = False

    @contextmanager
    def using(self) -> Generator[None]:
        """Wrap a use of the store: refuse it once closed, and raise failures as `Problem`."""
        with as_problems():
            self._require_open()
            try:
                yield
            except Unavailable:
                self._require_open()  # another thread may have closed it meanwhile
                raise

    def call(
        self,
        caller: Caller,
        name: str,
        given: Mapping[str, object],
        body: object = None,
        *,
        key: str | None = None,
        upload: IO[bytes] | None = None,
    ) -> Any:
        with self.using():
            request = request_for(route := ROUTES[name], caller, given, body, key, upload)
            return answer(self.gateway, route, request)

    def download(self, chunks: Iterator[bytes]) -> Generator[bytes]:
        with self.using():
            yield from chunks

    def turns(self) -> Generator[None]:
        """Yield now and whenever there may be new entries, until the store is closed."""
        news, listeners = threading.Event(), self.gateway.ledger.listeners

        def committed(_: object) -> None:
            news.set()

        listeners.append(committed)
        try:
            while not self.closed:
                news.clear()
                yield
                news.wait(POLL)
        finally:
            listeners.remove(committed)

    def close(self) -> None:
        self.closed = True
        self.gateway.ledger.store.close()

    def _require_open(self) -> None:
        if self.closed:
            raise Problem(problem(400, "closed", "The ledger is closed."))


@contextmanager
def outlasting_outages() -> Generator[None]:
    """Log and swallow an outage in one of `turns`, so that the next turn tries again."""
    try:
        yield
    except Problem as failure:
        if failure.code not in (Unavailable.code, "closed"):
            raise
        log.info("following is held up: %s", failure)
