"""The named schemas of a document. What differs between games is named once for each.

Games reuse class names and tags, so `Entry` is any of `SelnEntry`, `BlowsEntry` and so on, and
`SelnEntry` holds a `SelnEvent`, which is one of `SelnChallengeRolledEvent` and the rest.
"""

import logging
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import chain, count
from typing import Any

from msgspec.json import schema_components

from ...domain.common.facts import InternalCommand
from ...domain.core.commands import Command
from ...domain.core.events import Event, Message
from ...domain.core.state import Identity, Rules
from ...domain.core.values import without
from ...projections.audit import AuditEntry
from ...projections.sheets import Overview
from ...services.engine.codec import Codec, codec_of, playable
from ...services.playing.members import NewCampaign
from ..api.audit import Supposing
from ..api.play import Batch
from .outlines import Json, always_written, definition, linked, outline, references

HOME = "#/components/schemas/"
# A class from anywhere else is named for the game that uses it.
_SHARED = tuple(
    f"kiledger.{part}."
    for part in ("domain.core", "domain.common", "projections", "services", "adapters")
)

log = logging.getLogger("kiledger")


class Previewable(Command):
    """A command that rolls dice."""


# Base classes that stand for a choice of messages, and how to list a game's choices.
_CHOICES: dict[Any, Callable[[Codec], Mapping[str, type[Message]]]] = {
    Event: lambda codec: codec.events,
    Command: lambda codec: codec.commands,
    Previewable: lambda codec: {tag: kind for tag, kind in codec.commands.items() if kind.rolls},
    InternalCommand: lambda codec: without(codec.stored_commands, *codec.commands),
}
# Base classes that each game has its own subclass of.
_OWN: dict[Any, Callable[[Codec], Any]] = {
    Identity: lambda codec: codec.game.sheet,
    Rules: lambda codec: type(codec.game.table().rules),
}
# Fields that are read only once the game is known, and so are declared more loosely than this.
_TIGHTER: dict[Any, dict[str, Any]] = {
    AuditEntry: {"command": Command | InternalCommand | None},
    Batch: {"commands": list[Command | str]},
    NewCampaign: {"rules": Rules},
    Supposing: {"insert": Command | str | None},
}
_NAMES: dict[Any, str] = {
    AuditEntry: "Entry",
    Identity: "Sheet",
    Overview: "Campaign",
    InternalCommand: "Housekeeping",
}


