"""The routes of the API over HTTP.

Litestar finds the route. The rest is plain ASGI: the gateway decodes and validates requests, so
Litestar's request and response objects would only slow a command down.
"""

from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

import litestar
from litestar.exceptions import HTTPException
from litestar.handlers import HTTPRouteHandler
from litestar.response.streaming import ASGIStreamingResponse
from litestar.types import ASGIApp, Receive, Scope, Send
from msgspec.structs import replace

from ...domain.core.refusals import Malformed
from ...services.archiving.temporary import temporary_file
from ...services.engine.codec import encode
from ...services.engine.hashing import digest
from ..api import problems
from ..api.dispatcher import Dispatcher
from ..api.gateway import check_size
from ..api.routes import WITH_A_BODY, Download, Request, Route
from ..api.wire import caller_of, key_of, query_of

HttpRequest = litestar.Request[Any, Any, Any]
HttpResponse = litestar.Response[Any]

# Replies depend on the token, so none may be cached. Nor may a browser take one for HTML.
HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_RAW_HEADERS = [(name.lower().encode(), value.encode()) for name, value in HEADERS.items()]


def handler(route: Route, dispatcher: Dispatcher) -> HTTPRouteHandler:
    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        headers = headers_of(scope)
        request, body = request_of(scope, headers), _body(route, headers, receive)
        if route.method != "GET":
            await dispatcher.refuse_stranger(route, request)
        if route.uploads:
            result = await _with_upload(route, request, body, dispatcher)
        else:
            whole = b"".join([chunk async for chunk in body])
            result = await dispatcher.handle(route, replace(request, body=whole))
        if isinstance(result, Download):
            chunks = dispatcher.pull(request, result.chunks)
            await _download(route, result.filename, chunks)(scope, receive, send)
        else:
            await _reply(route, encode(result), headers.get("if-none-match", ""), send)

    async def handle() -> ASGIApp:
        return respond

    method: Any = route.method
    # `respond` sets the real status. Litestar's default for DELETE, 204, allows no body.
    return HTTPRouteHandler(litestar_path(route), http_method=method, status_code=200)(handle)


def etag(content: bytes) -> str:
    return f'"{digest(content)[:20]}"'


def litestar_path(route: Route) -> str:
    return "/v1" + route.path.replace("}", ":str}")


def keeping_slashes(app: ASGIApp) -> ASGIApp:
    """Keep `%2F` encoded while Litestar routes, or the slash in `Mei / Ember` would split it."""

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        if b"%" in scope["raw_path"]:
            parts = map(unquote, scope["raw_path"].split(b"/"))
            scope["path"] = "/".join(p.replace("%", "%25").replace("/", "%2F") for p in parts)
        await app(scope, receive, send)

    return route


def headers_of(scope: Scope) -> dict[str, str]:
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    if name := headers.get("on-behalf-of"):
        # Release 1.0 took a name unescaped: in Latin-1 from a browser, and in UTF-8 from curl.
        with suppress(UnicodeDecodeError):
            headers["on-behalf-of"] = name.encode("latin-1").decode()
    return headers


def request_of(scope: Scope, headers: Mapping[str, str]) -> Request:
    """The request without its body, which is read later."""
    path = {name: unquote(part) for name, part in scope["path_params"].items()}
    query = query_of(scope["query_string"].decode(errors="replace"))
    return Request(caller_of(headers), path, query, key=key_of(headers))


async def _body(route: Route, headers: Mapping[str, str], receive: Receive) -> AsyncIterator[bytes]:
    if route.method not in WITH_A_BODY:
        return
    declared, size, more = headers.get("content-length", ""), 0, True
    check_size(route, int(declared) if declared.isdecimal() else 0)
    while more:
        message = await receive()
        if message["type"] != "http.request":
            raise Malformed("The connection closed before the body ended.")
        check_size(route, size := size + len(message["body"]))
        yield message["body"]
        more = message["more_body"]


async def _with_upload(
    route: Route, request: Request, body: AsyncIterator[bytes], dispatcher: Dispatcher
) -> Any:
    with temporary_file() as spool:
        async for chunk in body:
            spool.write(chunk)
        spool.seek(0)
        return await dispatcher.handle(route, replace(request, upload=spool))


async def _reply(route: Route, body: bytes, if_none_match: str, send: Send) -> None:
    about = [(b"content-type", route.media_type.encode()), (b"content-length", b"%d" % len(body))]
    status, headers = route.status, [*_RAW_HEADERS]
    if route.tagged:
        headers.append((b"etag", (tag := etag(body)).encode()))
        if tag in if_none_match or if_none_match == "*":
            status, about, body = 304, [], b""
    await send({"type": "http.response.start", "status": status, "headers": headers + about})
    await send({"type": "http.response.body", "body": body, "more_body": False})


def _download(route: Route, filename: str, chunks: AsyncIterator[bytes]) -> ASGIApp:
    headers = HEADERS | {"Content-Disposition": f'attachment; filename="{filename}"'}
    return ASGIStreamingResponse(iterator=chunks, media_type=route.media_type, headers=headers)


def problem_response(_: HttpRequest, error: Exception) -> HttpResponse:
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
