"""Commands that read the record."""

import sys
from collections.abc import Iterable
from typing import Annotated, Any

import typer

from ...domain.refusals import Malformed, Missing
from ...services.codec import encode
from . import paging
from .app import JsonOption, command
from .desk import Desk
from .lines import Scribe
from .points import FORMS, end_of, point, start_of
from .terminal import out, print_json
from .views.entries import Log, show_changes, show_in_full
from .views.sheets import names_in, show_table
from .views.text import Json, table, text

PANEL = "Read the record"
BEFORE_FOLLOWING = 10

Number = Annotated[int, typer.Argument(help="An entry's number.")]


def _only(help: str) -> Any:
    return typer.Option(help=help, rich_help_panel="Filters")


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
    character: Annotated[str | None, _only("Those that mention this character.")] = None,
    by: Annotated[str | None, _only("Those sent by this member.")] = None,
    type: Annotated[str | None, _only("Those of this command.")] = None,
    event: Annotated[str | None, _only("Those with this event.")] = None,
    outcome: Annotated[str | None, _only("Rolls with this outcome, as corrected.")] = None,
    session: Annotated[int | None, _only("This Session's.")] = None,
    scene: Annotated[str | None, _only("This Scene's, such as 2.3.")] = None,
    after: Annotated[int | None, _only("Entries above this number.")] = None,
    before: Annotated[int | None, _only("Entries below this number.")] = None,
) -> None:
    """List the entries, oldest first."""
    filters: Json = {"character": character, "by": by, "session": session, "scene": scene}
    for name, value in (("type", type), ("event", event), ("outcome", outcome)):
        filters[name] = value and "_".join(value.replace("-", " ").split())
    filters["include"] = "changes" if changes else None
    if follow and before is not None:
        raise Malformed("--follow has no end, so it cannot go with --before.")
    if follow:
        last = last or (BEFORE_FOLLOWING if after is None else None)
        return _follow(desk, filters, after, last, as_json=as_json)
    found = _found(desk, {**filters, "after": after, "before": before}, last)
    return _print_entries(found) if as_json else _show_entries(found)


def _found(desk: Desk, filters: Json, last: int | None) -> Iterable[Json]:
    return paging.latest(desk, filters, last) if last else paging.entries(desk, filters)


def _follow(
    desk: Desk, filters: Json, after: int | None, last: int | None, *, as_json: bool
) -> None:
    show, now = print_json if as_json else Log().show, desk.call("get_campaign")["entry"]
    for entry in _found(desk, {**filters, "after": after, "before": now + 1}, last):
        show(entry)
    paging.follow(desk, filters, max(now, after or 0), show)


def _show_entries(entries: Iterable[Json]) -> None:
    shown, entry = Log(), None
    for entry in entries:
        shown.show(entry)
    if entry is None:
        out.print("No entry matches.")


def _print_entries(entries: Iterable[Json]) -> None:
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


@command(rich_help_panel=PANEL)
def replay(
    desk: Desk,
    part: Annotated[
        str | None,
        typer.Argument(help="A Session's number, a Scene such as 2.3, or a title or bookmark."),
    ] = None,
    start: Annotated[str | None, typer.Option("--from", help=f"Start at {FORMS}.")] = None,
    end: Annotated[str | None, typer.Option("--to", help="Stop at such a point.")] = None,
    pause: Annotated[bool, typer.Option(help="On a terminal, wait for Enter each time.")] = True,
    as_json: JsonOption = False,
) -> None:
    """Step through a Session entry by entry, with what changed. By default, the latest."""
    first, last = _span(desk, part, start, end)
    found = paging.entries(desk, {"after": first - 1, "before": last + 1, "include": "changes"})
    if as_json:
        return _print_entries(found)
    shown, pause = Log(), pause and out.is_terminal and sys.stdin.isatty()
    for entry in found:
        shown.show(entry)
        pause = pause and entry["number"] < last and _wait(desk, entry["number"])
    return None


def _span(desk: Desk, part: str | None, start: str | None, end: str | None) -> tuple[int, int]:
    now = desk.call("get_campaign")
    if not (part or start or end or now["session"]):
        raise Missing("unknown_point", "No Session has started yet: try kiledger log --changes.")
    if not (part or start):
        part = str((end_of(desk, end) if end else now)["session"] or "") or None
    part = f"session:{part}" if part and part.isdecimal() else part
    first, last = start_of(desk, start or part or "1"), now["entry"]
    if end:
        last = end_of(desk, end)["entry"]
    elif part and not point(desk, part).startswith("bookmark"):
        last = min(last, end_of(desk, part)["entry"] + 1)  # with the entry that ended it
    if first > last:
        raise Malformed(f"That would start at entry {first} and stop earlier, at {last}.")
    return first, last


def _wait(desk: Desk, number: int) -> bool:
    """Whether to wait again after the next entry."""
    while True:
        out.print("Enter: next · s: sheets · a: all the rest · q: quit ", style="dim", end="")
        typed = sys.stdin.readline()
        out.file.write("\x1b[A\x1b[2K" if typed else "\n")  # rub out the prompt
        answer = typed.strip().lower()[:1]
        if answer == "q" or not typed:
            raise typer.Exit
        if answer != "s":
            return answer != "a"
        show_table(desk.call("get_campaign", at=number))
