"""Declaring a route: where it is, who may call it, and what goes in and out."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import IO, Any, Generic, TypeVar
from urllib.parse import quote

from msgspec import Struct

from ...domain.core.values import Value
from ...services.engine.ledger import Draft, Ledger
from ...services.engine.seats import Caller, Seat
from ...services.playing.rate_limit import Counted

Q = TypeVar("Q")
B = TypeVar("B")

C = "/campaigns/{campaign}"
LARGEST_BODY = 64 * 1024
WITH_A_BODY = "POST", "PATCH"


class Who(StrEnum):
    ANYONE = "anyone"
    ADMIN = "admin"  # the holder of the admin token
    MEMBER = "member"
    ACTOR = "actor"  # a Storyteller or a player, or a bot for a player; each command says which
    STORYTELLER = "storyteller"
    KEEPER = "keeper"  # a Storyteller or the admin
    HOST = "host"  # a Storyteller or a trusted bot


class Nothing(Value):
    """No query parameters, or no body."""


class Request(Value):
    """A call as a transport received it. `upload` is the body of a route that streams one."""

    caller: Caller
    path: Mapping[str, str] = {}
    query: Mapping[str, str] = {}
    body: bytes = b""
    key: str | None = None
    upload: IO[bytes] | None = None


class Download(Struct, frozen=True):
    """A reply that is not JSON, or is too long to hold in memory."""

    filename: str
    chunks: Iterator[bytes]


@dataclass
class Call(Generic[Q, B]):
    """A route's input. `seat` is set for a campaign's routes, and `draft` for those that write."""

    ledger: Ledger
    request: Request
    query: Q
    body: B
    key: str
    seat: Seat = field(init=False)
    draft: Draft = field(init=False)


@dataclass(frozen=True)
class Route:
    name: str
    method: str
    path: str  # under /v1
    who: Who
    run: Callable[[Call[Any, Any]], object]
    query: type[Any]
    body: Any
    reply: Any
    status: int
    writes: bool
    media_type: str
    largest_body: int
    uploads: bool
    lengthy: bool
    counts_as: Counted | None = None
    tagged: bool = False

    @property
    def description(self) -> str:
        return " ".join((self.run.__doc__ or "").split())

    def url(self, parts: Mapping[str, object]) -> str:
        """Its path on a server, with the parts in braces filled in."""
        return "/v1" + self.path.format_map({k: _segment(str(v)) for k, v in parts.items()})


def _segment(name: str) -> str:
    # Unless they are encoded, the names . and .. would be resolved as relative path segments.
    return quote(name, safe="") if name.strip(".") else name.replace(".", "%2E")


def route(
    method: str,
    path: str,
    who: Who,
    *,
    reply: Any,
    query: type[Q] = Nothing,
    body: type[B] = Nothing,
    status: int = 200,
    writes: bool = False,
    media_type: str = "application/json",
    largest_body: int = LARGEST_BODY,
    uploads: bool = False,
    lengthy: bool = False,
    counts_as: Counted | None = None,
    tagged: bool = False,
) -> Callable[[Callable[[Call[Q, B]], object]], Route]:
    """Declare a function as a route of the same name.

    A route that `writes` is run again if another process writes first. A `lengthy` route may take
    seconds, as when its work grows with the campaign, and so runs in a separate thread pool.
    `counts_as` names its rate limit; a route that writes always counts as a command. A `tagged`
    reply has an ETag.
    """

    def declare(run: Callable[[Call[Q, B]], object]) -> Route:
        return Route(
            name=run.__name__,
            method=method,
            path=path,
            who=who,
            run=run,
            query=query,
            body=body,
            reply=reply,
            status=status,
            writes=writes,
            media_type=media_type,
            largest_body=largest_body,
            uploads=uploads,
            lengthy=lengthy,
            counts_as="command" if writes else counts_as,
            tagged=tagged,
        )

    return declare
