"""Making a restored store safe to play on."""

from functools import partial

from ...domain.common.ledger import Restore
from ..engine.errors import Damaged
from ..engine.ledger import Draft, Ledger
from ..engine.recording import record_internal
from ..engine.seats import Caller, seat


def reseed(ledger: Ledger) -> tuple[int, list[Damaged]]:
    """Commit a new dice seed in every campaign: the backup's may have been revealed since.

    Returns how many campaigns were reseeded, and the error of each that is too damaged to load.
    """
    listings, damaged = ledger.store.listings(), list[Damaged]()
    for listing in listings:
        try:
            ledger.write(partial(_record_restore, listing.id))
        except Damaged as error:
            damaged.append(error)
    return len(listings) - len(damaged), damaged


def _record_restore(campaign: str, draft: Draft) -> None:
    record_internal(draft, seat(draft.load(campaign), Caller(operator=True)), Restore())
