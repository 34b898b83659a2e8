"""Commands for whoever looks after the store."""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from ....domain.core import names
from ....domain.core.refusals import Malformed
from ....domain.core.words import counted, listed
from ....services.archiving.restoring import reseed
from ....services.archiving.sweeping import Sweeper
from ....services.engine.errors import Damaged, Fault, GameUnavailable
from ....services.engine.ledger import Ledger
from ....services.engine.rebuild import rebuild as rebuild_campaign
from ....services.engine.streams import Flaw
from ...store import backup as backups
from ...store import open_store
from ...wiring import DEFAULT_STORE
from ..declaring import command
from ..files import STANDARD, refuse_export
from ..terminal import complain, progress, say
from ..where import Campaign, Store

ABANDONED_AFTER = 3  # seconds without progress, for an unfinished fork or import


@command()
def backup(
    file: Annotated[Path, typer.Argument(help="The new file to write.")],
    store: Store = DEFAULT_STORE,
) -> None:
    """Copy the whole store into one file, while it is being served."""
    if file == STANDARD:
        raise Malformed("A backup cannot go to standard output: name a file.")
    campaigns = backups.back_up(store, file.expanduser())
    say(f"Backed up {counted(campaigns, 'campaign')} to {file}.")


@command()
def restore(
    backup: Annotated[str, typer.Argument(help="A backup, or any other copy of a store.")],
    store: Store = DEFAULT_STORE,
) -> None:
    """Fill a new or empty store from a backup. Every campaign gets a new dice seed."""
    refuse_export(Path(backup))
    restored, damaged = backups.restore(backup, store, lambda copy: reseed(Ledger(copy)))
    say(f"Restored {counted(restored, 'campaign')} with new dice seeds.")
    say("If this store is relayed to NATS, run kiledger relay --reset before serving it.")
    _report(damaged)


@command()
def rebuild(store: Store = DEFAULT_STORE, campaign: Campaign = None) -> None:
    """Make the characters' streams, snapshots and audit index again, of one campaign or all."""
    damaged: list[Fault] = []
    with closing(open_store(store, create=False)) as opened:
        known = {listing.id: listing.name for listing in opened.listings()}
        chosen = [names.match(campaign, known, "campaign")] if campaign else known
        for id in chosen:
            flaws: list[Flaw] = []
            try:
                with progress(known[id]) as report:
                    entries = rebuild_campaign(Ledger(opened).journal(id), report, flaws.append)
                say(f"{known[id]}: rebuilt from {counted(entries, 'entry', 'entries')}.")
            except (Damaged, GameUnavailable) as error:
                damaged.append(error)
            _say_repaired(known[id], flaws)
        _sweep(Sweeper(opened))
    _report(damaged)


def _sweep(sweeper: Sweeper) -> None:
    sweeper.sweep()
    if sweeper.unfinished:
        time.sleep(ABANDONED_AFTER)
        for id in sweeper.sweep():
            say(f"Removed {id}, a fork or import that was never finished.")


def _say_repaired(campaign: str, flaws: list[Flaw]) -> None:
    for character in sorted({flaw.row.character for flaw in flaws}):
        kinds = Counter(flaw.kind for flaw in flaws if flaw.row.character == character)
        rows = listed([counted(count, f"{kind} row") for kind, count in kinds.items()])
        say(f"{campaign}: repaired {rows} in {character}'s stream.")


def _report(damaged: Sequence[Fault]) -> None:
    for error in damaged:
        complain(error, as_json=False)
    if damaged:
        raise typer.Exit(1)
