"""Files that are served as they are, each read once and then checked by its ETag."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from litestar import Response

from .transport import HttpRequest, etag

# `mimetypes` depends on the machine's settings, and browsers refuse a script of the wrong type.
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".ts": "text/plain",
}

HEADERS = {
    "Cache-Control": "no-cache",  # so that an upgrade never mixes old modules with new
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class File:
    content: bytes
    media_type: str
    etag: str

    def serve(self, request: HttpRequest, headers: Mapping[str, str]) -> Response[bytes]:
        headers = {**HEADERS, **headers, "ETag": self.etag}
        if self.etag in request.headers.get("if-none-match", ""):
            return Response(b"", status_code=304, headers=headers)
        return Response(self.content, media_type=self.media_type, headers=headers)


@cache
def read(path: Path) -> File:
    content = path.read_bytes()
    return File(content, MEDIA_TYPES[path.suffix], etag(content))
