"""Making a request, and making it again when that is safe."""

import asyncio
import random
import string
import time
from collections.abc import AsyncGenerator, AsyncIterable, Iterator, Mapping
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

import httpx
import msgspec

from ..api.calling import parameters
from ..api.problems import MEDIA_TYPE, Problem, problem
from ..api.routes import Route

# After one of these, no byte of the request has left this machine.
_UNSENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
# A proxy's ways of saying that the service behind it is away.
_AWAY = (502, 503, 504)


@dataclass(frozen=True)
class Patience:
    """How long a client waits, in seconds."""

    retrying: float = 30  # no new try starts later than this after the first; 0 for one try
    reply: float = 120  # for the next byte of a reply
    silence: float = 45  # for the next byte of a stream, heartbeats included
    first_pause: float = 0.2
    longest_pause: float = 5

    def pauses(self) -> Iterator[float]:
        """Pauses that double, with jitter so that clients do not all come back at once."""
        pause = self.first_pause
        while True:
            yield random.uniform(pause / 2, pause)
            pause = min(2 * pause, self.longest_pause)


class Unreachable(Problem):
    """No answer came from the service. If `sent`, a write may or may not have been recorded."""

    def __init__(self, detail: str, *, sent: bool = True) -> None:
        super().__init__(problem(503, "unreachable", detail))
        self.sent = sent


@dataclass(frozen=True)
class Ask:
    """One call of a route. Sending it twice does no harm if it is `repeatable`."""

    route: Route
    token: str | None = field(default=None, repr=False)
    path: Mapping[str, object] = field(default_factory=dict[str, object])
    query: Mapping[str, object] = field(default_factory=dict[str, object])
    body: bytes | AsyncIterable[bytes] = b""
    on_behalf_of: str | None = None
    key: str | None = None
    repeatable: bool = False

    def headers(self) -> dict[str, str]:
        """The request's headers, percent-encoded so that any text fits in one."""
        sent = "application/x-ndjson" if self.route.uploads else "application/json"
        headers = {
            "Authorization": self.token and f"Bearer {_ascii(self.token.strip())}",
            "On-Behalf-Of": None if self.on_behalf_of is None else quote(self.on_behalf_of),
            "Idempotency-Key": self.key and _ascii(self.key),
            "Content-Type": sent if self.body else None,
        }
        return {name: value for name, value in headers.items() if value is not None}

    def may_follow(self, failure: Problem) -> bool:
        """Whether a retry after this failure is both safe and of use."""
        if not isinstance(self.body, bytes):
            return False  # a stream cannot be read twice
        if failure.status == 429 or (isinstance(failure, Unreachable) and not failure.sent):
            return True
        return failure.status == 503 and self.repeatable


class Wire:
    def __init__(self, url: str, http: httpx.AsyncClient, patience: Patience) -> None:
        self.url, self.http, self.patience = url, http, patience

    async def call(self, ask: Ask) -> Any:
        """The reply as plain JSON."""
        data = await self.whole(ask)
        try:
            return msgspec.json.decode(data)
        except (msgspec.DecodeError, UnicodeError):
            raise self.stranger("something other than JSON") from None

    async def whole(self, ask: Ask) -> bytes:
        tries = _Tries(ask, self.patience)
        while True:
            try:
                return b"".join([chunk async for chunk in self.once(ask, self.patience.reply)])
            except Problem as failure:
                await tries.wait_or_raise(failure)

    async def download(self, ask: Ask) -> AsyncGenerator[bytes]:
        """A reply in chunks.

        It is retried only before the first byte, since chunks handed on cannot be taken back.
        """
        tries, begun = _Tries(ask, self.patience), False
        while True:
            try:
                async with aclosing(self.once(ask, self.patience.reply)) as chunks:
                    async for chunk in chunks:
                        begun = True
                        yield chunk
                return
            except Problem as failure:
                if begun:
                    raise
                await tries.wait_or_raise(failure)

    async def once(self, ask: Ask, timeout: float) -> AsyncGenerator[bytes]:  # noqa: ASYNC109
        try:
            async with self.http.stream(
                ask.route.method,
                self.url + ask.route.url(ask.path),
                params=parameters(ask.query),
                headers=ask.headers(),
                content=ask.body,
                timeout=httpx.Timeout(timeout, connect=10),
            ) as reply:
                await self._check(reply, ask.route)
                async for chunk in reply.aiter_bytes():
                    yield chunk
        except httpx.RequestError as error:
            detail = f"No answer from {self.url}: {str(error) or type(error).__name__}"
            raise Unreachable(detail, sent=not isinstance(error, _UNSENT)) from error

    async def _check(self, reply: httpx.Response, route: Route) -> None:
        kind = reply.headers.get("content-type", "").partition(";")[0]
        if reply.is_success and route.media_type.startswith(kind or "?"):
            return
        failure = self._failure(reply.status_code, kind, await reply.aread())
        if (seconds := reply.headers.get("retry-after", "")).isdecimal():
            failure.body["retry_after"] = int(seconds)
        raise failure

    def _failure(self, status: int, kind: str, body: bytes) -> Problem:
        if kind == MEDIA_TYPE:
            with suppress(msgspec.DecodeError, UnicodeError, KeyError, TypeError):
                return Problem(msgspec.json.decode(body))
        if status in _AWAY:
            return Unreachable(f"{self.url} answered {status}.")
        if status in (413, 429):
            code = "too_large" if status == 413 else "rate_limit"
            return Problem(problem(status, code, f"A proxy at {self.url} answered {status}."))
        return self.stranger(f"{status} {kind}".strip())

    def stranger(self, answer: str) -> Problem:
        detail = f"{self.url} answered {answer}: is it a kiledger server?"
        return Problem(problem(502, "not_kiledger", detail))


class _Tries:
    def __init__(self, ask: Ask, patience: Patience) -> None:
        self._ask, self._pauses = ask, patience.pauses()
        self._deadline = time.monotonic() + patience.retrying
        self._maybe_recorded: Problem | None = None

    async def wait_or_raise(self, failure: Problem) -> None:
        if not self._ask.may_follow(failure):
            raise failure
        # If any try may have been recorded, report that failure rather than the last.
        if failure.status == 503 and getattr(failure, "sent", True):
            self._maybe_recorded = failure
        pause = pause_after(failure, self._pauses)
        if time.monotonic() + pause >= self._deadline:
            failure = self._maybe_recorded or failure
            if self._ask.key:
                failure.body["key"] = self._ask.key
            raise failure
        await asyncio.sleep(pause)


def pause_after(failure: Problem, pauses: Iterator[float]) -> float:
    return max(next(pauses), failure.body.get("retry_after", 0))


def _ascii(text: str) -> str:
    return quote(text, safe=string.punctuation)
