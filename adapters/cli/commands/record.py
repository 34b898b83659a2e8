"""Commands that read the record."""

from collections.abc import Callable, Iterable
from typing import Annotated

import typer

from ....domain.core.refusals import Malformed
from ....domain.core.values import without
from ...api.audit import get_entry
from ...api.campaigns import get_campaign
from .. import following, paging
from ..backend import Backend
from ..declaring import AsJson, command
from ..filters import Filters
from ..lines import Scribe
from ..points import At, point
from ..terminal import out, print_json
from ..views.entries import Log, print_entries, show_in_full, show_remedies
from ..views.text import Json
from ..where import CampaignBackend

BEFORE_FOLLOWING = 10
MOST_CLOSEST = 20


@command()
def log(
    backend: CampaignBackend,
    filters: Filters,
    last: Annotated[
        int | None, typer.Option("--last", "-n", min=1, help="Only this many, the latest.")
    ] = None,
    changes: Annotated[bool, typer.Option("--changes", help="Add what each changed.")] = False,
    follow: Annotated[
        bool, typer.Option("--follow", "-f", help="Show the latest, then each new one.")
    ] = False,
    at: At = None,
    as_json: AsJson = False,
) -> None:
    """List the entries, oldest first."""
    only = filters.given() | ({"include": "changes"} if changes else {})
    if at:
        only["at"] = point(backend, at)
    if follow:
        _follow(backend, only, last, print_json if as_json else Log().show)
    elif as_json:
        print_entries(_found(backend, only, last))
    elif not _show_entries(_found(backend, only, last)):
        _show_closest(backend, only, last)


def _found(backend: Backend, only: Json, last: int | None) -> Iterable[Json]:
    return paging.latest(backend, only, last) if last else paging.entries(backend, only)


def _follow(backend: Backend, only: Json, last: int | None, show: Callable[[Json], None]) -> None:
    for end in ("before", "at"):
        if end in only:
            raise Malformed(f"--follow has no end, so it cannot go with --{end}.")
    last = last or (None if "after" in only else BEFORE_FOLLOWING)
    now = backend.call(get_campaign)["entry"]
    for entry in _found(backend, only | {"before": now + 1}, last):
        show(entry)
    following.follow(backend, without(only, "after"), max(now, only.get("after", 0)), show)


def _show_entries(entries: Iterable[Json]) -> bool:
    """Print the entries, and return whether there were any."""
    shown, entry = Log(), None
    for entry in entries:
        shown.show(entry)
    return entry is not None


def _show_closest(backend: Backend, only: Json, last: int | None) -> None:
    closest = "q" in only and paging.latest(backend, only | {"closest": True}, last or MOST_CLOSEST)
    out.print("No entry has all of those words. The closest:" if closest else "No entry matches.")
    _show_entries(closest or ())


@command()
def show(
    backend: CampaignBackend,
    entry: Annotated[int | None, typer.Argument(help="Its number; else the latest.")] = None,
    at: At = None,
    as_json: AsJson = False,
) -> None:
    """Show one entry in full, with each value before and after."""
    at = point(backend, at) if at else None
    entry = backend.call(get_campaign, at=at)["entry"] if entry is None else entry
    found = backend.call(get_entry, entry=entry, at=at)
    if as_json:
        print_json(found)
    else:
        scribe = Scribe(backend, at)
        show_in_full(found, scribe.line(found["command"]))
        show_remedies(found["remedies"], scribe.pasteable, "remedies")
