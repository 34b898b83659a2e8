"""Serving the web console's files."""

from litestar.handlers import HTTPRouteHandler


def console() -> list[HTTPRouteHandler]:
    return []
