"""A game's entries, events and commands as stored bytes, and back."""

import logging
from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any, Generic, TypeVar, Union, cast

import msgspec
from msgspec.structs import replace

from ...domain.core.commands import Access, Command, Nesting
from ...domain.core.dice import Throw
from ...domain.core.entries import Entry, Sealed, Secret
from ...domain.core.events import Event
from ...domain.core.game import Game
from ...domain.core.refusals import Malformed, suggest
from ...domain.core.values import Value
from ...domain.games import SYSTEMS, BrokenGame, game_of
from . import hashing
from .decoding import read
from .ports import StoredEntry

E = TypeVar("E", bound=Event)
encode = msgspec.json.Encoder().encode
log = logging.getLogger("kiledger")


class Unreadable(Exception):
    pass


class Public(Value, Generic[E], omit_defaults=True):
    """The stored bytes of an entry that everyone may see."""

    number: int
    type: str
    time: str
    by: str
    session: int
    scene: int
    events: tuple[E, ...]
    via: str | None = None
    names: dict[str, str] = {}
    throws: tuple[Throw, ...] = ()
    commitments: tuple[str, ...] = ()


class Private(Value, Generic[E], omit_defaults=True):
    """The command, and the whole of any public field from which something was withheld."""

    salt: str
    command: msgspec.Raw
    command_version: int = 1
    events: tuple[E, ...] | None = None
    names: dict[str, str] | None = None
    throws: tuple[Throw, ...] | None = None
    secrets: tuple[Secret, ...] = ()
    nested_version: int = 1


_public_fields = attrgetter(*Public.__struct_fields__)


class _JustEvents(Value, Generic[E], forbid_unknown_fields=False):
    events: tuple[E, ...] = ()


class Codec:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.events: dict[str, type[Event]] = {**game.declared(Event), "sealed": Sealed}
        self.stored_commands = game.declared(Command)
        self.commands = {
            n: c for n, c in self.stored_commands.items() if c.access is not Access.LEDGER
        }
        self.any_event: Any = cast("Any", Union)[tuple(self.events.values())]
        self._event = self._decoder(self.any_event)
        self._public = self._decoder(Public[self.any_event])
        self._private = self._decoder(Private[self.any_event])
        self._events = self._decoder(_JustEvents[self.any_event])

    def command(self, document: Any) -> Command:
        """A command as a caller sent it."""
        name = cast("dict[str, Any]", document).get("type") if isinstance(document, dict) else None
        if not isinstance(name, str):
            raise _untyped(document)
        if name not in self.commands:
            detail = f"{self.game.title} has no command {name[:80]}."
            raise Malformed(detail + suggest(name, self.commands))
        command = read(document, self.commands[name])
        if isinstance(command, Nesting):
            return replace(command, command=self.command(command.command))
        return command

    def store(self, entry: Entry, seen: Entry, previous: str, salt: str) -> StoredEntry:
        """An entry's bytes, from the Storyteller's view of it and the table's."""
        assert entry.command is not None and entry.played is not None  # noqa: PT018
        public = encode(Public(*_public_fields(seen)))
        private = encode(
            Private(
                salt,
                msgspec.Raw(encode(entry.command)),
                entry.command.version,
                None if entry.events == seen.events else entry.events,
                None if entry.names == seen.names else entry.names,
                None if entry.throws == seen.throws else entry.throws,
                entry.secrets,
                1 if entry.played is entry.command else entry.played.version,
            )
        )
        hash = hashing.entry_hash(previous, public, hashing.digest(private))
        return StoredEntry(entry.number, hash, public, private)

    def seen(self, stored: StoredEntry) -> Entry:
        """The table's view. It never touches the private bytes."""
        p: Public[Event] = self._public(stored.public)
        header = p.number, p.type, p.time, p.by, p.session, p.scene, p.events, stored.hash
        return Entry(*header, p.via, p.names, p.throws, p.commitments, p.type == "sealed")

    def whole(self, stored: StoredEntry, seen: Entry | None = None) -> Entry:
        """The Storyteller's view."""
        seen = seen or self.seen(stored)
        private: Private[Event] = self._private(stored.private)
        command = self._stored_command(private)
        return replace(
            seen,
            type=command.type(),
            command=command,
            events=seen.events if private.events is None else private.events,
            names=seen.names if private.names is None else private.names,
            throws=seen.throws if private.throws is None else private.throws,
            secrets=private.secrets,
            unseen=tuple(id for id in private.names or () if id not in seen.names),
        )

    def events_of(self, stored: StoredEntry) -> tuple[Event, ...]:
        """An entry's events alone, which is all that a replay needs and is cheaper to decode."""
        # Most entries withhold no event, and a search is cheaper than a decode.
        withheld = b'"events":' in stored.private and self._events(stored.private).events
        return withheld or self._events(stored.public).events

    def event(self, data: bytes) -> Event:
        return self._event(data)

    def _stored_command(self, private: Private[Event]) -> Command:
        try:
            command = self._upcast_command(
                msgspec.json.decode(private.command), private.command_version
            )
            if isinstance(command, Nesting):
                nested = self._upcast_command(command.command, private.nested_version)
                return replace(command, command=nested)
            return command
        except (msgspec.MsgspecError, KeyError, TypeError) as error:
            raise Unreadable(f"its command is not one that this release knows ({error})") from None

    def _upcast_command(self, document: dict[str, Any], version: int) -> Command:
        kind = self.stored_commands[document["type"]]
        return msgspec.convert(self._upcast(document, version, kind.version), kind)

    def _decoder(self, kind: Any) -> Callable[[bytes], Any]:
        current = msgspec.json.Decoder(kind).decode

        def decode(data: bytes) -> Any:
            try:
                try:
                    return current(data)
                except msgspec.ValidationError:
                    document = self._upcast_events(msgspec.json.decode(data))
                    return current(encode(document))
            except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
                raise Unreadable(str(error)) from None

        return decode

    def _upcast_events(self, document: Any) -> Any:
        try:
            if "version" in document:
                now = _version(self.events[document["type"]])
                return self._upcast(document, document["version"], now) | {"version": now}
            events = [self._upcast_events(event) for event in document["events"]]
            return document | {"events": events}
        except (KeyError, TypeError, AttributeError):
            return document  # for the decoder to name the fault

    def _upcast(self, document: dict[str, Any], version: int, now: int) -> dict[str, Any]:
        while version != now:
            step = self.game.upcasters.get((document["type"], version))
            if step is None:
                raise Unreadable(
                    f"this release does not know version {version} of {document['type']}"
                )
            document, version = step(document), version + 1
        return document


def _untyped(document: Any) -> Malformed:
    detail = "A command is a JSON object with a type."
    if isinstance(document, dict) and document.keys() == {"text"}:
        detail += " Send a line of shorthand to say, or to parse to get its command."
    return Malformed(detail)


def _version(kind: type[Event]) -> int:
    return next(f.default for f in msgspec.structs.fields(kind) if f.name == "version")


@cache
def codec_of(system: str) -> Codec:
    game = game_of(system)
    try:
        game.blank()
        return Codec(game)
    except Exception as error:  # such as a field of a type that JSON cannot hold
        raise BrokenGame(system, error) from error


def playable() -> list[str]:
    """The installed games, less any that cannot be loaded."""
    return [system for system in SYSTEMS if is_playable(system)]


def is_playable(system: str) -> bool:
    return system in SYSTEMS and _loads(system)


@cache
def _loads(system: str) -> bool:
    try:
        codec_of(system)
    except BrokenGame as error:
        log.error("%s", error)
        return False
    return True
