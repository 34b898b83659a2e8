"""Routes that take a campaign out of the store, check it, bring one in, and erase one."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from io import BytesIO
from typing import IO, Annotated, Any, cast

from ...domain.core.values import Name, Value, doc
from ...projections.spreadsheet import spreadsheet
from ...projections.statistics import Statistics
from ...projections.verification import Verification
from ...services.archiving import copying, erasing, export, verify
from ...services.archiving.copy_keys import CopyKey
from ...services.auditing import audit, recap, statistics
from ...services.engine import hashing
from ...services.engine.codec import encode
from ...services.playing.members import OpenedCampaign
from .routes import C, Call, Download, Nothing, Who, route

LARGEST_IMPORT = 512 * 1024 * 1024
CHUNK = 64 * 1024


class Noted(Value):
    head: Annotated[
        str | None,
        doc(f"A hash noted earlier, or at least its first {verify.SHORTEST_HEAD} digits"),
    ] = None
    rules: Annotated[bool, doc("Also check that every entry follows from the game's rules")] = False


class Renamed(Value):
    name: Annotated[Name | None, doc("Another name for the campaign")] = None


class Confirmed(Value):
    confirm: Annotated[str | None, doc("The campaign's id, once more")] = None


class WhichSession(Value):
    session: Annotated[audit.Number | None, doc("The latest, if left out")] = None


def _download(filename: str, pieces: Iterable[bytes]) -> Download:
    """A download that joins small pieces into chunks, since each chunk costs a thread switch."""

    def chunks() -> Iterator[bytes]:
        chunk = bytearray()
        for piece in pieces:
            chunk += piece
            if len(chunk) >= CHUNK:
                yield bytes(chunk)
                chunk.clear()
        yield bytes(chunk)

    return Download(filename, chunks())


@route("GET", C + "/statistics", Who.MEMBER, query=statistics.Scope, reply=Statistics, lengthy=True)
def get_statistics(call: Call[statistics.Scope, Nothing]) -> object:
    """Dice and outcomes, observed against expected, and whether the dice look fair."""
    return statistics.statistics(call.seat, call.query)


@route("GET", C + "/verification", Who.MEMBER, query=Noted, reply=Verification, lengthy=True)
def verify_campaign(call: Call[Noted, Nothing]) -> object:
    """Check the hashes, dice and revealed secrets. If any fails, the reply has `ok: false`."""
    journal, asked = call.seat.loaded.journal, call.query
    return verify.verify_store(journal, asked.head, sees_all=call.seat.sees_all, rules=asked.rules)


@route("GET", C + "/export", Who.MEMBER, reply=Download, media_type="application/x-ndjson")
def export_campaign(call: Call[Nothing, Nothing]) -> object:
    """The whole record as JSON Lines, in the caller's view."""
    return _download(f"{call.seat.loaded.id}.jsonl", export.export(call.seat))


@route(
    "GET", C + "/entries.csv", Who.MEMBER, query=audit.Filter, reply=Download, media_type="text/csv"
)
def export_csv(call: Call[audit.Filter, Nothing]) -> object:
    """The entries that pass every filter given, for a spreadsheet."""
    entries = audit.matching(call.seat, call.query)
    return _download(f"{call.seat.loaded.id}.csv", spreadsheet(entries))


@route(
    "GET",
    C + "/recap",
    Who.MEMBER,
    query=WhichSession,
    reply=Download,
    media_type="text/markdown",
    lengthy=True,
)
def get_recap(call: Call[WhichSession, Nothing]) -> object:
    """A Session retold in Markdown, in the caller's view."""
    seat, asked = call.seat, call.query.session
    session = seat.campaign.clock.session if asked is None else asked
    pieces = map(str.encode, recap.recap(seat, session))
    return _download(f"{seat.loaded.id}-session-{session}.md", pieces)


@route(
    "POST",
    "/imports",
    Who.ADMIN,
    query=Renamed,
    reply=OpenedCampaign,
    status=201,
    largest_body=LARGEST_IMPORT,
    uploads=True,
    lengthy=True,
    counts_as="copy",
)
def import_campaign(call: Call[Renamed, Nothing]) -> object:
    """Start a campaign from a Storyteller's export, sent as the body: 512 MiB at most.

    It is verified first, and kept whole or not at all. The token is the first Storyteller's;
    other members have none until theirs is reissued.
    """
    upload = call.request.upload or BytesIO(call.request.body)
    key = _copy_key(call, lambda: (call.query, _digest_of(upload)))
    chunks = iter(partial(upload.read, CHUNK), b"")
    return copying.import_export(call.ledger, chunks, call.query.name, key)


@route(
    "POST",
    C + "/forks",
    Who.STORYTELLER,
    body=copying.NewFork,
    reply=OpenedCampaign,
    status=201,
    lengthy=True,
    counts_as="copy",
)
def fork_campaign(call: Call[Nothing, copying.NewFork]) -> object:
    """Start a new campaign from this one as it stood at any point, with a dice seed of its own.

    Other members have no token for it until theirs is reissued.
    """
    return copying.fork(call.ledger, call.seat, call.body, _copy_key(call, lambda: call.body))


@route(
    "DELETE",
    C,
    Who.KEEPER,
    query=Confirmed,
    reply=erasing.Erasure,
    lengthy=True,
    counts_as="command",
)
def erase_campaign(call: Call[Confirmed, Nothing]) -> object:
    """Remove a campaign from the store and from the NATS streams, for good. Export it first."""
    campaign, token = call.request.path["campaign"], call.request.caller.token
    return erasing.erase(call.ledger, campaign, call.query.confirm, token)


def _copy_key(call: Call[Any, Any], asked: Callable[[], object]) -> CopyKey | None:
    if (request := call.request).key is None:
        return None
    scope = f"{request.path.get('campaign', '')} {request.caller.token or request.caller.member}"
    return CopyKey(scope, request.key, hashing.digest(encode(asked())))


def _digest_of(upload: IO[bytes]) -> str:
    digest = hashlib.file_digest(cast("BytesIO", upload), "sha256").hexdigest()
    upload.seek(0)
    return digest
