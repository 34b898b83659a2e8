"""Server-sent events: the handler that keeps `follow_entries` open."""

from functools import partial

from litestar import get
from litestar.handlers import HTTPRouteHandler
from litestar.response.streaming import ASGIStreamingResponse
from litestar.types import ASGIApp, Receive, Scope, Send
from msgspec.structs import replace

from ...domain.core.refusals import Malformed
from ...domain.core.values import without
from ...services.playing import passes
from ..api.dispatcher import Dispatcher
from ..api.gateway import Gateway
from ..api.live import Following, follow_entries
from ..api.routes import Call, Nothing, Request
from .feeds import Feeds
from .transport import HEADERS, HttpRequest, headers_of, litestar_path, request_of

UNBUFFERED = {"X-Accel-Buffering": "no"}  # or nginx would hold events back


def stream(dispatcher: Dispatcher, feeds: Feeds) -> HTTPRouteHandler:
    gateway = dispatcher.gateway

    @get(litestar_path(follow_entries))
    async def follow(request: HttpRequest) -> ASGIApp:
        headers = headers_of(request.scope)
        asked = _resumed(request_of(request.scope, headers), headers.get("last-event-id"))
        call = await dispatcher.read(asked, partial(_open, gateway, asked))
        asked = call.request

        async def respond(scope: Scope, receive: Receive, send: Send) -> None:
            with feeds.reserve(asked):
                response = ASGIStreamingResponse(
                    iterator=await feeds.follow(asked, call.query),
                    media_type=follow_entries.media_type,
                    headers=HEADERS | UNBUFFERED,
                )
                await response(scope, receive, send)

        return respond

    return follow


def _open(gateway: Gateway, request: Request) -> Call[Following, Nothing]:
    ledger = gateway.ledger
    if (ticket := request.query.get("ticket")) is not None:
        loaded = ledger.load(request.path["campaign"])
        request = replace(request, caller=passes.redeem(loaded, ticket, ledger.world))
    return gateway.open(follow_entries, request, ledger.load, "")


def _resumed(request: Request, last_event_id: str | None) -> Request:
    """`Last-Event-ID` overrides `after`, since a client reconnects with its original URL."""
    if not last_event_id:
        return request
    if not last_event_id.isdecimal():
        raise Malformed("Last-Event-ID is the number of an entry.")
    moved_on = last_event_id != request.query.get("after")  # then `hash` no longer applies
    query = without(request.query, "hash") if moved_on else request.query
    return replace(request, query={**query, "after": last_event_id})
