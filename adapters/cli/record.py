"""Commands that read the record."""

import sys
from collections.abc import Iterable
from typing import Annotated

import typer

from ...domain.refusals import Malformed
from ...services.codec import encode
from . import filters, paging
from .app import JsonOption, command
from .desk import Desk
from .lines import Scribe
from .points import FORMS, point
from .terminal import out, print_json
from .views.entries import Log, show_changes, show_in_full
from .views.sheets import names_in
from .views.text import Json, table, text

PANEL = "Read the record"
BEFORE_FOLLOWING = 10

Number = Annotated[int, typer.Argument(help="An entry's number.")]


@command(rich_help_panel=PANEL)
def log(
    desk: Desk,
    last: Annotated[
        int | None, typer.Option("--last", "-n", min=1, help="Only this many, the latest.")
    ] = None,
    changes: Annotated[bool, typer.Option("--changes", help="Add what each changed.")] = False,
    follow: Annotated[
        bool, typer.Option("--follow", "-f", help="Show the latest, then each new one.")
    ] = False,
    as_json: JsonOption = False,
    character: filters.Character = None,
    by: filters.By = None,
    type: filters.Type = None,
    event: filters.Event = None,
    outcome: filters.Outcome = None,
    session: filters.Session = None,
    scene: filters.Scene = None,
    after: filters.After = None,
    before: filters.Before = None,
) -> None:
    """List the entries, oldest first."""
    only: Json = {"character": character, "by": by, "type": type, "event": event}
    only |= {"outcome": outcome, "session": session, "scene": scene}
    only["include"] = "changes" if changes else None
    if follow and before is not None:
        raise Malformed("--follow has no end, so it cannot go with --before.")
    if follow:
        last = last or (BEFORE_FOLLOWING if after is None else None)
        return _follow(desk, only, after, last, as_json=as_json)
    found = _found(desk, {**only, "after": after, "before": before}, last)
    return print_entries(found) if as_json else _show_entries(found)


def _found(desk: Desk, only: Json, last: int | None) -> Iterable[Json]:
    return paging.latest(desk, only, last) if last else paging.entries(desk, only)


def _follow(desk: Desk, only: Json, after: int | None, last: int | None, *, as_json: bool) -> None:
    show, now = print_json if as_json else Log().show, desk.call("get_campaign")["entry"]
    for entry in _found(desk, {**only, "after": after, "before": now + 1}, last):
        show(entry)
    paging.follow(desk, only, max(now, after or 0), show)


def _show_entries(entries: Iterable[Json]) -> None:
    shown, entry = Log(), None
    for entry in entries:
        shown.show(entry)
    if entry is None:
        out.print("No entry matches.")


def print_entries(entries: Iterable[Json]) -> None:
    """One JSON document, written as it comes. A refusal comes before any of it."""
    opening = b'{"entries":['
    for entry in entries:
        sys.stdout.buffer.write((opening or b",") + encode(entry))
        opening = b""
    sys.stdout.buffer.write(opening + b"]}\n")


@command(rich_help_panel=PANEL)
def show(desk: Desk, entry: Number, as_json: JsonOption = False) -> None:
    """Show one entry in full, with each value before and after."""
    found = desk.call("get_entry", path={"entry": entry})
    if as_json:
        print_json(found)
    else:
        show_in_full(found, Scribe(desk).line(found["command"]))


@command(rich_help_panel=PANEL)
def timeline(desk: Desk, as_json: JsonOption = False) -> None:
    """List the Sessions, Scenes and bookmarks."""
    found = desk.call("get_timeline")
    rows = [(mark["entry"], _mark(mark), mark["title"] or "") for mark in found["marks"]]
    if as_json:
        print_json(found)
    else:
        out.print(table(("Entry", "", "Title"), rows) if rows else "No Session has started yet.")


def _mark(mark: Json) -> object:
    if mark["kind"] == "session":
        return text(f"Session {mark['session']}", "bold")
    return (
        f"  Scene {mark['session']}.{mark['scene']}" if mark["kind"] == "scene" else "    bookmark"
    )


@command(rich_help_panel=PANEL)
def diff(
    desk: Desk,
    start: Annotated[str, typer.Argument(help=f"A point: {FORMS}.")],
    end: Annotated[str | None, typer.Argument(help="Another; else now.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Show each value that differs between two points."""
    found = difference(desk, start, end)
    print_json(found) if as_json else show_difference(desk, found)


def difference(desk: Desk, start: str, end: str | None = None) -> Json:
    span: Json = {"from": point(desk, start), "to": end and point(desk, end)}
    return desk.call("get_difference", **span)


def show_difference(desk: Desk, found: Json) -> None:
    then, now = (names_in(desk.call("get_campaign", at=found[side])) for side in ("start", "end"))
    verdict = ":" if found["changes"] else ", nothing differs."
    out.print(f"From entry {found['start']} to entry {found['end']}{verdict}", style="bold")
    show_changes(found["changes"], then | now, "  ")
