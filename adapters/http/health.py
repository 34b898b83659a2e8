"""Health checks, the metrics endpoint, and the timing of requests."""

import asyncio
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, cast

from litestar import Response, get
from litestar.handlers import HTTPRouteHandler
from litestar.types import ASGIApp, Message, Receive, Scope, Send
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from ...services.engine.errors import Unavailable
from ...services.engine.ports import Store
from ..api.registry import ROUTES
from ..metrics import Metrics
from .transport import litestar_path

if TYPE_CHECKING:
    from ..nats.relay import Relay

STORE_DEADLINE = 3  # seconds


def probes(store: Store, metrics: Metrics, relays: Sequence["Relay"]) -> list[HTTPRouteHandler]:
    @get("/healthz")
    async def alive() -> dict[str, Any]:
        return {"status": "ok"}

    @get("/readyz")
    async def ready() -> dict[str, Any]:
        """Ready if the store answers. NATS is only reported, since play goes on without it."""
        try:
            await asyncio.wait_for(asyncio.to_thread(store.log_end), STORE_DEADLINE)
        except TimeoutError:
            raise Unavailable("The store does not answer.") from None
        states = {r.stream: {"state": r.state, "lag_seconds": round(r.lag, 3)} for r in relays}
        return {"status": "ready", "relay": states or None}

    @get("/metrics")
    async def scrape() -> Response[bytes]:
        media_type = CONTENT_TYPE_LATEST.partition("; charset")[0]  # which Litestar adds
        return Response(generate_latest(metrics.registry), media_type=media_type)

    return [alive, ready, scrape]


def measured(app: ASGIApp, observe: Callable[[str, int, float], None]) -> ASGIApp:
    """Time each request. Paths outside the API count as `other`, to keep the labels few."""
    names = {(r.method, litestar_path(r).replace(":str", "")): r.name for r in ROUTES.values()}

    async def measure(scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                routed = cast("dict[str, Any]", scope)
                route = names.get((routed["method"], routed.get("path_template", "")), "other")
                observe(route, message["status"], time.perf_counter() - started)
            await send(message)

        await app(scope, receive, sending)

    return measure
