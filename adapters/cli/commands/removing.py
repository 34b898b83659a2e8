"""Commands that remove something for good."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ....domain.core.refusals import Malformed, Refusal
from ...api.archive import erase_campaign, export_campaign
from ...api.members import forget_member
from ...api.problems import Problem
from .. import files
from ..backend import Backend
from ..declaring import AsJson, command
from ..terminal import print_json, progress, safe, say, warn
from ..views.text import Json
from ..where import CampaignBackend


@command()
def forget(
    backend: CampaignBackend,
    name: Annotated[str, typer.Argument(help="The member's whole name, or their id.")],
    as_json: AsJson = False,
) -> None:
    """End a member's token, and remove their name and external id. Their entries stay."""
    with progress("Forgetting"):
        member = backend.call(forget_member, member=name)
    _report(f"{name} is forgotten. Their entries are now {member['name']}'s.", member, as_json)


@command()
def erase(
    backend: CampaignBackend,
    confirm: Annotated[
        str | None, typer.Option(metavar="ID", help="The campaign's id. Else you are asked for it.")
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="First write an export to this file.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Remove a campaign from the store and the NATS streams. It cannot be undone."""
    id = confirm if confirm and not backend.target.campaign else backend.campaign()
    if confirm not in (None, id):
        raise Refusal("unconfirmed", f"Nothing was erased: the campaign is {id}, not {confirm}.")
    asks = confirm is None and sys.stdin.isatty()
    if asks:
        warn(f"This removes {id} for everyone, with all its entries. It cannot be undone.")
        export = export or _offer_export(Path(f"{id}.jsonl"))
    if export:
        _export(backend, id, export)
    if asks:
        confirm = typer.prompt(safe(f"To erase it, type {id}"), err=True).strip()
    if confirm != id:
        how = "" if asks else f" To go on: kiledger erase --export {id}.jsonl --confirm {id}"
        raise Refusal("unconfirmed", f"Nothing was erased: that takes the campaign's id.{how}")
    with progress("Erasing"):
        erasure = backend.call(erase_campaign, campaign=id, confirm=id)
    _report(f"{id} is erased.", erasure, as_json)


def _offer_export(file: Path) -> Path | None:
    wanted = typer.confirm(safe(f"Export it to {file} first?"), default=True, err=True)
    return file if wanted else None


def _export(backend: Backend, id: str, file: Path) -> None:
    if backend.target.table_view or file == files.STANDARD:
        raise Malformed("An export that could bring it back goes to a file, and without --table.")
    try:
        size = files.save(backend.call(export_campaign, campaign=id), file, force=False)
    except (Problem, Refusal, OSError):
        warn("Nothing was erased, since the export failed.")
        raise
    warn(f"Wrote {file}: {size:,} bytes. kiledger import makes a campaign of it again.", style="")


def _report(done: str, reply: Json, as_json: bool) -> None:
    if as_json:
        print_json(reply)
        return
    say(done)
    for place in reply["remains"]:
        say(f"- {place}")
