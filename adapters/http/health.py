"""What an operator's probes ask."""

import asyncio
from typing import Any

from litestar import get
from litestar.handlers import HTTPRouteHandler

from ...services.ports import Store


def probes(store: Store) -> list[HTTPRouteHandler]:
    @get("/healthz")
    async def alive() -> dict[str, Any]:
        return {"status": "ok"}

    @get("/readyz")
    async def ready() -> dict[str, Any]:
        await asyncio.to_thread(store.log_end)
        return {"status": "ready"}

    return [alive, ready]
