"""A uvicorn server that ends open streams at shutdown, and drops clients that stop reading."""

import asyncio
import socket
import time
from collections.abc import Callable

import uvicorn

from ..watch import in_background

STALL_TIMEOUT = 30.0  # seconds that a client may leave its pending bytes unread
SHUTDOWN_STALL_TIMEOUT = 2.0  # the same, once the server is shutting down
SWEEP_INTERVAL = 0.5  # seconds between checks for stalled clients


class Listener(uvicorn.Server):
    """At shutdown it first calls `closing` to end the streams, or uvicorn would wait for them."""

    def __init__(self, config: uvicorn.Config, closing: Callable[[], None]) -> None:
        super().__init__(config)
        self._closing = closing

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        async with in_background(self._drop_slow_readers()):
            await super().serve(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._closing()
        await super().shutdown(sockets)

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
