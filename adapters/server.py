"""The running service: the HTTP server, the watch for new entries, and the NATS bridge."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING

import uvicorn
from litestar import Litestar
from litestar.config.cors import CORSConfig
from litestar.datastructures import State

from ..services.archiving.sweeping import Sweeper
from ..services.engine.errors import Unavailable
from .api.dispatcher import Dispatcher
from .api.gateway import Gateway
from .api.live import follow_entries
from .api.registry import ROUTES
from .http.console import console
from .http.documents import documents
from .http.feeds import Feeds
from .http.head import answering_head
from .http.health import measured, probes
from .http.listener import Listener
from .http.protocol import BoundedProtocol
from .http.reference import reference
from .http.stream import stream
from .http.transport import handler, keeping_slashes, problem_response
from .metrics import Metrics
from .watch import Watch, in_background
from .wiring import Settings

if TYPE_CHECKING:
    from .nats.bridge import NatsBridge

GRACE = 20  # seconds for requests in flight to finish at shutdown
SWEEP_INTERVAL = 60  # seconds

log = logging.getLogger("kiledger")


def application(gateway: Gateway, settings: Settings) -> Litestar:
    ledger, dispatcher, metrics = gateway.ledger, Dispatcher(gateway), Metrics()
    watch, feeds = Watch(ledger), Feeds(dispatcher)
    watch.listeners.append(feeds.notify)
    watch.erasure_listeners.append(feeds.end)
    metrics.streams.set_function(lambda: feeds.open)
    bridge = _bridge(settings, dispatcher, metrics) if settings.nats else None

    @asynccontextmanager
    async def running(_: Litestar) -> AsyncGenerator[None]:
        async with AsyncExitStack() as stack:
            ledger.listeners.append(metrics.written)
            stack.callback(ledger.listeners.remove, metrics.written)
            stack.push_async_callback(asyncio.to_thread, dispatcher.close)
            await stack.enter_async_context(watch.running())
            await stack.enter_async_context(in_background(_sweep(Sweeper(ledger.store))))
            if bridge:
                await stack.enter_async_context(bridge.running(watch))
            yield

    api = [handler(route, dispatcher) for route in ROUTES.values() if route is not follow_entries]
    health = probes(ledger.store, metrics, bridge.relays if bridge else ())
    app = Litestar(
        [*api, stream(dispatcher, feeds), *health, *documents(), *reference(), *console()],
        cors_config=_cors(settings.cors_origins),
        exception_handlers={Exception: problem_response},
        lifespan=[running],
        openapi_config=None,
        logging_config=None,
        state=State({"feeds": feeds}),
    )
    # Wrapped by hand, since Litestar's middleware sees neither unknown routes nor error responses.
    routed = measured(keeping_slashes(app.asgi_handler), partial(metrics.answered, "http"))
    app.asgi_handler = answering_head(routed)
    return app


async def _sweep(sweeper: Sweeper) -> None:
    while True:
        with suppress(Unavailable):
            for id in await asyncio.to_thread(sweeper.sweep):
                log.warning("removed a copy that was never finished", extra={"campaign": id})
        await asyncio.sleep(SWEEP_INTERVAL)


def _bridge(settings: Settings, dispatcher: Dispatcher, metrics: Metrics) -> "NatsBridge":
    from .nats.bridge import NatsBridge
    from .nats.commands import Commands

    commands = Commands(dispatcher, partial(metrics.answered, "nats"))
    bridge = NatsBridge(settings, dispatcher.gateway.ledger.store, commands)
    metrics.track_relays(bridge.relays)
    return bridge


def _cors(origins: tuple[str, ...]) -> CORSConfig | None:
    if not origins:
        return None
    sent = ["Authorization", "Content-Type", "Idempotency-Key", "Last-Event-ID", "On-Behalf-Of"]
    sent += ["If-None-Match", "Cache-Control"]  # SSE libraries send Cache-Control
    read = ["Content-Disposition", "ETag", "Retry-After"]
    return CORSConfig(list(origins), allow_headers=sent, expose_headers=read)


def server(gateway: Gateway, settings: Settings) -> uvicorn.Server:
    app = application(gateway, settings)
    config = uvicorn.Config(
        app,
        settings.host,
        settings.port,
        log_config=None,
        access_log=False,
        proxy_headers=False,  # nothing here reads a caller's address
        http=BoundedProtocol,
        ws="none",
        lifespan="on",
        timeout_graceful_shutdown=GRACE,
    )
    return Listener(config, app.state.feeds.close)
