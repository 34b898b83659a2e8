"""Turning Python arguments into a request, for the client, the library and the command line."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date, datetime, time
from typing import IO, Any, TypedDict, cast

import msgspec

from ...domain.common.travelling import CharacterDocument
from ...domain.core.commands import Command
from ...domain.core.refusals import Malformed
from ...services.engine.seats import Caller
from .replies import UnknownCommand
from .routes import Request, Route

Order = Command | Mapping[str, Any] | str  # a struct, its JSON, or a line of shorthand
Document = CharacterDocument | Mapping[str, Any]  # an exported character, or its JSON
Point = int | str | datetime  # an entry, `session:2`, `scene:2.3`, `bookmark:TITLE` or a time


class Filters(TypedDict, total=False):
    after: int
    before: int
    character: str
    by: str
    type: str
    event: str
    outcome: str
    session: int
    scene: int | str
    q: str
    closest: bool
    rolled: bool
    since: date | str
    until: date | str


def written(point: Point | None) -> str | None:
    """A point as the API takes it. A time with no zone is local."""
    if isinstance(point, datetime):
        return point.astimezone().isoformat()
    return None if point is None else str(point)


def parameters(given: Mapping[str, object]) -> dict[str, str]:
    """Arguments as text. A date stands for the whole day, in the caller's time zone."""

    def text(name: str, value: object) -> str:
        if isinstance(value, date) and not isinstance(value, datetime):
            value = datetime.combine(value, time.max if name == "until" else time.min)
        with suppress(ValueError, OverflowError):  # in the year 1, say: the API will refuse it
            value = value.astimezone().isoformat() if isinstance(value, datetime) else value
        return str(value)

    return {name: text(name, value) for name, value in given.items() if value is not None}


def body_of(command: Order) -> object:
    if not isinstance(cast("object", command), str | Mapping | Command):
        raise TypeError(f"A command is a line of shorthand, a dict or a struct, not {command!r}.")
    if isinstance(command, UnknownCommand):
        return command.fields
    return dict(command) if isinstance(command, Mapping) else command


def batch_of(commands: Iterable[Order]) -> list[object]:
    if isinstance(cast("object", commands), str | Mapping | Command):
        raise TypeError("A batch is a list of commands. For one command, use send.")
    return [body_of(command) for command in commands]


def importing(document: Document, name: str | None, player: str | None) -> list[Order]:
    """The command that imports a character, as a batch: that route takes a larger body."""
    return [{"type": "import_character", "document": document, "name": name, "player": player}]


def include(changes: bool, patch: bool = False) -> str | None:
    parts = {"changes": changes, "patch": patch}
    return ",".join(name for name, wanted in parts.items() if wanted) or None


def request_for(
    route: Route,
    caller: Caller,
    given: Mapping[str, object],
    body: object = None,
    key: str | None = None,
    upload: IO[bytes] | None = None,
) -> Request:
    """`given` fills the route's path, and what is left of it is the query."""
    query = parameters(given)
    try:
        data = b"" if body is None else msgspec.json.encode(body)
        "".join((*query.values(), caller.on_behalf_of or "")).encode()  # fails on a lone surrogate
    except UnicodeError:
        raise Malformed("That holds bytes which are not text.") from None
    except TypeError as error:
        raise Malformed(f"That cannot be sent as JSON. {error}.") from None
    wanted = [name for name in given if f"{{{name}}}" in route.path]
    if missing := [name for name in wanted if name not in query]:
        raise Malformed(f"Say which {missing[0]}.")
    return Request(caller, {name: query.pop(name) for name in wanted}, query, data, key, upload)
