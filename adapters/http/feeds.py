"""The open streams of server-sent events in one process.

A stream keeps only its position in the journal, and reads more when its client is ready, so nothing
queues up for a slow client. Streams that need the same page at the same moment share one read.
"""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Generator, Hashable
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from ...domain.core.refusals import Refusal
from ...services.engine.errors import Fault, TooFast
from ...services.engine.loaded_campaign import LoadedCampaign
from ...services.engine.ports import Erased
from ..api.dispatcher import Dispatcher
from ..api.live import Following, Frames, follow_entries, frames
from ..api.routes import Request
from ..watch import LatestEntries, within

T = TypeVar("T")

MOST_STREAMS = 5000
MOST_FOR_A_TOKEN = 1000  # one spectator's link may be given to a whole audience
HEARTBEAT = 15  # seconds
COMMENT = b": keep-alive\n\n"


@dataclass
class _Feed:
    """One campaign's streams. Each new entry sets the `moved` event, and replaces it."""

    tokens: Counter[str] = field(default_factory=Counter[str])
    latest: int = 0
    erased: bool = False
    moved: asyncio.Event = field(default_factory=asyncio.Event)

    def wake(self) -> None:
        self.moved.set()
        self.moved = asyncio.Event()


class Feeds:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self.open = 0
        self._gateway, self._dispatcher = dispatcher.gateway, dispatcher
        self._feeds: dict[str, _Feed] = {}
        self._reads: dict[Hashable, asyncio.Future[Any]] = {}
        self._closed = False

    def notify(self, latest: LatestEntries) -> None:
        """Wake the streams of each campaign that has new entries."""
        for campaign, number in latest.items():
            if (feed := self._feeds.get(campaign)) and number > feed.latest:
                feed.latest = number
                feed.wake()

    def end(self, erased: Erased) -> None:
        """End the streams of campaigns that have been erased."""
        for campaign, feed in self._feeds.items():
            if campaign in erased:
                feed.erased = True
                feed.wake()

    def close(self) -> None:
        """End every stream. Clients resume on another server, or after a restart."""
        self._closed = True
        for feed in self._feeds.values():
            feed.wake()

    @contextmanager
    def reserve(self, request: Request) -> Generator[None]:
        """Count a stream as open. Raises `TooFast` if its token or the server has too many."""
        campaign, token = request.path["campaign"], request.caller.token_hash
        feed = self._feeds.get(campaign) or _Feed()
        if feed.tokens[token] >= MOST_FOR_A_TOKEN:
            raise TooFast("too_many_streams", f"A token has {MOST_FOR_A_TOKEN:,} streams at most.")
        if self.open >= MOST_STREAMS:
            raise TooFast("too_many_streams", f"A server has {MOST_STREAMS:,} streams at most.")
        self._feeds[campaign] = feed
        feed.tokens[token] += 1
        self.open += 1
        try:
            yield
        finally:
            self.open -= 1
            feed.tokens[token] -= 1
            if not feed.tokens.total():
                del self._feeds[campaign]

    async def follow(self, request: Request, following: Following) -> AsyncIterator[bytes]:
        """A stream's bytes, to be read inside `reserve`.

        The first page is read here, so that a refusal comes before the response starts.
        """
        # Not shared, since a read in progress may lack an entry that this client has seen.
        load = partial(self._gateway.ledger.load, request.path["campaign"])
        loaded = await self._dispatcher.read(request, load)
        first_page = await self._page(request, following, loaded)
        return self._stream(request, following, loaded, first_page)

    async def _stream(
        self, request: Request, following: Following, loaded: LoadedCampaign, page: Frames
    ) -> AsyncIterator[bytes]:
        feed = self._feeds[loaded.id]
        yield page.data or COMMENT
        # An error only ends the stream. The client gets it as a problem when it reconnects.
        with suppress(Refusal, Fault):
            while not (self._closed or feed.erased):
                if page.last >= max(loaded.number, feed.latest):
                    if not await within(HEARTBEAT, feed.moved):
                        yield COMMENT
                    continue
                if loaded.number < feed.latest:
                    read = partial(self._gateway.ledger.load, loaded.id)
                    loaded = await self._shared(request, (loaded.id, feed.latest), read)
                page = await self._page(request, Following(page.last, following.include), loaded)
                if not page.data:  # the store was restored to an earlier state
                    return
                yield page.data

    async def _page(self, request: Request, following: Following, loaded: LoadedCampaign) -> Frames:
        # The token is checked for each page, so that revoking it ends the stream.
        seat = self._gateway.authorize(follow_entries, request, lambda _: loaded)
        assert seat is not None
        key = loaded.id, loaded.number, seat.sees_all, replace(following, ticket=None)
        return await self._shared(request, key, partial(frames, seat, following))

    async def _shared(self, request: Request, key: Hashable, read: Callable[[], T]) -> T:
        """Run `read` on a thread, or wait for the one with this key that is running already."""
        if key not in self._reads:
            self._reads[key] = asyncio.create_task(self._dispatcher.read(request, read))
            self._reads[key].add_done_callback(lambda _: self._reads.pop(key))
        return await asyncio.shield(self._reads[key])
