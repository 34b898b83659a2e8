"""Routes for commands. Which ones a body can hold depends on the campaign's game."""

from typing import Annotated, Any

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from ...domain.common.reasons import Explained
from ...domain.core.commands import Command
from ...domain.core.odds import Preview
from ...domain.core.values import Value, doc
from ...projections.audit import AuditEntry
from ...services.auditing.audit import Include, Number, including
from ...services.engine.decoding import read
from ...services.engine.seats import Seat
from ...services.playing import handlers
from ...services.playing.handlers import Pending, Terms
from ...services.shorthand import Known, grammar_of
from ...services.shorthand.terms import quoted
from .routes import C, Call, Nothing, Who, route

LARGEST_BATCH_BODY = 1024 * 1024


class Expecting(Value):
    expect: Annotated[Number | None, doc("Refuse as stale unless this is the last entry")] = None
    include: Include = None


class Batch(Value):
    commands: list[Any]


class Said(Value):
    text: Annotated[str, doc("One line of shorthand, such as: boost Mei fire")]


class Parsed(Value):
    """`line` is the same command in full, as the shorthand would best say it."""

    command: Command
    line: str
    reason: Annotated[str | UnsetType, doc("One that the command has no field for")] = UNSET


class Entries(Value):
    entries: list[AuditEntry]


@route(
    "POST",
    C + "/commands",
    Who.ACTOR,
    query=Expecting,
    body=object,
    reply=AuditEntry,
    status=201,
    writes=True,
)
def send_command(call: Call[Expecting, object]) -> object:
    """Send one command, and get the entry that it makes."""
    command = call.seat.loaded.codec.command(call.body)
    entry = handlers.execute(call.draft, call.seat, command, Terms(call.key, call.query.expect))
    return _as_asked(call, [entry])[0]


def _as_asked(call: Call[Expecting, Any], entries: list[AuditEntry]) -> list[AuditEntry]:
    if not call.query.include:
        return entries
    before = call.seat.loaded
    after = call.draft.load(before.id)
    if after.number < entries[-1].number:  # another process has answered this key already
        after = call.ledger.load(before.id)
    return including(call.seat.at(after), entries, call.query.include, before.campaign)


@route(
    "POST",
    C + "/say",
    Who.ACTOR,
    query=Expecting,
    body=Said,
    reply=AuditEntry,
    status=201,
    writes=True,
)
def say(call: Call[Expecting, Said]) -> object:
    """Send one line of shorthand. A player's own character is the default."""
    terms = Terms(call.key, call.query.expect)
    entry = handlers.send(call.draft, call.seat, call.body, _pending(call.body.text), terms)
    notices = filter(None, (entry.notice, *(event.notice() for event in entry.events)))
    return _as_asked(call, [replace(entry, notice=next(notices, UNSET))])[0]


@route("POST", C + "/parse", Who.ACTOR, body=Said, reply=Parsed)
def parse_shorthand(call: Call[Nothing, Said]) -> object:
    """Turn a line of shorthand into its command. Nothing is recorded, and no rule is checked."""
    grammar, known = grammar_of(call.seat.loaded.game.system), Known.at(call.seat)
    command, reason = grammar.read(call.body.text, known)
    line = grammar.write(command, known)
    if reason and not line.startswith("{"):
        line += f" because {quoted(reason)}"
    return Parsed(command, line, reason or UNSET)


@route(
    "POST",
    C + "/batch",
    Who.STORYTELLER,
    query=Expecting,
    body=object,
    reply=Entries,
    status=201,
    writes=True,
    largest_body=LARGEST_BATCH_BODY,
)
def send_batch(call: Call[Expecting, object]) -> object:
    """Send a list of commands, to be kept all or none. Typed dice only.

    The body is the list, or `{"commands": […]}`. Each is a command or a line of shorthand.
    A problem has the `index` of the one at fault.
    """
    body: Any = call.body
    items = read({"commands": body} if type(body) is list else body, Batch).commands
    handlers.check_batch_size(len(items))  # before any item is decoded
    terms = Terms(call.key, call.query.expect)
    entries = handlers.batch(call.draft, call.seat, items, [_pending(i) for i in items], terms)
    return Entries(_as_asked(call, entries))


def _pending(item: object) -> Pending:
    def command(seat: Seat) -> Command | Explained:
        if isinstance(item, str):
            return grammar_of(seat.loaded.game.system).read(item, Known.at(seat))
        return seat.loaded.codec.command(item)

    return command


@route("POST", C + "/preview", Who.ACTOR, body=object, reply=Preview, counts_as="preview")
def preview_roll(call: Call[Nothing, object]) -> object:
    """A roll's pool, bonuses and exact odds. Nothing is recorded, and no die is drawn."""
    return handlers.preview(call.seat, call.seat.loaded.codec.command(call.body), call.ledger.world)
