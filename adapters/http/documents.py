"""Serving the documents that describe the API."""

from functools import cache

from litestar import Response, get
from litestar.handlers import HTTPRouteHandler

from ...services.engine.codec import encode


def documents() -> list[HTTPRouteHandler]:
    # These run on a thread, because the first request for each document loads every game.
    @get("/openapi.json", sync_to_thread=True)
    def over_http() -> Response[bytes]:
        return Response(_openapi(), media_type="application/json")

    @get("/asyncapi.json", sync_to_thread=True)
    def over_nats() -> Response[bytes]:
        return Response(_asyncapi(), media_type="application/json")

    return [over_http, over_nats]


@cache
def _openapi() -> bytes:
    from ..documents.openapi import openapi

    return encode(openapi())


@cache
def _asyncapi() -> bytes:
    from ..documents.asyncapi import asyncapi

    return encode(asyncapi())
