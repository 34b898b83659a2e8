"""A value's history."""

from itertools import groupby
from operator import itemgetter

from rich.text import Text

from ..terminal import out
from .entries import INDENT, mark_mended, numbered, when
from .text import Json, hang, inline, text


def show_history(found: Json, *, past: bool) -> None:
    out.print(text(_answer(found, past=past), "bold"))
    if not found["changes"]:
        out.print("No entry that you can see has changed it.")
    for heading, changes in groupby(found["changes"], when):
        out.print(f"\n{heading}", style="bold")
        for _, of_entry in groupby(changes, itemgetter("entry")):
            _show_entry(list(of_entry), found["path"])
    if found["next"]:
        out.print(f"\nFor earlier changes, add --before {found['next']}.", style="dim")


def _answer(found: Json, *, past: bool) -> str:
    if not found["path"]:
        return f"Every change to {found['name'] or 'the table'}"
    what = f"{found['name']}'s {found['label']}" if found["name"] else found["label"]
    if found["value"] is None and not found["changes"]:
        return what
    return f"{what} {'then' if past else 'now'}: {inline(found['value'])}"


def _show_entry(changes: list[Json], asked: str) -> None:
    """Print one entry's changes, with its story under them."""
    first = changes[0]
    moves = Text("; ").join(_move(change, asked) for change in changes)
    if first["kind"] != "play":
        moves.append(f"  [{first['kind']}]", "yellow")
    mark_mended(moves, first)
    hang(numbered(first["entry"]), moves)
    story = text(first["text"], "dim strike" if first["voided_by"] else "")
    hang(INDENT, Text.assemble(story, text(f"  ({first['by']})", "dim")))


def _move(change: Json, asked: str) -> Text:
    before, after = change["before"], change["after"]
    what = text("" if change["path"] == asked else f"{change['label']} ", "dim")
    if None in (before, after) and isinstance(before or after, dict):
        return Text.assemble(what, ("gone" if before else "new", "green"))
    return Text.assemble(what, text(inline(before), "red"), " → ", text(inline(after), "green"))
