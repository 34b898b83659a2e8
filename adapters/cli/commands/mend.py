"""Commands that find what a mistake touched."""

from collections.abc import Sequence
from typing import Annotated

import typer

from ....domain.core.refusals import Malformed
from ...api.audit import ask_what_if, get_entry, trace_entry
from ...api.campaigns import get_campaign
from ..backend import Backend
from ..declaring import AsJson, command
from ..lines import Scribe, TakesShorthand, joined
from ..terminal import out, print_json, progress
from ..views.entries import INDENT, show_entry
from ..views.reasons import show_trace, show_what_if
from ..views.text import Json, hang, text
from ..where import CampaignBackend


@command()
def flags(backend: CampaignBackend, as_json: AsJson = False) -> None:
    """List the entries that someone has doubted, and that are still open."""
    found = backend.call(get_campaign)["flags"]
    if as_json:
        print_json({"flags": found})
        return
    for flag in found:
        show_entry(backend.call(get_entry, entry=flag["flagged"]) | {"changes": ()})
        hang(INDENT, text(f"{flag['by']}: {flag['reason'] or 'no reason given'}", "yellow"))
    if found:
        out.print("To close one: kiledger do close flag ENTRY", style="dim")
    else:
        out.print("No flag is open.")


@command()
def trace(
    backend: CampaignBackend,
    entry: Annotated[int, typer.Argument(help="Its number.")],
    as_json: AsJson = False,
) -> None:
    """Show the entries behind a roll, and the later ones that depend on it."""
    with progress("Tracing"):
        found = backend.call(trace_entry, entry=entry)
    if as_json:
        print_json(found)
        return
    show_entry(backend.call(get_entry, entry=entry) | {"changes": ()})
    show_trace(found)


@command(cls=TakesShorthand)
def what_if(
    backend: CampaignBackend,
    words: Annotated[
        list[str] | None, typer.Argument(help="What was forgotten, in shorthand.", metavar="LINE")
    ] = None,
    after: Annotated[int | None, typer.Option(help="The entry that LINE should follow.")] = None,
    without: Annotated[
        list[int] | None, typer.Option(help="An entry to leave out. Repeatable.")
    ] = None,
    as_json: AsJson = False,
    void: Annotated[
        bool, typer.Option("--void", help="Suppose that the affected entries are voided too.")
    ] = False,
) -> None:
    """Show which rolls would have gone otherwise, with the remedies. Nothing is recorded.

    For example: kiledger what-if --after 12 break Mei fire
    """
    if bool(words) != (after is not None) or not (words or without):
        raise Malformed("Give --without ENTRY, or --after ENTRY and the line that was forgotten.")
    found = suppose(backend, without or (), after, joined(words or ()), void=void)
    if as_json:
        print_json(found)
    else:
        show_supposed(backend, found)


def suppose(
    backend: Backend,
    without: Sequence[int],
    after: int | None = None,
    line: str = "",
    *,
    void: bool = False,
) -> Json:
    body = {"without": without, "insert": line or None, "after": after}
    with progress("Playing it again"):
        return backend.call(ask_what_if, body | {"dependents": "void" if void else "keep"})


def show_supposed(backend: Backend, found: Json) -> None:
    scribe = Scribe(backend)
    show_what_if(found, scribe.names, scribe.pasteable)
