"""Requests over NATS, answered by the same routes as over HTTP."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from importlib.metadata import version
from typing import Any

from nats import micro
from nats.aio.client import Client
from nats.errors import Error as NatsError
from nats.micro.request import Request as Asked

from ...domain.core.values import Name, Value
from ...services.engine.codec import encode
from ...services.engine.decoding import parse_json, read
from ...services.engine.errors import TooLarge
from ..api import problems
from ..api.dispatcher import Dispatcher
from ..api.gateway import check_size
from ..api.registry import ROUTES
from ..api.routes import Request, Route
from ..api.wire import caller_of, query_of
from .relay import HEADER_ROOM
from .subjects import REQUEST_SUBJECT, REQUESTS, SERVICE

AT_ONCE = 256  # further requests wait in the subscription, which has a bound of its own

Observer = Callable[[str, int, float], None]  # a route's name, the status, and the seconds taken


class WhichSheet(Value):
    """The body of a request for a sheet, since a name cannot go in a subject."""

    character: Name


class Commands:
    def __init__(self, dispatcher: Dispatcher, observe: Observer) -> None:
        self._dispatcher, self._observe = dispatcher, observe
        self._room = asyncio.Semaphore(AT_ONCE)
        self._tasks = set[asyncio.Task[None]]()

    @asynccontextmanager
    async def serving(self, client: Client) -> AsyncGenerator[None]:
        """Answer on this connection. On leaving, finish the requests that were taken."""
        service = await micro.add_service(  # pyright: ignore[reportUnknownMemberType]
            client,
            name=SERVICE,
            version=version("kiledger"),
            description="Commands and sheets of tabletop campaigns",
            queue_group=SERVICE,
        )
        try:
            for word, name in REQUESTS.items():
                await service.add_endpoint(
                    name=word,
                    subject=REQUEST_SUBJECT.format(request=word, campaign="*"),
                    handler=partial(self._take, ROUTES[name], client.max_payload),
                )
            await client.flush()
            yield
        finally:
            with suppress(NatsError, OSError):
                await asyncio.wait_for(service.stop(), 2)
            if self._tasks:
                await asyncio.wait(self._tasks)

    async def _take(self, route: Route, limit: int, asked: Asked) -> None:
        # An endpoint waits for its handler, so one slow request would hold up every campaign.
        await self._room.acquire()
        task = asyncio.create_task(self._answer(route, limit, asked))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: self._room.release())

    async def _answer(self, route: Route, limit: int, asked: Asked) -> None:
        started, problem = time.perf_counter(), dict[str, Any]()
        try:
            body = encode(await self._dispatcher.handle(route, _request(route, asked)))
            if len(body) + HEADER_ROOM > limit:
                raise TooLarge("The answer is over the broker's max_payload: ask over HTTP.")
        except Exception as error:
            body = encode(problem := problems.problem_of(error))
        status = problem.get("status", route.status)
        self._observe(route.name, status, time.perf_counter() - started)
        with suppress(NatsError, OSError, ValueError):  # the broker is gone, or no reply is wanted
            if problem:
                headers = {"Content-Type": problems.MEDIA_TYPE}
                await asked.respond_error(str(status), problem["code"], body, headers)
            else:
                await asked.respond(body, {"Content-Type": route.media_type})


def _request(route: Route, asked: Asked) -> Request:
    check_size(route, len(asked.data))
    headers = {name.lower(): value for name, value in (asked.headers or {}).items()}
    path = {"campaign": asked.subject.rpartition(".")[2]}
    if "{character}" in route.path:
        path["character"] = read(parse_json(asked.data), WhichSheet).character
    query = query_of(headers.get("query", "").removeprefix("?"))
    return Request(caller_of(headers), path, query, asked.data, headers.get("idempotency-key"))
