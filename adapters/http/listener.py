"""A uvicorn server that ends open streams at shutdown, and drops clients that stall."""

import asyncio
import math
import socket
import time
from collections.abc import Callable
from operator import attrgetter

import uvicorn

from ..watch import in_background
from .protocol import BoundedProtocol

STALL_TIMEOUT = 30.0  # seconds that a client may leave its pending bytes unread
SHUTDOWN_STALL_TIMEOUT = 2.0  # the same, once the server is shutting down
SWEEP_INTERVAL = 0.5  # seconds between checks for stalled clients
MOST_ARRIVING = 2000  # connections in the middle of sending a request


class Listener(uvicorn.Server):
    """At shutdown it first calls `closing` to end the streams, or uvicorn would wait for them."""

    def __init__(self, config: uvicorn.Config, closing: Callable[[], None]) -> None:
        super().__init__(config)
        self._closing = closing

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        async with (
            in_background(self._drop_slow_readers()),
            in_background(self._drop_slow_senders()),
        ):
            await super().serve(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._closing()
        await super().shutdown(sockets)

    async def _drop_slow_senders(self) -> None:
        """Time out overdue requests and, beyond `MOST_ARRIVING`, those that are due soonest."""
        while True:
            await asyncio.sleep(SWEEP_INTERVAL)
            connections = (
                c for c in self.server_state.connections if isinstance(c, BoundedProtocol)
            )
            arriving = [connection for connection in connections if connection.due < math.inf]
            arriving.sort(key=attrgetter("due"), reverse=True)
            for place, connection in enumerate(arriving):
                if place >= MOST_ARRIVING or connection.due < time.monotonic():
                    connection.time_out()

    async def _drop_slow_readers(self) -> None:
        """Abort stalled connections. An ASGI app can only close one, which waits for a drain."""
        behind: dict[asyncio.Transport, tuple[int, float]] = {}
        while True:
            await asyncio.sleep(SWEEP_INTERVAL)
            now, before, behind = time.monotonic(), behind, {}
            for transport in [connection.transport for connection in self.server_state.connections]:
                if unsent := transport.get_write_buffer_size():
                    was, since = before.get(transport, (unsent, now))
                    behind[transport] = unsent, now if unsent < was else since
            for transport, (_, since) in behind.items():
                if now - since > (SHUTDOWN_STALL_TIMEOUT if self.should_exit else STALL_TIMEOUT):
                    transport.abort()
