"""Commands that show how things stand, now or at any point."""

from typing import Annotated

import typer

from ...api.campaigns import get_campaign, get_difference, get_sheet, get_timeline
from ..declaring import AsJson, command
from ..points import FORMS, At, point
from ..terminal import out, print_json
from ..views.entries import show_changes
from ..views.sheets import names_in, show_briefly, show_sheet, show_table
from ..views.text import Json, table, text
from ..where import CampaignBackend


@command()
def sheet(
    backend: CampaignBackend,
    name: Annotated[list[str] | None, typer.Argument(help="A character; else everyone.")] = None,
    at: At = None,
    as_json: AsJson = False,
    brief: Annotated[bool, typer.Option("--brief", help="A line for each character.")] = False,
) -> None:
    """Show a character's sheet or the whole table, now or at any point."""
    at = at and point(backend, at)
    character = " ".join(name or ())
    found = (
        backend.call(get_sheet, character=character, at=at)
        if character
        else backend.call(get_campaign, at=at)
    )
    if as_json:
        print_json(found)
    elif brief:
        system = backend.call(get_campaign)["system"] if character else found["system"]
        cast = [found] if character else [s for s in found["characters"] if not s["retired"]]
        show_briefly(cast, system)
    elif character:
        show_sheet(found, backend.call(get_campaign)["system"])
    else:
        show_table(found)


@command()
def timeline(backend: CampaignBackend, as_json: AsJson = False) -> None:
    """List the Sessions, Scenes and bookmarks."""
    found = backend.call(get_timeline)
    rows = [(mark["entry"], _mark(mark), mark["title"] or "") for mark in found["marks"]]
    if as_json:
        print_json(found)
    else:
        out.print(table(("Entry", "", "Title"), rows) if rows else "No Session has started yet.")


def _mark(mark: Json) -> object:
    if mark["kind"] == "session":
        return text(f"Session {mark['session']}", "bold")
    if mark["kind"] == "scene":
        return f"  Scene {mark['session']}.{mark['scene']}"
    return "    bookmark"


@command()
def diff(
    backend: CampaignBackend,
    start: Annotated[str, typer.Argument(help=f"A point: {FORMS}.")],
    end: Annotated[str | None, typer.Argument(help="Another; else now.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show each value that differs between two points."""
    span: Json = {"from": point(backend, start), "to": end and point(backend, end)}
    found = backend.call(get_difference, **span)
    if as_json:
        print_json(found)
        return
    then, now = (names_in(backend.call(get_campaign, at=found[side])) for side in ("start", "end"))
    verdict = ":" if found["changes"] else ", nothing differs."
    out.print(f"From entry {found['start']} to entry {found['end']}{verdict}", style="bold")
    show_changes(found["changes"], then | now, "  ")
