"""Autocomplete. Only the user who types sees it, so it offers the names in their own view.

A choice's label is its value, since Discord puts the label in the box when the user types on.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from functools import partial
from typing import Any

from discord.app_commands import Choice

from ...domain.core.values import without
from ...services.shorthand.terms import quoted
from ..api.systems import CommandHelp
from ..cli.views.text import Json, label
from ..client import Problem
from . import sheets
from .exchange import Exchange, Interaction, Refused
from .markdown import size

MOST_CHOICES = 25
LONGEST_CHOICE = 100
TIMEOUT = 2  # seconds: Discord waits three, and autocomplete cannot be deferred

Completer = Callable[[Interaction, str], Coroutine[Any, Any, list[Choice[str]]]]


def _completer(suggest: Callable[[Exchange, str], Awaitable[Iterable[str]]]) -> Completer:
    async def complete(interaction: Interaction, typed: str) -> list[Choice[str]]:
        try:
            async with asyncio.timeout(TIMEOUT):
                found = await suggest(Exchange(interaction), typed)
        except (Problem, Refused, TimeoutError):
            return []
        fitting = [t for t in dict.fromkeys(map(str.strip, found)) if 0 < size(t) <= LONGEST_CHOICE]
        return [Choice(name=text, value=text) for text in fitting[:MOST_CHOICES]]

    complete.__qualname__ = "complete"  # discord.py takes a dotted name for a method's
    return complete


def verbs(command: CommandHelp) -> list[str]:
    return [label(verb) for verb in (*command.aliases, command.type)]


async def _allowed(
    exchange: Exchange, *, rolls: bool = False
) -> tuple[list[CommandHelp], list[str]]:
    """The commands that the user may send, and the names that they can see."""
    view = await exchange.view()
    state, me = await view.state(), await view.me()
    commands = (await exchange.system(state)).commands
    gone = {sheet.id for sheet in state.characters if sheet.retired}
    names = sorted(sheets.names(state).items(), key=lambda each: each[0] not in me.characters)
    return (
        [c for c in commands if c.type in me.commands and (c.rolls or not rolls)],
        [name for id, name in names if id not in gone],
    )


async def _lines(exchange: Exchange, typed: str, *, rolls: bool = False) -> list[str]:
    commands, names = await _allowed(exchange, rolls=rolls)
    line = typed.lstrip().lower()
    known = [(verb, command) for command in commands for verb in verbs(command)]
    starts = {command.type: verb for verb, command in known[::-1] if verb.startswith(line)}
    # What was typed comes first, since Enter takes the first choice.
    found = [typed, *sorted(starts.values())]
    if begun := [(verb, command) for verb, command in known if line.startswith(f"{verb} ")]:
        _, command = max(begun, key=lambda each: len(each[0]))
        schemas = [*_schemas(command.schema)]
        kinds = {schema["x-names"] for schema in schemas if "x-names" in schema}
        words = names if kinds - {"entry", "member"} else []
        if "member" in kinds:
            words += await _people(exchange)
        choices = (c for schema in schemas for c in schema.get("enum", ()) if isinstance(c, str))
        unused = [word for word in words if f"{word} ".lower() not in line]
        found += _finished(typed, unused, map(label, choices))
    return found if size(typed) <= LONGEST_CHOICE else []


def _schemas(schema: Json) -> Iterator[Json]:
    """A schema and those of its parts, at any depth. A command's `type` is left out."""
    yield schema
    fields = without(schema.get("properties", {}), "type").values()
    for part in (*fields, *schema.get("anyOf", ()), *filter(None, [schema.get("items")])):
        yield from _schemas(part)


def _finished(typed: str, names: Iterable[str], choices: Iterable[str] = ()) -> Iterator[str]:
    """The line with its last word, or its last few, finished as each name or choice."""
    starts = [match.end() for match in re.finditer(r"^|[\s,]+", typed)]
    for word, written in [
        *((n, n if n.isalnum() else quoted(n)) for n in names),
        *((c, c) for c in choices),
    ]:
        begun = (n for n in starts if word.lower().startswith(typed[n:].lower().lstrip('"')))
        if (start := next(begun, None)) is not None:
            yield typed[:start] + written


async def _people(exchange: Exchange) -> list[str]:
    members = await exchange.members()
    return [m.name for m in members if m.active and m.role in ("player", "storyteller")]


def _containing(typed: str, names: Iterable[str]) -> list[str]:
    return [name for name in names if typed.strip().lower() in name.lower()]


async def _characters(exchange: Exchange, typed: str) -> list[str]:
    state = await (await exchange.view()).state()
    return _containing(typed, (sheet.name for sheet in state.characters))


async def _subjects(exchange: Exchange, typed: str) -> list[str]:
    return [typed, *_containing(typed, (await _allowed(exchange))[1])]


async def _commands(exchange: Exchange, typed: str) -> list[str]:
    return _containing(typed, sorted(verbs(c)[0] for c in (await _allowed(exchange))[0]))


async def _recipients(exchange: Exchange, typed: str) -> list[str]:
    before, comma, last = typed.rpartition(",")
    return [f"{before}{comma} {name}" for name in _containing(last, await _people(exchange))]


async def _players(exchange: Exchange, typed: str) -> list[str]:
    members = await exchange.members()
    return _containing(typed, (m.name for m in members if m.active and m.role == "player"))


lines, rolls = _completer(_lines), _completer(partial(_lines, rolls=True))
characters, subjects = _completer(_characters), _completer(_subjects)
commands, recipients, players = _completer(_commands), _completer(_recipients), _completer(_players)
