"""Limits on a request as it arrives. uvicorn's own protocol takes any size, at any speed."""

import asyncio
import math
import time

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from ...domain.core.refusals import Malformed, Refusal
from ...services.engine.codec import encode
from ...services.engine.errors import TooFast, TooSlow
from ..api import problems, wire

HEAD_TIME = 10  # seconds to send a request's line and headers
BODY_TIME = 20  # seconds to send its body, besides those earned at `BODY_RATE`
BODY_RATE = 16 * 1024  # bytes that earn another second
MOST_PIPELINED = 100


class BoundedProtocol(HttpToolsProtocol):
    """`due` is the deadline for the current request to arrive in full. `Listener` enforces it."""

    due = math.inf
    _unparsed = 0  # bytes of an unfinished head, or of trailers, which the parser holds
    _refusal: Refusal | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        super().connection_made(transport)
        self.due = time.monotonic() + HEAD_TIME

    def data_received(self, data: bytes) -> None:
        if self.due == math.inf:
            self.due = time.monotonic() + HEAD_TIME
        self._unparsed += len(data)
        super().data_received(data)
        if self._unparsed > wire.LONGEST_URL + wire.LARGEST_HEADERS:
            too_long = len(getattr(self, "url", b"")) > wire.LONGEST_URL
            self.refuse(wire.url_too_long() if too_long else wire.headers_too_large())

    def on_headers_complete(self) -> None:
        try:
            wire.check_head(self.url, self.headers)
            if len(self.pipeline) >= MOST_PIPELINED:
                raise TooFast(
                    "busy", f"A connection has {MOST_PIPELINED} requests waiting at most."
                )
        except Refusal as refusal:
            self._refusal = refusal
            raise  # this stops the parser, and uvicorn calls `send_400_response`
        self.due, self._unparsed = time.monotonic() + BODY_TIME, 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._unparsed = 0
        if not self.cycle.response_complete:  # a body that was refused earns no time
            self.due += len(body) / BODY_RATE
        super().on_body(body)

    def on_message_complete(self) -> None:
        self.due, self._unparsed = math.inf, 0
        super().on_message_complete()

    def send_400_response(self, msg: str) -> None:
        self.refuse(self._refusal or Malformed("That is not an HTTP request."))

    def time_out(self) -> None:
        limits = f"{HEAD_TIME} seconds for its headers, and {BODY_TIME} for its body"
        self.refuse(TooSlow(f"A request has {limits}, with one more for each {BODY_RATE:,} bytes."))

    def refuse(self, refusal: Refusal) -> None:
        """Answer with a problem and hang up. In the middle of another answer, only hang up."""
        answering = self.cycle and self.cycle.response_started and not self.cycle.response_complete
        if not (answering or self.pipeline or self.transport.is_closing()):
            problem = problems.explained(refusal)
            head = f"content-type: {problems.MEDIA_TYPE}\r\nconnection: close\r\n"
            body = encode(problem)
            self.transport.write(
                b"%b%bcontent-length: %d\r\n\r\n%b"
                % (STATUS_LINE[problem["status"]], head.encode(), len(body), body)
            )
        self.due = math.inf
        self.transport.close()
