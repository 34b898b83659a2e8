"""One Litestar handler for each route of the API."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from tempfile import TemporaryFile
from typing import Any
from urllib.parse import unquote

import litestar
from litestar.exceptions import HTTPException
from litestar.handlers import HTTPRouteHandler
from litestar.response import Stream
from litestar.types import ASGIApp, Receive, Scope, Send

from ...services.codec import encode
from ..api import problems
from ..api.dispatcher import Dispatcher
from ..api.gateway import check_size
from ..api.routes import Download, Request, Route
from ..api.wire import caller_of, query_of

HttpRequest = litestar.Request[Any, Any, Any]
HttpResponse = litestar.Response[Any]

# Every reply is for one token's eyes, and none is a page.
HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


def handler(route: Route, dispatcher: Dispatcher) -> HTTPRouteHandler:
    async def handle(request: HttpRequest) -> HttpResponse:
        call = request_of(request)
        if route.uploads:
            result = await _with_upload(route, call, request, dispatcher)
        else:
            body = b"".join([chunk async for chunk in _chunks(route, request)])
            result = await dispatcher.handle(route, replace(call, body=body))
        if isinstance(result, Download):
            saved = {"Content-Disposition": f'attachment; filename="{result.filename}"'}
            chunks = dispatcher.pull(call, result.chunks)
            return Stream(chunks, media_type=route.media_type, headers=HEADERS | saved)
        return HttpResponse(
            encode(result), status_code=route.status, media_type=route.media_type, headers=HEADERS
        )

    method: Any = route.method
    declare = HTTPRouteHandler(
        litestar_path(route),
        http_method=method,
        status_code=route.status,
        request_max_body_size=None,
    )
    return declare(handle)


def litestar_path(route: Route) -> str:
    return "/v1" + route.path.replace("}", ":str}")


def keeping_slashes(app: ASGIApp) -> ASGIApp:
    """Litestar routes on the decoded path, where the slash in `Mei / Ember` would end the name."""

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        parts = map(unquote, scope["raw_path"].split(b"/"))
        scope["path"] = "/".join(part.replace("%", "%25").replace("/", "%2F") for part in parts)
        await app(scope, receive, send)

    return route


def request_of(request: HttpRequest) -> Request:
    """All but the body."""
    headers = request.headers
    path = {name: unquote(part) for name, part in request.path_params.items()}
    query = query_of(request.scope["query_string"].decode(errors="replace"))
    return Request(caller_of(headers), path, query, key=headers.get("idempotency-key"))


async def _chunks(route: Route, request: HttpRequest) -> AsyncIterator[bytes]:
    if route.method != "POST":
        return
    declared, size = request.headers.get("content-length", ""), 0
    check_size(route, int(declared) if declared.isdecimal() else 0)
    async for chunk in request.stream():
        check_size(route, size := size + len(chunk))
        yield chunk


async def _with_upload(
    route: Route, call: Request, request: HttpRequest, dispatcher: Dispatcher
) -> Any:
    gateway = dispatcher.gateway
    # Before a byte is spooled, so that a stranger cannot fill the disk.
    await asyncio.to_thread(gateway.admit, route, call, gateway.ledger.book)
    with TemporaryFile() as spool:
        async for chunk in _chunks(route, request):
            spool.write(chunk)
        spool.seek(0)
        return await dispatcher.handle(route, replace(call, upload=spool))


def explain(_: HttpRequest, error: Exception) -> HttpResponse:
    if isinstance(error, HTTPException) and error.status_code < 500:
        code = {404: "unknown_route", 405: "wrong_method"}.get(error.status_code, "malformed")
        problem = problems.problem(error.status_code, code, f"{error.detail.rstrip('.')}.")
        headers = HEADERS | (error.headers or {})
    else:
        problem, headers = problems.problem_of(error), dict(HEADERS)
    if problem["status"] == 401:
        headers["WWW-Authenticate"] = "Bearer"
    if problem["status"] in (429, 503):
        headers["Retry-After"] = "1"
    status = problem["status"]
    return HttpResponse(
        encode(problem), status_code=status, media_type=problems.MEDIA_TYPE, headers=headers
    )
