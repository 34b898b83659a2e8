"""Showing entries as they come: from a server's stream, or by polling a store."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from ...domain.core.refusals import Conflict, Refusal
from ...domain.core.values import plain
from ...services.engine.errors import Unavailable
from ..api.campaigns import get_campaign
from ..api.problems import Problem
from .backend import Backend
from .paging import entries
from .terminal import body_of, warn
from .views.text import Json

T = TypeVar("T")

POLL_INTERVAL = 0.25  # seconds
LONGEST_PAUSE = 5


def follow(backend: Backend, filters: Json, after: int, show: Callable[[Json], None]) -> None:
    """Show each entry above `after` that passes the filters, once, and for ever."""

    def show_between(low: int, high: int) -> None:
        span = {**filters, "after": low, "before": high + 1}
        for entry in _patiently(lambda: list(entries(backend, span))):
            show(entry)

    def arrived(entry: Json) -> None:
        if filters.keys() - {"include"}:
            show_between(entry["number"] - 1, entry["number"])  # the stream has no filters
        else:
            show(entry)

    if backend.url:
        _stream(backend.url, backend, after, arrived, changes="include" in filters)
    while True:
        last = _patiently(lambda: backend.call(get_campaign)["entry"])
        if last < after:  # else the entries up to `after` would be skipped
            raise Conflict(
                "stale", f"The last entry is {last}, not {after}: was the store restored?"
            )
        if last > after:
            show_between(after, last)
            after = last
        time.sleep(POLL_INTERVAL)


def _stream(
    url: str, backend: Backend, after: int, show: Callable[[Any], None], *, changes: bool
) -> None:
    import asyncio

    from ..client import Client

    async def listen() -> None:
        async with Client(url) as client:
            campaign = client.campaign(backend.campaign(), backend.token)
            if backend.target.member:
                campaign = campaign.on_behalf_of(backend.target.member)
            if backend.target.table_view:
                campaign = campaign.table_view()
            async for entry in campaign.follow(after=after, changes=changes):
                show(plain(entry))

    asyncio.run(listen())


def _patiently(read: Callable[[], T]) -> T:
    """Wait for a store or a server that has gone away to come back."""
    attempts = 0
    while True:
        try:
            return read()
        except (Problem, Refusal) as error:
            if body_of(error)["status"] not in (429, 502, 503, 504):
                raise
        except Unavailable:
            pass
        if not attempts:
            warn("No answer just now; trying again.")
        attempts += 1
        time.sleep(min(LONGEST_PAUSE, POLL_INTERVAL * attempts))
