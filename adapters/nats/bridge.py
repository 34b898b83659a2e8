"""Running the relays and the request handlers on one NATS connection, in the background."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from nats.aio.client import Client
from nats.errors import Error as NatsError

from ...services.engine.errors import Unavailable
from ...services.engine.ports import Store
from ..watch import Watch, in_background
from ..wiring import Settings
from .commands import Commands
from .connection import Broker
from .relay import Relay
from .subjects import STREAMS

DRAIN_TIMEOUT = 2.0  # seconds to relay entries at shutdown. The rest wait for the next start


class NatsBridge:
    """Runs a relay for each view, and answers requests if it is given `commands`."""

    def __init__(self, settings: Settings, store: Store, commands: Commands | None = None) -> None:
        self.relays = [Relay(store, view, settings.nats_replicas) for view in STREAMS]
        self._broker, self._commands = Broker(settings), commands
        self._answering = AsyncExitStack()

    @asynccontextmanager
    async def running(self, watch: Watch) -> AsyncGenerator[None]:
        watch.listeners += [relay.wake for relay in self.relays]
        watch.erasure_listeners += [relay.look_now for relay in self.relays]
        async with in_background(self._broker.stay_connected(self._working)):
            yield
            await self._answering.aclose()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._relayed(), DRAIN_TIMEOUT)

    async def once(self, *, reset: bool = False, relay: bool = True) -> None:
        """Recreate the streams (`reset`) and publish what they lack (`relay`), with no retries."""
        try:
            async with self._broker.connected() as client:
                if reset:
                    for each in self.relays:
                        await each.reset(client)
                if relay:
                    for each in self.relays:
                        await each.catch_up(client)
        except NatsError as error:
            raise Unavailable(f"JetStream cannot be used: {error}") from error

    @asynccontextmanager
    async def _working(self, client: Client) -> AsyncGenerator[None]:
        async with AsyncExitStack() as relaying, self._answering:
            if self._commands:
                await self._answering.enter_async_context(self._commands.serving(client))
            for relay in self.relays:
                await relaying.enter_async_context(in_background(relay.run(client)))
            yield

    async def _relayed(self) -> None:
        busy = "current", "catching_up"
        while any(relay.lag and relay.state in busy for relay in self.relays):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
