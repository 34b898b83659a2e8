"""What the OpenAPI and AsyncAPI documents have in common."""

from importlib.metadata import version
from typing import Annotated, Any

from msgspec import UNSET, Struct, UnsetType

from ...domain.core.commands import Command
from ...domain.core.values import doc
from ..api.gateway import LONGEST_KEY
from ..api.play import Batch, Expecting
from ..api.routes import Route, Who
from .catalogue import Previewable
from .outlines import Json

JSON, STREAM = "application/json", "text/event-stream"

# Routes that take any JSON, to read it by the rules of the campaign's game.
_BODIES: dict[str, Any] = {
    "send_command": Command,
    "send_batch": list[Command | str] | Batch,
    "preview_roll": Previewable,
}


class Candidate(Struct):
    id: str
    name: str


class Dependent(Struct):
    """A later entry, and in `text` how it would have gone otherwise."""

    entry: int
    text: str


class Problem(Struct):
    """An error, as RFC 9457 has it. Some codes add further members."""

    type: str
    title: str
    status: int
    code: Annotated[str, doc("Stable, for a program to act on")]
    detail: Annotated[str, doc("For a player to act on")]
    index: Annotated[int, doc("In a batch, the command at fault, from 0")] | UnsetType = UNSET
    entry: Annotated[int | None, doc("The last entry, or the one at fault")] | UnsetType = UNSET
    candidates: Annotated[list[Candidate], doc("What a name could mean")] | UnsetType = UNSET
    dependents: Annotated[list[Dependent], doc("What a mending would affect")] | UnsetType = UNSET
    can_keep: Annotated[bool, doc("Whether those could stay as played")] | UnsetType = UNSET
    limit: Annotated[int, doc("The limit that was passed")] | UnsetType = UNSET


_HEADERS: dict[str, Json] = {
    "On-Behalf-Of": {
        "description": "The member that a bot acts for, by name or external id, percent-encoded",
        "type": "string",
    },
    "Idempotency-Key": {
        "description": "Sent again, it gets the first answer and records nothing",
        "type": "string",
        "minLength": 1,
        "maxLength": LONGEST_KEY,
    },
    "Last-Event-ID": {
        "description": "The number of the last entry that was received",
        "type": "integer",
        "minimum": 0,
    },
    "If-None-Match": {"description": "An earlier reply's ETag", "type": "string"},
}


def body_of(route: Route) -> Any:
    return _BODIES.get(route.name, Any if route.body is object else route.body)


def headers_of(route: Route) -> dict[str, Json]:
    """The schemas of the headers that a route reads, besides Authorization."""
    heeded = {
        "On-Behalf-Of": route.who not in (Who.ANYONE, Who.ADMIN, Who.KEEPER),
        "Idempotency-Key": issubclass(route.query, Expecting) or route.counts_as == "copy",
        "Last-Event-ID": route.media_type == STREAM,
        "If-None-Match": route.tagged,
    }
    return {name: schema for name, schema in _HEADERS.items() if heeded[name]}


def info(title: str, description: str) -> Json:
    about = {"title": title, "version": version("kiledger"), "description": description}
    return about | {"license": {"name": "MIT", "url": "https://opensource.org/license/mit"}}
