"""All that a program can be written against, as owners and their parts.

A part that ends in ! is one that a caller has to give.
"""

import inspect
import pkgutil
from pathlib import Path
from typing import Unpack, get_args, get_origin

import msgspec
import typer

from kiledger.adapters import client
from kiledger.adapters.cli.app import app
from kiledger.adapters.documents.asyncapi import asyncapi
from kiledger.adapters.documents.openapi import openapi
from kiledger.adapters.nats.subjects import STREAMS
from kiledger.domain.core.values import plain
from kiledger.domain.games import SYSTEMS
from kiledger.services.engine.codec import codec_of

# Release 1.0's, and then for each later release the owners that it added or extended.
RELEASED = sorted(Path(__file__).parent.glob("surface*.txt"))


def read(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    return {owner: set(parts.split()) for owner, _, parts in (s.partition(" =") for s in lines)}


def current():
    """A Python name is looked for where it was released, wherever it is defined now."""
    listed = (owner for path in RELEASED for owner in read(path))
    earlier = {owner.split()[1] for owner in listed if owner.startswith("python ")}
    owners = *_http(), *_nats(), *_command_line(), *_shorthand()
    python = (owner for name in {*earlier, *_python_names()} for owner in _python(name))
    return {owner: set(parts) for owner, parts in (*owners, *python)}


def breaks(then, now):
    """What a program written against `then` could trip over."""
    for owner, parts in then.items():
        if owner not in now:
            yield f"{owner} is gone"
            continue
        kept = {part.rstrip("!") for part in now[owner]}
        yield from (f"{owner} has lost {p}" for p in sorted(parts) if p.rstrip("!") not in kept)
        yield from (f"{owner} now needs {p}" for p in sorted(now[owner] - parts) if p[-1] == "!")


def _marked(name, required):
    return name + "!" * bool(required)


def _nodes(node, path=""):
    """Every object in a schema, with the fields that lead to it."""
    if isinstance(node, list):
        for item in node:
            yield from _nodes(item, path)
    elif isinstance(node, dict):
        yield path, node
        for key, value in node.items():
            if key == "properties":
                for name, schema in value.items():
                    yield from _nodes(schema, f"{path}.{name}".lstrip("."))
            elif key not in ("default", "examples"):
                yield from _nodes(value, path)


def _references(node):
    return {found["$ref"].rpartition("/")[2] for _, found in _nodes(node) if "$ref" in found}


def _fields(schema, *, sent):
    for path, node in _nodes(schema):
        for name in node.get("properties", ()):
            yield _marked(f"{path}.{name}".lstrip("."), sent and name in node.get("required", ()))
        if path != "version":  # an event's own, which a release may raise
            yield from (f"{path}:{value}".replace(" ", "_") for value in node.get("enum", ()))


def _http():
    document = plain(openapi())
    schemas, sent = document["components"]["schemas"], set()
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            parameters = [
                _marked(p["name"], p["required"]) for p in operation.get("parameters", ())
            ]
            bodies = _references(operation.get("requestBody"))
            success = {s: reply for s, reply in operation["responses"].items() if s.startswith("2")}
            gives = [f"gives:{name}" for name in (*success, *_references(success))]
            yield f"route {method.upper()} {path}", [*parameters, *bodies, *gives]
            sent |= bodies
    while more := _references([schemas[name] for name in sent]) - sent:
        sent |= more
    for name, schema in schemas.items():
        yield f"schema {name}", _fields(schema, sent=name in sent)


def _nats():
    yield "streams", STREAMS.values()
    for channel in plain(asyncapi())["channels"].values():
        if channel["address"]:
            yield f"subject {channel['address']}", _fields(channel["messages"], sent=False)


def _command_line():
    program = typer.main.get_command(app)
    for name in program.list_commands(None):
        parameters = program.get_command(None, name).params
        arguments = [p for p in parameters if p.param_type_name == "argument"]
        options = [p for p in parameters if p not in arguments]
        parts = [_marked(f"{i}:{p.name}", p.required) for i, p in enumerate(arguments)]
        parts += [_marked(flag, p.required) for p in options for flag in p.opts + p.secondary_opts]
        yield f"kiledger {name}", [*parts, *(p.envvar for p in parameters if p.envvar)]


def _shorthand():
    for system in SYSTEMS:
        for type, kind in codec_of(system).commands.items():
            positions = (f"{i}:{name}" for i, name in enumerate(kind.positional.split()))
            yield f"shorthand {system} {type}", [*kind.aliases, *positions]


def _python_names():
    """The client, and the classes of the commands, events and sheets that go through it."""
    yield from (f"{client.__name__}.{name}" for name in client.__all__)
    for codec in map(codec_of, SYSTEMS):
        for kind in (*codec.commands.values(), *codec.events.values(), codec.game.sheet):
            yield f"{kind.__module__}.{kind.__name__}"


def _python(name):
    try:
        found = pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return
    if not name.startswith(client.__name__):
        yield f"python {name}", ()  # its fields are its schema's
    elif inspect.isclass(found) and issubclass(found, msgspec.Struct):
        yield f"python {name}", found.__struct_fields__
    else:
        yield f"python {name}", arguments(found)
        for method, value in inspect.getmembers(found, inspect.isfunction):
            if not method.startswith("_"):
                yield f"python {name} {method}", arguments(value)


def arguments(function):
    for i, p in enumerate(inspect.signature(function).parameters.values()):
        if p.kind is p.VAR_KEYWORD:
            if get_origin(p.annotation) is Unpack:
                yield from get_args(p.annotation)[0].__annotations__
        elif p.name != "self" and not p.name.startswith("_"):
            name = p.name if p.kind is p.KEYWORD_ONLY else f"{i}:{p.name}"
            yield _marked(name, p.default is p.empty and p.kind is not p.VAR_POSITIONAL)
