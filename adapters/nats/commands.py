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
from nats.micro.request import Request as NatsRequest

from ...domain.core.values import Name, Value
from ...services.engine.codec import encode
from ...services.engine.decoding import parse_json, read
from ...services.engine.errors import TooLarge
from ..api import problems
from ..api.dispatcher import Dispatcher
from ..api.gateway import check_size
from ..api.registry import ROUTES
from ..api.routes import Request, Route
from ..api.wire import caller_of, check_head, key_of, query_of
from .connection import flush
from .relay import HEADER_ROOM
from .statistics import Statistics
from .subjects import REQUESTS, SERVICE, request_subject

# Higher than any one campaign's queues can hold, so that no campaign takes every slot. Further
# requests wait in the subscription, which has its own limit.
MOST_IN_FLIGHT = 8192

Observer = Callable[[str, int, float], None]  # a route's name, the status, and the seconds taken


class WhichSheet(Value):
    """The body of a request for a sheet, since a name cannot go in a subject."""

    character: Name


class Commands:
    def __init__(self, dispatcher: Dispatcher, observe: Observer) -> None:
        self._dispatcher, self._observe = dispatcher, observe
        self._slots = asyncio.Semaphore(MOST_IN_FLIGHT)
        self._tasks = set[asyncio.Task[None]]()

    @asynccontextmanager
    async def serving(self, client: Client) -> AsyncGenerator[None]:
        """Answer requests on this connection. On exit, finish those already accepted."""
        self._statistics = Statistics()  # reset for each connection, like nats.micro's own
        service = await micro.add_service(  # pyright: ignore[reportUnknownMemberType]
            client,
            name=SERVICE,
            version=version("kiledger"),
            description="Commands and sheets of tabletop campaigns",
            queue_group=SERVICE,
            stats_handler=self._statistics.correct,
        )
        try:
            for word, name in REQUESTS.items():
                await service.add_endpoint(
                    name=word,
                    subject=request_subject(word).format(campaign="*", system="*"),
                    handler=partial(self._accept, ROUTES[name], client.max_payload),
                )
            await flush(client)
            yield
        finally:
            with suppress(NatsError, OSError):
                await asyncio.wait_for(service.stop(), 2)
            if self._tasks:
                await asyncio.wait(self._tasks)

    async def _accept(self, route: Route, limit: int, message: NatsRequest) -> None:
        # nats-py handles an endpoint's requests in turn. A task for each lets them overlap.
        await self._slots.acquire()
        task = asyncio.create_task(self._answer(route, limit, message))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: self._slots.release())

    async def _answer(self, route: Route, limit: int, message: NatsRequest) -> None:
        started, problem = time.perf_counter(), dict[str, Any]()
        try:
            body = encode(await self._dispatcher.handle(route, _request(route, message)))
            if len(body) + HEADER_ROOM > limit:
                raise TooLarge("The answer is over the broker's max_payload: ask over HTTP.")
        except Exception as error:
            body = encode(problem := problems.problem_of(error))
        status = problem.get("status", route.status)
        self._observe(route.name, status, seconds := time.perf_counter() - started)
        self._statistics.answered(route.name, seconds, problem.get("code"))
        with suppress(NatsError, OSError, ValueError):  # the broker is gone, or no reply is wanted
            if problem:
                headers = {"Content-Type": problems.MEDIA_TYPE}
                await message.respond_error(str(status), problem["code"], body, headers)
            else:
                await message.respond(body, {"Content-Type": route.media_type})


def _request(route: Route, message: NatsRequest) -> Request:
    check_size(route, len(message.data))
    headers = {name.lower(): value for name, value in (message.headers or {}).items()}
    query = headers.pop("query", "").removeprefix("?")
    check_head(query.encode(), [(name.encode(), value.encode()) for name, value in headers.items()])
    path = {
        "system" if "{system}" in route.path else "campaign": message.subject.rpartition(".")[2]
    }
    if "{character}" in route.path:
        path["character"] = read(parse_json(message.data), WhichSheet).character
    return Request(caller_of(headers), path, query_of(query), message.data, key_of(headers))
