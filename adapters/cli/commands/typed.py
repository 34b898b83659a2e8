"""Commands that take in what people have typed elsewhere: session notes, and a party."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from ....domain.refusals import Refusal
from ....domain.words import counted
from ....services.notes import read_notes
from ....services.party import on_line, read_party
from ....services.shorthand import grammar_of
from ...api.campaigns import get_campaign
from ...api.play import LARGEST_BATCH_BODY, send_batch
from ...api.problems import Problem
from ..declaring import AsJson, command
from ..desk import Desk
from ..terminal import body_of, out, print_json, progress, warn
from ..text_files import read_text
from ..views.entries import Log
from ..where import CampaignDesk


@command()
def play(
    desk: CampaignDesk,
    file: Annotated[Path, typer.Argument(help="One line of shorthand each; - for standard input.")],
    as_json: AsJson = False,
) -> None:
    """Record a file of session notes, with the dice as thrown: every line, or none."""
    typed, state = read_text(file, LARGEST_BATCH_BODY), desk.call(get_campaign)
    cast = [sheet["name"] for sheet in state["characters"]]
    notes = read_notes(typed, grammar_of(state["system"]), cast, state["entry"] + 1)
    for line in notes.title:
        warn(f"Taken as a title, and not played: {line}")
    _record(desk, notes.lines, expect=state["entry"], as_json=as_json)


@command()
def roster(
    desk: CampaignDesk,
    file: Annotated[Path, typer.Argument(help="CSV with a header; - for standard input.")],
    ignore: Annotated[
        list[str] | None, typer.Option(help="A column to pass over. Repeatable.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Create a party from a spreadsheet, one character a row: all of them, or none."""
    grammar = grammar_of(desk.call(get_campaign)["system"])
    party = read_party(read_text(file, LARGEST_BATCH_BODY), grammar, ignore or ())
    for title in party.remarks:
        if title not in (ignore or ()):
            warn(f"Passed over the column {title}.")
    _record(desk, party.commands, expect=None, as_json=as_json)


def _record(desk: Desk, lines: Mapping[int, object], *, expect: int | None, as_json: bool) -> None:
    try:
        with progress(f"Recording {counted(len(lines), 'line')}"):
            made = desk.call(send_batch, list(lines.values()), expect=expect)
    except (Problem, Refusal) as error:
        index: int | None = body_of(error).get("index")
        if index is None:
            raise
        warn("Nothing was recorded.", "red")
        raise on_line(list(lines)[index], Refusal(error.code, error.detail)) from None
    if as_json:
        print_json(made)
        return
    shown = Log()
    for entry in made["entries"]:
        shown.show(entry)
    out.print(f"\nRecorded {counted(len(made['entries']), 'entry', 'entries')}.")
