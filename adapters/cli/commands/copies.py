"""Commands that take a campaign out of the store, and make a new one from it."""

from pathlib import Path
from typing import Annotated

import typer

from ....domain.core.refusals import Malformed
from ...api.archive import export_campaign, export_csv, fork_campaign, import_campaign
from ...api.campaigns import get_timeline
from .. import files
from ..backend import Backend
from ..declaring import AsJson, command
from ..files import STANDARD, Force, Target
from ..filters import Filters
from ..points import FORMS, point
from ..terminal import print_json, progress, say
from ..views.text import Json
from ..views.tokens import show_token
from ..where import AdminBackend, CampaignBackend

NewName = Annotated[str | None, typer.Option(help="The new campaign's name.")]


@command()
def export(
    backend: CampaignBackend,
    filters: Filters,
    file: Target = STANDARD,
    csv: Annotated[bool, typer.Option("--csv", help="The audit trail; it takes filters.")] = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write the whole record as JSON Lines, to verify or import; or the audit trail as CSV."""
    only, csv = filters.given(), csv or file.suffix.lower() == ".csv"
    if only and not csv:
        option = "search" if "q" in only else min(only)
        raise Malformed(f"--{option} goes with --csv: an export has to hold every entry.")
    chunks = backend.call(export_csv, **only) if csv else backend.call(export_campaign)
    if file != STANDARD:
        lines = 0 if only else backend.call(get_timeline)["entry"]
        chunks = files.watched(chunks, "Exporting", lines)
    files.deliver(chunks, file, force=force, as_json=as_json)


@command()
def import_(
    backend: AdminBackend,
    file: Annotated[Path, typer.Argument(help="A Storyteller's export; - for standard input.")],
    name: NewName = None,
    as_json: AsJson = False,
) -> None:
    """Start a campaign from an export. It is verified first, and kept whole or not at all."""
    if file.suffix.lower() == ".csv":
        raise Malformed("This takes an export. For characters in a CSV file, use kiledger roster.")
    files.refuse_store(file)
    with files.reading(file, "Importing") as upload:
        opened = backend.call(import_campaign, upload=upload, name=name)
    _announce(backend, "Imported", opened, as_json=as_json)


@command()
def fork(
    backend: CampaignBackend,
    at: Annotated[str | None, typer.Option(help=f"The last moment to keep: {FORMS}.")] = None,
    name: NewName = None,
    as_json: AsJson = False,
) -> None:
    """Start a new campaign from this one, as it stands or as it stood."""
    with progress("Copying"):
        opened = backend.call(fork_campaign, {"at": at and point(backend, at), "name": name})
    _announce(backend, "Forked as", opened, as_json=as_json)


def _announce(backend: Backend, done: str, opened: Json, *, as_json: bool) -> None:
    if as_json:
        print_json(opened)
        return
    say(f"{done} {opened['name']} ({opened['id']}).")
    show_token("The Storyteller", opened["token"], opened["id"], backend.url)
    say(f"Other members need new tokens: kiledger reissue NAME --campaign {opened['id']}")
