"""Serving the web console's files, and its transport as a module for other front-ends."""

from functools import cache
from pathlib import Path

from litestar import Response, get
from litestar.exceptions import NotFoundException
from litestar.handlers import HTTPRouteHandler

from .files import MEDIA_TYPES, File, read
from .transport import HttpRequest

FOLDER = Path(__file__).parent.parent / "console"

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

HEADERS = {"Content-Security-Policy": "; ".join(POLICY)}


@cache
def _files() -> dict[str, File]:
    """The console's files by path, read at once so that no request reaches the file system."""
    paths = (path for path in FOLDER.rglob("*") if path.suffix in MEDIA_TYPES)
    return {f"/{path.relative_to(FOLDER).as_posix()}": read(path) for path in paths}


def _serve(request: HttpRequest, name: str) -> Response[bytes]:
    if (file := _files().get(name)) is None:
        raise NotFoundException
    return file.serve(request, HEADERS)


def console() -> list[HTTPRouteHandler]:
    @get("/")
    async def page(request: HttpRequest) -> Response[bytes]:
        return _serve(request, "/index.html")

    @get("/console/{name:path}")
    async def part(request: HttpRequest) -> Response[bytes]:
        return _serve(request, request.path_params["name"])

    @get(["/client.js", "/client.d.ts"])
    async def client(request: HttpRequest) -> Response[bytes]:
        # Importing a module from another origin needs CORS, and these files hold no private data.
        return _files()[request.url.path].serve(request, {"Access-Control-Allow-Origin": "*"})

    return [page, part, client]
