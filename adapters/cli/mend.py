"""Commands that find what a mistake touched."""

from collections.abc import Sequence
from typing import Annotated

import typer

from ...domain.refusals import Malformed
from .app import JsonOption, command
from .desk import Desk
from .lines import Scribe, TakesShorthand, as_command, joined
from .record import Number
from .terminal import out, print_json, progress
from .views.entries import INDENT, show_entry
from .views.reasons import show_trace, show_what_if
from .views.text import Json, hang, text

PANEL = "Find a mistake"


@command(rich_help_panel=PANEL)
def flags(desk: Desk, as_json: JsonOption = False) -> None:
    """List the entries that someone has doubted, and that are still open."""
    found = desk.call("get_campaign")["flags"]
    if as_json:
        return print_json({"flags": found})
    for flag in found:
        show_entry(desk.call("get_entry", path={"entry": flag["flagged"]}) | {"changes": ()})
        hang(INDENT, text(f"{flag['by']}: {flag['reason'] or 'no reason given'}", "yellow"))
    closing = "To close one: kiledger do close flag ENTRY"
    return out.print(closing if found else "No flag is open.", style="dim" * bool(found))


@command(rich_help_panel=PANEL)
def trace(desk: Desk, entry: Number, as_json: JsonOption = False) -> None:
    """Show the entries behind a roll, and the later ones that depend on it."""
    with progress("Tracing"):
        found = desk.call("trace_entry", path={"entry": entry})
    if as_json:
        return print_json(found)
    show_entry(desk.call("get_entry", path={"entry": entry}) | {"changes": ()})
    return show_trace(found)


@command("what-if", rich_help_panel=PANEL, cls=TakesShorthand)
def what_if(
    desk: Desk,
    words: Annotated[
        list[str] | None, typer.Argument(help="What was forgotten, in shorthand.", metavar="LINE")
    ] = None,
    after: Annotated[int | None, typer.Option(help="The entry that LINE should follow.")] = None,
    without: Annotated[
        list[int] | None, typer.Option(help="An entry to leave out. Repeatable.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Show which rolls would have gone otherwise, with the remedies. Nothing is recorded.

    For example: kiledger what-if --after 12 break Mei fire
    """
    if bool(words) != (after is not None) or not (words or without):
        raise Malformed("Give --without ENTRY, or --after ENTRY and the line that was forgotten.")
    found = suppose(desk, without or (), after, joined(words or ()))
    print_json(found) if as_json else show_supposed(desk, found)


def suppose(desk: Desk, without: Sequence[int], after: int | None = None, line: str = "") -> Json:
    insert = desk.call("parse_shorthand", {"text": line})["command"] if line else None
    with progress("Playing it again"):
        return desk.call("ask_what_if", {"without": without, "insert": insert, "after": after})


def show_supposed(desk: Desk, found: Json) -> None:
    scribe = Scribe(desk)
    show_what_if(found, scribe.names, lambda remedy: as_command(scribe.line(remedy) or ""))
