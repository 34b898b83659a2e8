"""The API's reference at /docs: Swagger UI, from an installed package and no other host."""

from importlib.util import find_spec
from pathlib import Path

from litestar import Response, get
from litestar.exceptions import NotFoundException
from litestar.handlers import HTTPRouteHandler

from .files import read
from .transport import HttpRequest

FOLDER = Path(__file__).parent / "reference_page"
BORROWED = "swagger-ui-bundle.js", "swagger-ui.css"

POLICY = (
    "default-src 'self'",
    "img-src 'self' data:",
    "style-src 'self' 'unsafe-inline'",
    "frame-ancestors 'none'",
)
HEADERS = {"Content-Security-Policy": "; ".join(POLICY)}


def _path_of(name: str) -> Path:
    if name == "start.js":
        return FOLDER / name
    # Found, not imported: the package would load its adapters for other frameworks.
    if name in BORROWED and (package := find_spec("swagger_ui")) and package.origin:
        return Path(package.origin).parent / "static" / name
    raise NotFoundException


def reference() -> list[HTTPRouteHandler]:
    @get("/docs", sync_to_thread=True)
    def page(request: HttpRequest) -> Response[bytes]:
        return read(FOLDER / "index.html").serve(request, HEADERS)

    @get("/docs/{name:str}", sync_to_thread=True)
    def part(request: HttpRequest) -> Response[bytes]:
        return read(_path_of(request.path_params["name"])).serve(request, HEADERS)

    return [page, part]
