"""uvicorn, taught about replies that never end and readers that never read."""

import asyncio
import socket
import time
from collections.abc import Callable

import uvicorn

from ..watch import in_background

PATIENCE = 30.0  # seconds that a reader may take nothing of what is waiting for it
PARTING_PATIENCE = 2.0  # the same, once the server is shutting down
SWEEP = 0.5


class Listener(uvicorn.Server):
    """`closing` is called first at shutdown, because uvicorn then waits for every reply to end."""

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
        """Done here because an application cannot: closing a connection waits for it to drain."""
        behind: dict[asyncio.Transport, tuple[int, float]] = {}
        while True:
            await asyncio.sleep(SWEEP)
            now, before, behind = time.monotonic(), behind, {}
            for transport in [connection.transport for connection in self.server_state.connections]:
                if unsent := transport.get_write_buffer_size():
                    was, since = before.get(transport, (unsent, now))
                    behind[transport] = unsent, now if unsent < was else since
            for transport, (_, since) in behind.items():
                if now - since > (PARTING_PATIENCE if self.should_exit else PATIENCE):
                    transport.abort()
