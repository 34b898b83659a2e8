"""Commands that take in what people have typed elsewhere: session notes, and a party."""

import codecs
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from ...domain.refusals import Malformed, Refusal
from ...domain.words import counted
from ...services.notes import read_notes
from ...services.party import on_line, read_party
from ...services.shorthand import grammar_of
from ..api.play import LARGEST_BATCH_BODY
from ..api.problems import Problem
from .app import JsonOption, command
from .desk import Desk
from .files import STANDARD
from .terminal import body_of, err, out, print_json, progress
from .views.entries import Log
from .views.text import text

PANEL = "Play"

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf", b"\x1f\x8b")


@command(rich_help_panel=PANEL)
def play(
    desk: Desk,
    file: Annotated[Path, typer.Argument(help="One line of shorthand each; - for standard input.")],
    as_json: JsonOption = False,
) -> None:
    """Record a file of session notes, with the dice as thrown: every line, or none."""
    typed, state = _read(file), desk.call("get_campaign")
    cast = [sheet["name"] for sheet in state["characters"]]
    notes = read_notes(typed, grammar_of(state["system"]), cast, state["entry"] + 1)
    for line in notes.title:
        err.print(text(f"Taken as a title, and not played: {line}", "yellow"), soft_wrap=True)
    _record(desk, notes.lines, expect=state["entry"], as_json=as_json)


@command(rich_help_panel=PANEL)
def roster(
    desk: Desk,
    file: Annotated[Path, typer.Argument(help="CSV with a header; - for standard input.")],
    ignore: Annotated[
        list[str] | None, typer.Option(help="A column to pass over. Repeatable.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Create a party from a spreadsheet, one character a row: all of them, or none."""
    grammar = grammar_of(desk.call("get_campaign")["system"])
    party = read_party(_read(file), grammar, ignore or ())
    for title in party.remarks:
        if title not in (ignore or ()):
            err.print(text(f"Passed over the column {title}.", "yellow"), soft_wrap=True)
    _record(desk, party.commands, expect=None, as_json=as_json)


def _record(desk: Desk, lines: Mapping[int, object], *, expect: int | None, as_json: bool) -> None:
    try:
        with progress(f"Recording {counted(len(lines), 'line')}"):
            made = desk.call("send_batch", list(lines.values()), expect=expect)
    except (Problem, Refusal) as error:
        index: int | None = body_of(error).get("index")
        if index is None:
            raise
        err.print("Nothing was recorded.", style="red")
        raise on_line(list(lines)[index], Refusal(error.code, error.detail)) from None
    if as_json:
        return print_json(made)
    shown = Log()
    for entry in made["entries"]:
        shown.show(entry)
    return out.print(f"\nRecorded {counted(len(made['entries']), 'entry', 'entries')}.")


def _read(file: Path) -> str:
    """A file's text, however it was saved."""
    with sys.stdin.buffer if file == STANDARD else file.open("rb") as opened:
        data = opened.read(LARGEST_BATCH_BODY + 1)
    if len(data) > LARGEST_BATCH_BODY:
        raise Malformed(f"{file} is over {LARGEST_BATCH_BODY:,} bytes: split it up.")
    if data.startswith(_NOT_TEXT):
        raise Malformed(f"{file} is not plain text: save it as text or CSV first.")
    try:
        decoded = _decoded(data)
    except UnicodeError:
        raise Malformed(f"{file} is not text in UTF-8, UTF-16 or Windows-1252.") from None
    return re.sub(r"\r*\n|\r", "\n", decoded.replace("\ufeff", "")).rstrip("\x1a\x00")


def _decoded(data: bytes) -> str:
    if marked := next((name for mark, name in _MARKS if data.startswith(mark)), None):
        return data.decode(marked)
    even, odd = data[::2].count(0), data[1::2].count(0)
    if max(even, odd) > len(data) // 4:
        return data.decode("utf-16-be" if even > odd else "utf-16-le")
    # Line by line, since a file that two people have edited can hold both.
    return "".join(map(_decoded_line, data.splitlines(keepends=True)))


def _decoded_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeError:
        return line.decode("cp1252")
