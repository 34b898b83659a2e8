"""`HEAD`, for every address that answers `GET`."""

from typing import Any, cast

from litestar.types import ASGIApp, Message, Receive, Scope, Send


def answering_head(app: ASGIApp) -> ASGIApp:
    """End the answer after its headers. A stream or download sees a hang-up, and stops."""

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        if cast("dict[str, Any]", scope).get("method") != "HEAD":
            return await app(scope, receive, send)

        async def headers_only(message: Message) -> None:
            if message["type"] == "http.response.start":
                await send(message)
                await send({"type": "http.response.body", "body": b"", "more_body": False})

        # Copy the scope: uvicorn must still see HEAD in its own, or it would expect a body.
        return await app(cast("Scope", {**scope, "method": "GET"}), receive, headers_only)

    return route
