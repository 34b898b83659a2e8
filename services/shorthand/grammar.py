"""A game's shorthand: a line to a command, a command to a line, and help on each."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache

from msgspec import structs

from ...domain.common.amend import check_placeable
from ...domain.common.free_rolls import FreeRoll
from ...domain.common.notes import Note
from ...domain.common.reasons import Explained
from ...domain.common.void import Undo
from ...domain.common.whispers import Whisper
from ...domain.core.commands import Command, Nesting
from ...domain.core.refusals import Malformed, Refusal
from ...domain.core.values import Value, plain
from ..engine.codec import Codec, codec_of, encode
from ..engine.decoding import parse_json
from .columns import Columns
from .dice import opens_with_dice
from .english import FOR_THE_WRITER, PERHAPS_MEANT, SECRECY, UNDERGOES
from .known import Known
from .line import LONGEST_PHRASE, Line
from .mentions import Mention
from .readings import best, reading
from .record import Record, nested
from .several import Pairs
from .terms import Reference, quoted, spaced
from .verbs import Kinds, Verbs
from .whispers import read_note_to, read_whisper

LONGEST_LINE = 4000
_SEALS = re.compile(rf"(?i) *({FOR_THE_WRITER}) ?:")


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
        self._verbs = Verbs(kinds)

    def parse(self, text: str, known: Known) -> Command:
        """The command that a line says, with ids for its names. A line may also be JSON."""
        return self.read(text, known).command

    def read(self, text: str, known: Known) -> Explained:
        """As `parse`, and with any reason for which the command has no field."""
        text = text.strip().lstrip("/!").strip()
        if re.search("[\ud800-\udfff]", text):
            raise Malformed("That line holds bytes which are not text.")
        if text.startswith("{"):
            return Explained(self.codec.command(parse_json(text.encode())))
        if len(text) > LONGEST_LINE:
            raise Malformed(f"A line has {LONGEST_LINE:,} characters at most.")
        said = self._in_either_order(text, known)
        if not isinstance(outer := said.command, Nesting):
            return said
        meant, reason = self._earlier(
            outer.command, known.then(outer) if known.then else known, known
        )
        # The reason for what was meant is the reason for putting it in.
        fields = {"command": meant, "reason": getattr(outer, "reason", None) or reason}
        fields = {name: value for name, value in fields.items() if name in outer.__struct_fields__}
        return Explained(structs.replace(outer, **fields), said.reason)

    def parse_earlier(self, text: str, then: Known, now: Known) -> Command:
        """A line to put into the past, by the names of that time or else by today's."""
        return self._earlier(text, then, now).command

    def _earlier(self, text: str, then: Known, now: Known) -> Explained:
        found = self._verbs.at(Line(text.strip().lstrip("/!"), then))
        if found and issubclass(found[0][0], Nesting):
            check_placeable(found[0][0])
        return self.read(text, replace(then, today=now))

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
        return self._help(self._kinds(Line(text.lstrip("/!"), Known()))[0][0])

    def index(self) -> list[Help]:
        return [self._help(kind) for kind in self._records]

    def columns(self, type: str) -> Columns:
        return Columns(self._records[self.codec.commands[type]])

    def resembles(self, text: str) -> bool:
        """Whether a line may be meant as a command, even if it is misspelt."""
        line = Line(text.lstrip("/!"), Known())
        return bool(text[0] == "{" or self._verbs.at(line) or line.nearest(self._verbs.owners, 0.7))

    def _in_either_order(self, text: str, known: Known) -> Explained:
        """The command first or else the name, since Mark may be a command or a character."""
        try:
            return self._command_first(text, known)
        except Refusal:
            line = Line(text, known)
            if said := self._secrecy_first(line) or self._name_first(line):
                return said
            if meant := self._with_command_first(line.from_word(0)):
                raise Malformed(f"A line begins with its command. Did you mean {meant}?") from None
            raise

    def _command_first(self, text: str, known: Known) -> Explained:
        line = Line(text, known)
        kinds, length = self._kinds(line)
        rest = text[line.words[length - 1].end :].removeprefix(":")
        if Whisper in kinds:
            return Explained(read_whisper(rest, known))
        if Note in kinds and (whisper := read_note_to(rest, known)):
            return Explained(whisper)
        if Note in kinds and self._is_for_the_writer(rest, known):
            return self._command_first(f"{Note.type()} private {rest}", known)
        if Undo in kinds:
            self._check_undo(line.from_word(length))
        kinds = self._by_dice(kinds, line.from_word(length))
        first, *rivals = best([reading(line.from_word(length), k, self._records[k]) for k in kinds])
        if isinstance(first.result, Refusal):
            raise first.result
        command, others = first.result.command, [rival.result for rival in rivals]
        if first.swapped:
            others = self._as_others(type(command), text[line.words[length].start :], known)
        if first.swapped or others:
            commands = [command, *(o.command for o in others if isinstance(o, Explained))]
            lines = " or ".join(self.write(each, known) for each in commands)
            why = "The one who acts is named first" if first.swapped else "That has two readings"
            raise Malformed(f"{why}. Did you mean {lines}?")
        return first.result

    def _is_for_the_writer(self, note: str, known: Known) -> bool:
        """`to self: …`. Words such as `gm only` are the keyword itself, and are not kept."""
        keywords = self._records[Note].positional[0].secrets
        return bool(_SEALS.match(note)) and not (
            known.is_player or Line(note, known).phrase(keywords)
        )

    def _check_undo(self, line: Line) -> None:
        """`undo the heal` would void the latest entry, with "the heal" as its reason."""
        name = line.mention("character")
        line.at += name.length if name else line.word.key in ("the", "that")
        line.at += line.word.key == "last"
        if (verb := self._verbs.at(line)) and not line.ahead(verb[1]).key:
            meant = line.source[line.word.start :]
            why = f"Undo voids the latest entry, which may not be that {meant}."
            raise Malformed(f"{why} Write undo alone, or void and the entry's number.")

    def _by_dice(self, kinds: Kinds, line: Line) -> Kinds:
        """`roll` is the game's own, unless dice follow it and the game's takes none."""
        own = [kind for kind in kinds if kind is not FreeRoll]
        if not own or own == kinds:
            return kinds
        if not opens_with_dice(line):
            return own
        return [kind for kind in own if self._records[kind].takes_dice] or [FreeRoll]

    def _as_others(self, kind: type[Command], rest: str, known: Known) -> list[Explained | Refusal]:
        """What the words after a command's name would say to the commands that are akin to it."""
        line, kinds = Line(rest, known), self._verbs.akin(kind)
        readings = (reading(line.from_word(0), other, self._records[other]) for other in kinds)
        return [each.result for each in readings if not each.swapped]

    def _kinds(self, line: Line) -> tuple[Kinds, int]:
        if found := self._verbs.at(line):
            return found
        if line.done:
            raise Malformed("That line holds no command.")
        if any(Reference(kind, kind).whole(line) or line.called(kind) for kind in line.known.names):
            raise self._out_of_order(line)
        why, names = f"{self.codec.game.title} has no command {line.shown}.", self._verbs.owners
        begins_one = any(name.startswith(f"{line.word.key} ") for name in names)
        if (meant := PERHAPS_MEANT.get(line.word.key)) in names and not begins_one:
            raise Malformed(f"{why} Did you mean {meant}? For example: {names[meant].example}")
        raise line.puzzled(why, names, 0.7)

    def _secrecy_first(self, line: Line) -> Explained | None:
        """`secret note …`, for a command that takes that word first."""
        with line.peeking(1):
            found = self._verbs.at(line)
        if not (found and line.word.key in SECRECY):
            return None
        if not any(slot.secrets for slot in self._records[found[0][0]].positional):
            return None
        rest = line.source[line.ahead(found[1]).end :]
        return self._command_first(f"{line.between(1, found[1])} private {rest}", line.known)

    def _name_first(self, line: Line) -> Explained | None:
        """`Tao aids Mei air`. Only for what someone does: `Tao heals Mei` is not `heal Tao Mei`."""
        character, name = line.mention("character"), _subject(line)
        line.at = name.length if name else 0
        verb = self._verbs.said_of_someone(line)
        if not (name and verb) or not self._verbs.is_done_by_someone(verb[0]):
            return None
        rest = line.source[line.ahead(verb[1] - 1).end :]
        if name is not character:
            return self._done_by_a_thing(verb[0], f"{quoted(name.text)} {rest}", line.known)
        said = self._command_first(f"{verb[0]} {quoted(name.text)}, {rest}", line.known)
        actor = line.known.find("character", name.text, "character")
        return said if getattr(said.command, "character", None) == actor else None

    def _done_by_a_thing(self, verb: str, rest: str, known: Known) -> Explained | None:
        """`Warden attacks Mei` is a `foe attack`, in a game that has such a command."""
        name = f"{self.codec.game.thing} {verb}".lower()
        return self._command_first(f"{name} {rest}", known) if name in self._verbs.owners else None

    def _with_command_first(self, line: Line) -> str | None:
        """A line to suggest for a sentence: `damage Mei 3`, for `Mei takes 3 damage`."""
        name = _subject(line)
        if not name or self._verbs.at(line) or len(line.words) > LONGEST_PHRASE:
            return None
        for at in range(len(line.words) - 1, name.length - 1, -1):
            line.at = at
            verb, length = self._verbs.said_of_someone(line) or (
                PERHAPS_MEANT.get(line.word.key),
                1,
            )
            if verb not in self._verbs.owners:
                continue
            before = line.words[name.length : at]
            line.at += length
            # In `Warden hits Mei`, it is Mei to whom it happens.
            target = _subject(line) and not self._verbs.is_done_by_someone(verb)
            words = [verb, *[name.text] * (not target)]
            words += [word.text for word in before if word.key not in UNDERGOES]
            text = " ".join([*words, line.source[line.word.start :]]).strip()
            with suppress(Refusal):
                self._command_first(text, line.known)
                return text
        return None

    def _out_of_order(self, line: Line) -> Malformed:
        why = f"A line begins with its command, and a name such as {line.shown} comes after it."
        for _ in range(LONGEST_PHRASE):
            line.take()
            if near := line.nearest(self._verbs.owners, 0.85):
                return Malformed(f"{why} For example: {self._verbs.owners[near].example}")
        return Malformed(why)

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
            aliases=tuple(
                n for n, other in self._verbs.owners.items() if other is kind and n != name
            ),
            fields=tuple(_described(record)),
        )


def _subject(line: Line) -> Mention | None:
    """The name that comes next. A character's wins, unless a thing's is longer or more whole."""
    found = filter(None, map(line.mention, ("character", "thing")))
    return max(found, key=lambda name: (name.length, name.whole), default=None)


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
