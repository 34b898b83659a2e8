"""Routes that describe the games, so that a front-end can draw their forms and their help."""

import inspect
from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, Literal, cast, get_args, get_origin

import msgspec

from ...domain.core.commands import Access, Command
from ...domain.core.refusals import Missing
from ...domain.core.values import Value, doc
from ...domain.games import SYSTEMS, BrokenGame, game_of, no_such
from ...services.engine.codec import codec_of, playable
from .routes import Call, Nothing, Who, route

JsonSchema = Annotated[dict[str, Any], doc("A JSON Schema that refers to nothing outside itself")]


class SystemTitle(Value):
    system: str
    title: str


class Systems(Value):
    systems: list[SystemTitle]


class CommandHelp(Value):
    """One command. `example`, `aliases` and `positional` are about its shorthand."""

    type: str
    summary: str
    example: str
    aliases: list[str]
    positional: Annotated[list[str], doc("The fields that need no keyword, in order")]
    access: Access
    rolls: Annotated[bool, doc("It needs a running Session, and can be previewed")]
    voidable: Annotated[bool, doc("Its entry can be voided")]
    schema: JsonSchema


class System(SystemTitle):
    """A game. `rules` is the schema of its house rules."""

    outcomes: list[str]
    rules: JsonSchema
    commands: list[CommandHelp]


@route("GET", "/systems", Who.ANYONE, reply=Systems)
def list_systems(call: Call[Nothing, Nothing]) -> object:
    """The games that a campaign can play."""
    return Systems([SystemTitle(system, game_of(system).title) for system in playable()])


@route("GET", "/systems/{system}", Who.ANYONE, reply=System)
def get_system(call: Call[Nothing, Nothing]) -> object:
    """A game's outcomes, house rules and commands, each with its JSON Schema."""
    system = call.request.path["system"]
    if system not in SYSTEMS:
        raise Missing("unknown_system", no_such(system))
    try:
        return describe(system)
    except BrokenGame as error:
        raise Missing(error.code, error.detail) from error


@cache
def describe(system: str) -> System:
    codec = codec_of(system)
    game, commands = codec.game, [_help(kind) for kind in codec.commands.values()]
    rules = _schema(type(game.table().rules))
    return System(system, game.title, list(game.outcomes), rules, commands)


def _help(kind: type[Command]) -> CommandHelp:
    return CommandHelp(
        type=kind.type(),
        summary=" ".join((inspect.getdoc(kind) or "").partition("\n\n")[0].split()),
        example=kind.example,
        aliases=list(kind.aliases),
        positional=kind.positional.split(),
        access=kind.access,
        rolls=kind.rolls,
        voidable=kind.voidable,
        schema=_schema(kind),
    )


def _schema(kind: type[Value]) -> dict[str, Any]:
    """A struct's JSON Schema with each reference inlined, so that a form needs no resolver."""
    (root,), named = msgspec.json.schema_components([kind], ref_template="{name}")
    declared = list(_choices(kind))

    def written_out(node: Any) -> Any:
        if isinstance(node, list):
            return [written_out(item) for item in cast("list[Any]", node)]
        if not isinstance(node, dict):
            return node
        own = dict(cast("dict[str, Any]", node))
        merged = named[own.pop("$ref")] | own if "$ref" in own else own
        if "enum" in merged and set(merged["enum"]) <= set(declared):  # msgspec has sorted them
            merged["enum"] = sorted(merged["enum"], key=declared.index)
        return {key: written_out(value) for key, value in merged.items()}

    return written_out(root)


def _choices(kind: Any) -> Iterator[str]:
    """The literal strings that a type can hold, at any depth, in the order declared."""
    if get_origin(kind) is Literal:
        yield from (choice for choice in get_args(kind) if isinstance(choice, str))
    elif isinstance(kind, type) and issubclass(kind, msgspec.Struct):
        for field in msgspec.structs.fields(kind):
            yield from _choices(field.type)
    else:
        for part in get_args(kind):
            yield from _choices(part)
