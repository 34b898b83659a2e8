"""Serving the web console's files."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from litestar import Response, get
from litestar.exceptions import NotFoundException
from litestar.handlers import HTTPRouteHandler

from .transport import HttpRequest

FOLDER = Path(__file__).parent.parent / "console"

# `mimetypes` depends on the machine's settings, and browsers refuse a script of the wrong type.
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}

POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",  # the browser itself refuses to parse text as markup
    "trusted-types 'none'",
)

HEADERS = {
    "Content-Security-Policy": "; ".join(POLICY),
    "Cache-Control": "no-cache",  # so that an upgrade never mixes old modules with new
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class _File:
    content: bytes
    media_type: str
    etag: str


def _read(path: Path) -> _File:
    content = path.read_bytes()
    return _File(content, MEDIA_TYPES[path.suffix], f'"{hashlib.sha256(content).hexdigest()[:20]}"')


@cache
def _files() -> dict[str, _File]:
    """The console's files by path, read once so that no request reaches the file system."""
    paths = (path for path in FOLDER.rglob("*") if path.suffix in MEDIA_TYPES)
    return {f"/{path.relative_to(FOLDER).as_posix()}": _read(path) for path in paths}


def _serve(request: HttpRequest, name: str) -> Response[bytes]:
    file = _files().get(name)
    if file is None:
        raise NotFoundException
    headers = HEADERS | {"ETag": file.etag}
    if file.etag in request.headers.get("if-none-match", ""):
        return Response(b"", status_code=304, headers=headers)
    return Response(file.content, media_type=file.media_type, headers=headers)


def console() -> list[HTTPRouteHandler]:
    @get("/")
    async def page(request: HttpRequest) -> Response[bytes]:
        return _serve(request, "/index.html")

    @get("/console/{name:path}")
    async def part(request: HttpRequest) -> Response[bytes]:
        return _serve(request, request.path_params["name"])

    return [page, part]
