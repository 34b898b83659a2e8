"""Stepping through the past."""

import sys
from typing import Annotated

import typer

from ....domain.core.refusals import Malformed, Missing
from ...api.audit import get_entry
from ...api.campaigns import get_campaign
from .. import paging
from ..backend import Backend
from ..declaring import AsJson, command
from ..points import FORMS, end_of, point, start_of
from ..terminal import out
from ..views.entries import Log, print_entries, show_later
from ..views.sheets import show_table
from ..views.text import Json
from ..where import CampaignBackend

KEYS = "Enter shows the next entry. Or type s for the sheets, a for all the rest, q to quit."


@command()
def replay(
    backend: CampaignBackend,
    part: Annotated[
        str | None,
        typer.Argument(help="A Session's number, a Scene such as 2.3, or a title or bookmark."),
    ] = None,
    session: Annotated[int | None, typer.Option(help="A Session's number.")] = None,
    start: Annotated[str | None, typer.Option("--from", help=f"Start at {FORMS}.")] = None,
    end: Annotated[str | None, typer.Option("--to", help="Stop at such a point.")] = None,
    pause: Annotated[bool, typer.Option(help="On a terminal, wait for Enter each time.")] = True,
    later: Annotated[
        bool, typer.Option("--later", help="Add what was later revealed, mended or voided.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Step through a Session entry by entry, each as it was when made. By default, the latest."""
    if part and session is not None:
        raise Malformed(f"Name one part to replay: {part}, or --session {session}.")
    first, last = _span(backend, part if session is None else f"session:{session}", start, end)
    span = {"after": first - 1, "before": last + 1, "include": "changes" if later else None}
    found = paging.entries(backend, span)
    if as_json:
        print_entries(found if later else (_as_made(backend, entry) for entry in found))
        return
    shown, pause = Log(), pause and out.is_terminal and sys.stdin.isatty()
    if pause:
        out.print(KEYS, style="dim")
    for entry in found:
        made = _as_made(backend, entry)
        shown.show(made)
        if later:
            show_later(made, entry)
        pause = pause and entry["number"] < last and _wait(backend, entry["number"])


def _as_made(backend: Backend, entry: Json) -> Json:
    """An entry as it read when it was the latest."""
    return backend.call(get_entry, entry=entry["number"], at=entry["number"])


def _span(
    backend: Backend, part: str | None, start: str | None, end: str | None
) -> tuple[int, int]:
    now = backend.call(get_campaign)
    if not (part or start or end or now["session"]):
        raise Missing("unknown_point", "No Session has started yet: try kiledger log --changes.")
    if not (part or start):
        part = str((end_of(backend, end) if end else now)["session"] or "") or None
    part = f"session:{part}" if part and part.isdecimal() else part
    first, last = start_of(backend, start or part or "1"), now["entry"]
    if end:
        last = end_of(backend, end)["entry"]
    elif part and not point(backend, part).startswith("bookmark"):
        last = min(last, end_of(backend, part)["entry"] + 1)  # with the entry that ended it
    if first > last:
        raise Malformed(f"That would start at entry {first} and stop earlier, at {last}.")
    return first, last


def _wait(backend: Backend, number: int) -> bool:
    """Whether to wait again after the next entry."""
    while True:
        typed = sys.stdin.readline()
        answer = typed.strip().lower()[:1]
        if answer == "q" or not typed:
            raise typer.Exit
        if answer != "s":
            return answer != "a"
        show_table(backend.call(get_campaign, at=number))
        out.print(KEYS, style="dim")
