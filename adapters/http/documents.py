"""Serving the documents that describe the API."""

from litestar.handlers import HTTPRouteHandler


def documents() -> list[HTTPRouteHandler]:
    return []