class Catalogue:
    def __init__(self) -> None:
        self._systems = [system for system in playable() if _has_schemas(system)]
        self._names: dict[tuple[Any, str | None], str] = {}
        self._schemas: dict[str, Json] = {}
        self._sent: list[Json] = []
        self._replied: list[Json] = []

    def reply(self, kind: Any, system: str | None = None) -> Json:
        """The schema of a type in one game, or in any."""
        self._replied.append(schema := self._link(outline(kind), system))
        return schema

    def request(self, kind: Any) -> Json:
        self._sent.append(schema := self._link(outline(kind), None))
        return schema

    def schemas(self) -> dict[str, Json]:
        """Every schema that has been referred to, by name.

        A schema used in a reply allows more fields, which a later release may add. If it is used
        only in replies, its fields with defaults are required, since they are always sent.
        """
        replied = _reach(references(self._replied), self._referred_to)
        commands = [{"$ref": HOME + n} for (k, _), n in self._names.items() if _is(k, Command)]
        sent = _reach(references([*self._sent, *commands]), self._referred_to)
        for (kind, _), name in self._names.items():
            schema = self._schemas[name]
            if HOME + name in replied and schema.get("additionalProperties") is False:
                del schema["additionalProperties"]
            if HOME + name not in sent and "properties" in schema:
                written = {*schema["required"], *always_written(kind)}
                schema["required"] = [field for field in schema["properties"] if field in written]
        return dict(sorted(self._schemas.items()))

    def _referred_to(self, ref: str) -> list[str]:
        return references(self._schemas[ref.removeprefix(HOME)])

    def _link(self, schema: Json, system: str | None) -> Json:
        return linked(schema, lambda kind: self._refer(kind, system))

    def _refer(self, kind: Any, system: str | None) -> str:
        if system:
            kind = next((base for base in _OWN if _OWN[base](codec_of(system)) is kind), kind)
        key = kind, system if _varies(kind) or not kind.__module__.startswith(_SHARED) else None
        if key not in self._names:
            name = self._names[key] = self._free_name(*key)
            self._schemas[name] = self._define(*key) | {"title": name}
        return HOME + self._names[key]

    def _free_name(self, kind: Any, system: str | None) -> str:
        game, name = _camel(system or ""), _name(kind)
        module = _camel(kind.__module__.rpartition(".")[2])
        names = chain((game + name, game + module + name), (f"{game}{name}{n}" for n in count(2)))
        return next(each for each in names if each not in self._names.values())

    def _define(self, kind: Any, system: str | None) -> Json:
        if system is None and _varies(kind):
            return {"anyOf": [self._link(outline(kind), each) for each in self._systems]}
        if system is None:
            return self._link(_tightened(kind), None)
        codec = codec_of(system)
        if kind in _CHOICES:
            refs = {tag: self._refer(each, system) for tag, each in _CHOICES[kind](codec).items()}
            tags = {"propertyName": "type", "mapping": refs}
            return {"oneOf": [{"$ref": ref} for ref in refs.values()], "discriminator": tags}
        schema = self._link(_tightened(_OWN[kind](codec) if kind in _OWN else kind), system)
        if kind is Overview:
            table = self._link(definition(codec.game.table_sheet), system)
            schema["properties"] |= table["properties"]
            schema["required"] += [*table["required"], *always_written(codec.game.table_sheet)]
            schema["description"] = f"A campaign of {codec.game.title} at one moment."
        if kind in (Overview, NewCampaign):
            _pin_system(schema, system)
        return schema


@cache
def _has_schemas(system: str) -> bool:
    """A game whose types have no JSON Schema is left out, so that the others are described."""
    codec = codec_of(system)
    own = (*(kind(codec) for kind in _OWN.values()), codec.game.table_sheet)
    try:
        schema_components([*codec.events.values(), *codec.stored_commands.values(), *own])
    except (TypeError, NameError) as error:
        log.error("The game %s is left out of the API's documents: %s", system, error)
        return False
    return True


def _pin_system(schema: Json, system: str) -> None:
    default = schema["properties"]["system"].get("default", system)
    schema["properties"]["system"] = {"type": "string", "const": system}
    if system != default:
        schema["required"] += ["system"]


def _tightened(kind: Any) -> Json:
    schema = definition(kind)
    for field, tighter in _TIGHTER.get(kind, {}).items():
        notes = {k: v for k, v in schema["properties"][field].items() if k == "description"}
        schema = schema | {"properties": schema["properties"] | {field: outline(tighter) | notes}}
    return schema


@cache
def _varies(kind: Any) -> bool:
    """Whether it holds, at any depth, something that differs between games."""
    within = _reach([kind], lambda each: references(_tightened(each)))
    return not within.isdisjoint([*_CHOICES, *_OWN])


def _reach(roots: Iterable[Any], step: Callable[[Any], Iterable[Any]]) -> set[Any]:
    found, waiting = set[Any](), [*roots]
    while waiting:
        if (each := waiting.pop()) not in found:
            found.add(each)
            waiting += step(each)
    return found


def _name(kind: Any) -> str:
    """A schema's name. A message's comes from its stored tag, since its class may be renamed."""
    if _is(kind, Message) and kind not in _CHOICES:
        return _camel(kind.type()) + ("Command" if _is(kind, Command) else "Event")
    return _NAMES.get(kind) or kind.__name__.lstrip("_")


def _is(kind: Any, base: type) -> bool:
    return isinstance(kind, type) and issubclass(kind, base)


def _camel(text: str) -> str:
    return text.title().replace("_", "").replace("-", "")
