"""The route for following a campaign live."""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple

from ...domain.core.refusals import Conflict
from ...domain.core.values import Value, doc
from ...projections.audit import AuditEntry
from ...services.auditing import audit
from ...services.engine.codec import encode
from ...services.engine.loaded_campaign import LoadedCampaign
from ...services.engine.seats import Seat
from .routes import C, Call, Download, Nothing, Who, route

PAGE = 100


class Following(Value):
    after: Annotated[audit.Number, doc("Start after this entry. Last-Event-ID overrides it")] = 0
    include: Annotated[Literal["changes"] | None, doc("Add each value before and after")] = None


class Frames(NamedTuple):
    """Server-sent events, and the number of the last entry among them."""

    data: bytes
    last: int


def require_reached(loaded: LoadedCampaign, after: int) -> None:
    """Refuse to start after an entry that does not exist yet, which would skip those between."""
    if after > (last := loaded.number):
        raise Conflict("stale", f"The last entry is {last}, not {after}.", entry=last)


def frames(seat: Seat, following: Following) -> Frames:
    """The next page of a stream. It is empty when the client has every entry."""
    require_reached(seat.loaded, after := following.after)
    page = audit.search(seat, audit.Search(after=after, limit=PAGE, include=following.include))
    data = b"".join(b"id: %d\ndata: %b\n\n" % (e.number, encode(e)) for e in page.entries)
    return Frames(data, after + len(page.entries))


@route(
    "GET",
    C + "/stream",
    Who.MEMBER,
    query=Following,
    reply=AuditEntry,
    media_type="text/event-stream",
)
def follow_entries(call: Call[Following, Nothing]) -> object:
    """Every entry as a server-sent event: those so far, then each as it is recorded.

    `id` is the entry's number and `data` the entry. To resume, send the last `id` as
    `Last-Event-ID`.
    """

    # The HTTP server has its own handler, which stays open. This one ends at the latest entry.
    def so_far(page: Frames) -> Iterator[bytes]:
        while page.data:
            yield page.data
            page = frames(call.seat, Following(page.last, call.query.include))

    return Download("entries.txt", so_far(frames(call.seat, call.query)))
