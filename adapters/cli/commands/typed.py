"""Commands that take in what people have typed elsewhere: session notes, a party, a bestiary."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Annotated

import typer

from ....domain.core.refusals import Refusal
from ....domain.core.words import counted
from ....services.shorthand import Grammar, grammar_of
from ....services.shorthand.notes import read_notes
from ....services.shorthand.roster_csv import Party, on_line, read_bestiary, read_party
from ...api.campaigns import get_campaign
from ...api.play import LARGEST_BATCH_BODY, send_batch
from ...api.problems import Problem
from ..backend import Backend
from ..declaring import AsJson, command
from ..files import STANDARD
from ..terminal import body_of, out, print_json, progress, warn
from ..text_files import Encoding, read_text
from ..views.entries import Log
from ..views.text import Json
from ..where import CampaignBackend

OPENING = 3  # the first lines identify a file of notes, even after more are added

Spreadsheet = Annotated[Path, typer.Argument(help="CSV with a header; - for standard input.")]
Ignored = Annotated[list[str] | None, typer.Option(help="A column to pass over. Repeatable.")]


@command()
def play(
    backend: CampaignBackend,
    file: Annotated[Path, typer.Argument(help="One line of shorthand each; - for standard input.")],
    again: Annotated[bool, typer.Option("--again", help="Even if it was played before.")] = False,
    as_json: AsJson = False,
    encoding: Encoding = None,
) -> None:
    """Record a file of session notes, with the dice as thrown: every line, or none."""
    typed = read_text(file, LARGEST_BATCH_BODY, encoding)
    state = backend.call(get_campaign)
    cast = [sheet["name"] for sheet in state["characters"]]
    read = partial(read_notes, typed, grammar_of(state["system"]), cast)
    notes = read(state["entry"] + 1)
    for line in notes.title:
        warn(f"Taken as a title, and not played: {line}")
    # Labels become entry numbers, so the key is made as if the notes began at entry 1.
    key = None if again or file == STANDARD else _key(read(1).lines)
    try:
        made = _record(backend, notes.lines, expect=state["entry"], key=key)
    except (Problem, Refusal) as error:
        raise _played_before() if error.code == "key_reused" else error from None
    if made["entries"][0]["number"] <= state["entry"]:
        raise _played_before()
    _show(made, as_json=as_json)


def _key(lines: Mapping[int, str]) -> str:
    return "notes-" + sha256(ascii([*lines.values()][:OPENING]).encode()).hexdigest()


def _played_before() -> Refusal:
    return Refusal(
        "key_reused",
        "Notes that begin with these lines were played before, so nothing was recorded. "
        "Take out the lines that kiledger log shows, or add --again to record them all once more.",
    )


@command()
def roster(
    backend: CampaignBackend,
    file: Spreadsheet,
    ignore: Ignored = None,
    as_json: AsJson = False,
    encoding: Encoding = None,
) -> None:
    """Create a party from a spreadsheet, one character a row: all of them, or none."""
    _show(_record_rows(backend, read_party, file, encoding, ignore or ()), as_json=as_json)


@command()
def bestiary(
    backend: CampaignBackend,
    file: Spreadsheet,
    ignore: Ignored = None,
    as_json: AsJson = False,
    encoding: Encoding = None,
) -> None:
    """Prepare foes from a spreadsheet, one a row. Reading it again updates them."""
    _show(_record_rows(backend, read_bestiary, file, encoding, ignore or ()), as_json=as_json)


def _record_rows(
    backend: Backend,
    read: Callable[[str, Grammar, Collection[str]], Party],
    file: Path,
    encoding: str | None,
    ignore: Collection[str],
) -> Json:
    typed = read_text(file, LARGEST_BATCH_BODY, encoding)
    rows = read(typed, grammar_of(backend.call(get_campaign)["system"]), ignore)
    for title in rows.remarks:
        if title not in ignore:
            warn(f"Passed over the column {title}.")
    return _record(backend, rows.commands)


def _record(
    backend: Backend,
    lines: Mapping[int, object],
    *,
    expect: int | None = None,
    key: str | None = None,
) -> Json:
    try:
        with progress(f"Recording {counted(len(lines), 'line')}"):
            return backend.call(send_batch, list(lines.values()), expect=expect, key=key)
    except (Problem, Refusal) as error:
        index: int | None = body_of(error).get("index")
        if index is None:
            raise
        warn("Nothing was recorded.", "red")
        raise on_line(list(lines)[index], Refusal(error.code, error.detail)) from None


def _show(made: Json, *, as_json: bool) -> None:
    if as_json:
        print_json(made)
        return
    shown = Log()
    for entry in made["entries"]:
        shown.show(entry)
    out.print(f"\nRecorded {counted(len(made['entries']), 'entry', 'entries')}.")
