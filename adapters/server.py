"""The running service: HTTP, and whatever works in the background beside it."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager

import uvicorn
from litestar import Litestar
from litestar.config.cors import CORSConfig
from litestar.datastructures import State

from .api import ROUTES
from .api.dispatcher import Dispatcher
from .api.gateway import Gateway
from .api.live import follow_entries
from .http.console import console
from .http.documents import documents
from .http.feeds import Feeds
from .http.health import probes
from .http.listener import Listener
from .http.stream import stream
from .http.transport import explain, handler
from .watch import Watch
from .wiring import Settings


def application(gateway: Gateway, settings: Settings) -> Litestar:
    dispatcher, watch = Dispatcher(gateway), Watch(gateway.ledger)
    feeds = Feeds(dispatcher)
    watch.listeners.append(feeds.hear)

    @asynccontextmanager
    async def running(_: Litestar) -> AsyncGenerator[None]:
        try:
            async with watch.running():
                yield
        finally:
            await asyncio.to_thread(dispatcher.close)

    api = [handler(route, dispatcher) for route in ROUTES.values() if route is not follow_entries]
    return Litestar(
        [*api, stream(dispatcher, feeds), *probes(gateway.ledger.store), *documents(), *console()],
        cors_config=_cors(settings.cors_origins),
        exception_handlers={Exception: explain},
        lifespan=[running],
        openapi_config=None,
        logging_config=None,
        state=State({"feeds": feeds}),
    )


def _cors(origins: tuple[str, ...]) -> CORSConfig | None:
    if not origins:
        return None
    sent = ["Authorization", "Content-Type", "Idempotency-Key", "Last-Event-ID", "On-Behalf-Of"]
    read = ["Content-Disposition", "Retry-After"]
    return CORSConfig(list(origins), allow_headers=sent, expose_headers=read)


def server(gateway: Gateway, settings: Settings) -> uvicorn.Server:
    app = application(gateway, settings)
    config = uvicorn.Config(
        app, settings.host, settings.port, log_level="warning", access_log=False, ws="none"
    )
    return Listener(config, app.state.feeds.close)
