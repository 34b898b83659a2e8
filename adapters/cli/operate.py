"""Commands for whoever looks after the store."""

from contextlib import closing
from typing import Annotated

import typer

from ...domain import names
from ...domain.words import counted
from ...services.ledger import Ledger
from ...services.rebuild import rebuild as rebuild_campaign
from ..store import open_store
from ..wiring import DEFAULT_STORE
from .app import StoreOption, command
from .terminal import out, progress, safe


@command(rich_help_panel="Operate")
def rebuild(
    campaign: Annotated[str | None, typer.Argument(help="Only this one.")] = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Make the snapshots and the audit index again from the events."""
    with closing(open_store(store, create=False)) as opened:
        known = {listing.id: listing.name for listing in opened.listings()}
        for id in [names.match(campaign, known, "campaign")] if campaign else known:
            with progress(known[id]) as report:
                entries = rebuild_campaign(Ledger(opened).journal(id), report)
            out.print(safe(f"{known[id]}: rebuilt from {counted(entries, 'entry', 'entries')}."))
