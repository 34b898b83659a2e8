"""The routes for following a campaign live."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

from ...domain.core.refusals import Conflict
from ...domain.core.values import Value, doc
from ...projections.audit import AuditEntry
from ...services.auditing import audit
from ...services.engine.codec import encode
from ...services.engine.history import Past
from ...services.engine.loaded_campaign import LoadedCampaign
from ...services.engine.seats import Seat
from ...services.playing import passes
from .routes import C, Call, Download, Nothing, Who, route

PAGE = 100


class Following(Value):
    after: Annotated[audit.Number, doc("Start after this entry. Last-Event-ID overrides it")] = 0
    include: audit.Include = None
    hash: Annotated[str | None, doc("Refuse as stale unless entry `after` has this hash")] = None
    ticket: Annotated[str | None, doc("In place of a token, for an EventSource")] = None


class Frames(NamedTuple):
    """Server-sent events, and the number of the last entry among them."""

    data: bytes
    last: int


def require_reached(loaded: LoadedCampaign, after: int, hash: str | None = None) -> None:
    """Refuse to go on from an entry that the store lacks, as it may after a restore."""
    if after > (last := loaded.number):
        raise Conflict("stale", f"The last entry is {last}, not {after}.", entry=last)
    if hash and not (after and Past(loaded, sees_all=False).entry(after).hash == hash):
        detail = f"Entry {after} is not the one with that hash: was the store restored?"
        raise Conflict("stale", detail, entry=last)


def frames(seat: Seat, following: Following) -> Frames:
    """The next page of a stream. It is empty when the client has every entry."""
    require_reached(seat.loaded, after := following.after, following.hash)
    page = audit.search(seat, audit.Search(after=after, limit=PAGE, include=following.include))
    data = b"".join(b"id: %d\ndata: %b\n\n" % (e.number, encode(e)) for e in page.entries)
    return Frames(data, after + len(page.entries))


@route("POST", C + "/stream-tickets", Who.MEMBER, reply=passes.Ticket, status=201)
def make_stream_ticket(call: Call[Nothing, Nothing]) -> object:
    """Make a ticket that can open this caller's stream, and nothing else, for five minutes."""
    return passes.ticket(call.seat, call.ledger.world)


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
