"""Commands that check the record, and sum it up."""

from functools import partial
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from ....projections.statistics import Statistics
from ....projections.verification import Verification
from ....services.archiving.export import Export
from ....services.archiving.verify import SHORTEST_HEAD, verify_export, verify_store
from ...api.archive import CHUNK, export_campaign, get_recap, get_statistics, verify_campaign
from .. import files
from ..backend import Backend, LocalBackend
from ..declaring import AsJson, command
from ..files import STANDARD, Force, Target
from ..terminal import out, print_json, progress, safe
from ..views.reports import show_statistics, show_verification
from ..where import CampaignBackend


@command()
def stats(
    backend: CampaignBackend,
    character: Annotated[str | None, typer.Option(help="Only this character's rolls.")] = None,
    session: Annotated[int | None, typer.Option(help="Only this Session's rolls.")] = None,
    as_json: AsJson = False,
) -> None:
    """Dice and outcomes against the odds, and whether the dice look fair."""
    with progress("Counting"):
        found = backend.call(get_statistics, character=character, session=session)
    if as_json:
        print_json(found)
    else:
        show_statistics(msgspec.convert(found, Statistics))


@command()
def verify(
    backend: CampaignBackend,
    file: Annotated[Path | None, typer.Argument(help="An export, to check offline.")] = None,
    head: Annotated[
        str | None, typer.Option(help=f"A hash noted earlier, or its first {SHORTEST_HEAD} digits.")
    ] = None,
    as_json: AsJson = False,
    rules: Annotated[
        bool, typer.Option("--rules", help="Also decide every entry again by the game's rules.")
    ] = False,
) -> None:
    """Check the hashes, the server's dice and the revealed secrets. Exits with 1 on a failure."""
    if file:
        files.refuse_store(file)
        with files.reading(file, "Verifying") as opened:
            found = verify_export(Export(iter(partial(opened.read, CHUNK), b"")), head, rules=rules)
    else:
        found = _verify_campaign(backend, head, rules=rules)
    if as_json:
        print_json(found)
    else:
        show_verification(found)
    if not found.ok:
        raise typer.Exit(1)


def _verify_campaign(backend: Backend, head: str | None, *, rules: bool = False) -> Verification:
    if isinstance(backend, LocalBackend) and backend.target.member is None:
        # Read the journal directly: the route loads the campaign, which fails if it is damaged.
        journal = backend.gateway().ledger.journal(backend.campaign())
        with progress("Verifying") as report:
            return verify_store(
                journal, head, sees_all=not backend.target.table_view, progress=report, rules=rules
            )
    with progress("Verifying"):
        found = msgspec.convert(backend.call(verify_campaign, head=head), Verification)
    if not found.ok:
        return found
    # A server's word for itself proves nothing, so its record is checked here too.
    chunks = files.watched(backend.call(export_campaign), "Verifying here", found.checked.entries)
    return verify_export(Export(chunks), head, rules=rules)


@command()
def recap(
    backend: CampaignBackend,
    file: Target = STANDARD,
    session: Annotated[int | None, typer.Option(help="The latest, if left out.")] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Retell a Session in Markdown. With --table it holds no secrets, and is fit to share."""
    chunks = backend.call(get_recap, session=session)
    if file == STANDARD and as_json:
        print_json({"markdown": b"".join(chunks).decode()})
    elif file == STANDARD and out.is_terminal:
        from rich.markdown import Markdown

        out.print(Markdown(safe(b"".join(chunks).decode()), hyperlinks=False))
    else:
        files.deliver(chunks, file, force=force, as_json=as_json)
