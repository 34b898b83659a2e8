"""The running service: HTTP, and whatever works in the background beside it."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager

import uvicorn
from litestar import Litestar
from litestar.config.cors import CORSConfig

from .api import ROUTES
from .api.dispatcher import Dispatcher
from .api.gateway import Gateway
from .http.console import console
from .http.documents import documents
from .http.health import probes
from .http.transport import explain, handler
from .wiring import Settings


def application(gateway: Gateway, settings: Settings) -> Litestar:
    dispatcher = Dispatcher(gateway)

    @asynccontextmanager
    async def running(_: Litestar) -> AsyncGenerator[None]:
        try:
            yield
        finally:
            await asyncio.to_thread(dispatcher.close)

    api = [handler(route, dispatcher) for route in ROUTES.values()]
    return Litestar(
        [*api, *probes(gateway.ledger.store), *documents(), *console()],
        cors_config=_cors(settings.cors_origins),
        exception_handlers={Exception: explain},
        lifespan=[running],
        openapi_config=None,
        logging_config=None,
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
    return uvicorn.Server(config)
