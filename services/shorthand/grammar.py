"""A game's shorthand: a line to a command, a command to a line, and help on each."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from msgspec import structs

from ...domain.common.amend import check_placeable
from ...domain.core.commands import Command, Nesting
from ...domain.core.refusals import Malformed, Refusal
from ...domain.core.values import Value, plain
from ..engine.codec import Codec, codec_of, encode
from ..engine.decoding import parse_json, read
from .columns import Columns
from .known import Known
from .line import Line, fold
from .record import Record, nested
from .several import Pairs
from .terms import Reference, spaced

LONGEST_LINE = 4000


class Help(Value):
    """`fields` pairs how each is written with what it is; nested ones are indented."""

    type: str
    name: str
    summary: str
    usage: str
    example: str
    aliases: tuple[str, ...]
    fields: tuple[tuple[str, str], ...]


class Grammar:
    def __init__(self, codec: Codec) -> None:
        self.codec = codec
        kinds = codec.commands.values()
        self._records = {kind: Record(kind, codec.game.thing) for kind in kinds}
        self._names = {spaced(n): kind for kind in kinds for n in (*kind.aliases, kind.type())}
        self._kinds = {fold(name): kind for name, kind in self._names.items()}

    def parse(self, text: str, known: Known) -> Command:
        """The command that a line says, with ids for its names. A line may also be JSON."""
        text = text.strip().lstrip("\ufeff/!").strip()
        if re.search("[\ud800-\udfff]", text):
            raise Malformed("That line holds bytes which are not text.")
        if text.startswith("{"):
            return self.codec.command(parse_json(text.encode()))
        if len(text) > LONGEST_LINE:
            raise Malformed(f"A line has {LONGEST_LINE:,} characters at most.")
        line = Line(text, known)
        kind = self._kind(line)
        try:
            command = read({**self._fields(line, kind), "type": kind.type()}, kind)
        except Malformed as refusal:
            raise Malformed(f"{refusal.detail} For example: {kind.example}") from None
        if not isinstance(command, Nesting):
            return command
        meant = self.parse_earlier(
            command.command, known.then(command) if known.then else known, known
        )
        return structs.replace(command, command=meant)

    def parse_earlier(self, text: str, then: Known, now: Known) -> Command:
        """A line to put into the past, by the names of that time or else by today's."""
        found = Line(text.lstrip("/!"), then).phrase(self._kinds)
        if found and issubclass(found[0], Nesting):
            check_placeable(found[0])
        try:
            return self.parse(text, then)
        except Refusal as refusal:
            with suppress(Refusal):
                return self.parse(text, now)
            raise refusal

    def write(self, command: Command, known: Known) -> str:
        """A line that `parse` reads as this command: JSON, if no shorthand would do."""
        record, known = self._records[type(command)], replace(known, own=None)
        document = plain(command)
        if isinstance(command, Nesting):
            document["command"] = self.write(command.command, known)
        for keywords in (False, True):
            fields = record.write(document, known, keywords=keywords)
            text = f"{self._name(type(command))} {fields}".strip()
            with suppress(Refusal):
                if "\n" not in text and self.parse(text, known) == command:
                    return text
        return encode(command).decode()

    def help(self, text: str) -> Help:
        """On the command that a line begins with."""
        return self._help(self._kind(Line(text.lstrip("/!"), Known())))

    def index(self) -> list[Help]:
        return [self._help(kind) for kind in self._records]

    def columns(self, type: str) -> Columns:
        return Columns(self._records[self.codec.commands[type]])

    def resembles(self, text: str) -> bool:
        """Whether a line may be meant as a command, even if it is misspelt."""
        line = Line(text.lstrip("/!"), Known())
        return bool(text[0] == "{" or line.phrase(self._kinds) or line.nearest(self._names, 0.7))

    def _kind(self, line: Line) -> type[Command]:
        if found := line.phrase(self._kinds):
            line.at += found[1]
            return found[0]
        if line.done:
            raise Malformed("That line holds no command.")
        if any(Reference(kind, kind).whole(line) for kind in line.known.names):
            raise self._name_first(line)
        raise line.puzzled(f"{self.codec.game.title} has no command {line.shown}.", self._names)

    def _name_first(self, line: Line) -> Malformed:
        """As in `Tao aids Mei`."""
        why = f"A line begins with its command, and a name such as {line.shown} comes after it."
        while not line.done:
            line.take()
            if near := line.nearest(self._names, 0.85):
                return Malformed(f"{why} For example: {self._names[near].example}")
        return Malformed(why)

    def _fields(self, line: Line, kind: type[Command]) -> dict[str, Any]:
        record = self._records[kind]
        filling = record.filling(line)
        filling.fill()
        if not line.done:
            raise filling.stray()
        if line.known.own:
            filling.default_to(line.known.own)
        return record.finish(filling)

    def _name(self, kind: type[Command]) -> str:
        """The name that its example uses."""
        words = re.sub(r"[-_]", " ", kind.example.lower()) + " "
        names = [spaced(name) for name in (kind.type(), *kind.aliases)]
        return next((name for name in names if words.startswith(f"{name} ")), names[0])

    def _help(self, kind: type[Command]) -> Help:
        record, name = self._records[kind], self._name(kind)
        return Help(
            type=kind.type(),
            name=name,
            summary=(kind.__doc__ or "").strip().partition("\n")[0],
            usage=f"{name} {record.usage('')}".strip(),
            example=kind.example,
            aliases=tuple(n for n, other in self._names.items() if other is kind and n != name),
            fields=tuple(_described(record)),
        )


def _described(record: Record, indent: str = "") -> Iterator[tuple[str, str]]:
    for slot, bare in record.parts():
        shape, inner, usage = slot.field.shape, nested(slot), slot.usage(bare=bare)
        facts = (
            shape.description.rstrip("."),
            "" if "|" in usage else slot.term.legend().capitalize(),
            f"By default {spaced(str(slot.default))}" if slot.default and not slot.is_flag else "",
            "Storyteller only" * shape.reserved,
        )
        usage = f"{slot.keyword} …" if inner and not isinstance(slot.term, Pairs) else usage
        yield indent + usage, ". ".join(filter(None, facts))
        yield from _described(inner, indent + "  ") if inner else ()


@cache
def grammar_of(system: str) -> Grammar:
    return Grammar(codec_of(system))
