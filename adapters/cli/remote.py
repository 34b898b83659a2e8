"""The backend for a server. Unlike the client it tries only once, since someone is waiting."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import parse_qsl, quote, urlsplit

import httpx
import msgspec

from ...domain.core.refusals import Malformed
from ...services.engine.errors import Unavailable
from ..api.problems import MEDIA_TYPE, Problem, problem
from ..api.routes import Request, Route
from .backend import Backend, Target

_REPLY_LOST = httpx.ReadError, httpx.ReadTimeout, httpx.RemoteProtocolError


def read_link(server: str) -> tuple[str, dict[str, str]]:
    """A server's URL, and the campaign and token that follow it in a member's link."""
    url, _, fragment = server.strip().partition("#")
    url = url if "://" in url else f"http://{url}"
    try:
        _ = urlsplit(url).port  # raises above 65535, where the resolver would wrap around
    except ValueError as error:
        raise Malformed(f"{url} is not a server's address: {error}.") from None
    return url.rstrip("/"), dict(parse_qsl(fragment))


class RemoteBackend(Backend):
    def __init__(self, url: str, token: str | None, target: Target) -> None:
        super().__init__(target)
        self.url, self.token = url, token
        headers = {"Authorization": f"Bearer {quote(token, errors='replace')}"} if token else {}
        headers |= {"On-Behalf-Of": quote(target.member, errors="replace")} if target.member else {}
        self._http = httpx.Client(headers=headers, timeout=httpx.Timeout(10, read=300))

    def campaign(self) -> str:
        if self.target.campaign is None:
            raise Malformed("Give a member's link as --server, or the campaign's id as --campaign.")
        return self.target.campaign

    def _send(self, route: Route, request: Request) -> Any:
        if route.media_type != "application/json":
            return self._download(route, request)
        with self._exchange(route, request) as reply:
            return msgspec.json.decode(reply.read())

    def _download(self, route: Route, request: Request) -> Iterator[bytes]:
        with self._exchange(route, request) as reply:
            yield from reply.iter_bytes()

    @contextmanager
    def _exchange(self, route: Route, request: Request) -> Generator[httpx.Response]:
        url, body = f"{self.url}{route.url(request.path)}", request.upload or request.body
        headers = {"Idempotency-Key": request.key} if request.key else {}
        try:
            with self._http.stream(
                route.method, url, params=request.query, content=body, headers=headers
            ) as reply:
                if reply.headers.get("content-type", "").startswith(MEDIA_TYPE):
                    raise Problem(msgspec.json.decode(reply.read()))
                if not reply.is_success:
                    detail = f"{self.url} answered {reply.status_code}: is it a kiledger server?"
                    raise Problem(problem(502, "not_kiledger", detail))
                yield reply
        except (httpx.HTTPError, httpx.InvalidURL, msgspec.DecodeError) as error:
            detail = f"No answer from a kiledger server at {self.url}: {error}"
            if route.writes and isinstance(error, _REPLY_LOST):
                detail += "\nIt may have been recorded all the same: look before you send it again."
            raise Unavailable(detail) from None

    def close(self) -> None:
        self._http.close()
