"""Making everything derived again from the journal alone."""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from ...domain.core.events import evolve
from ...domain.core.state import Campaign
from .journal import Journal
from .loaded_campaign import LoadedCampaign
from .ports import Clash, Snapshot, SnapshotKey
from .snapshots import BadSnapshot
from .streams import Flaw, StreamCheck

T = TypeVar("T")
Progress = Callable[[int, int], None]  # entries done, of how many

ROWS_A_WRITE = 200

log = logging.getLogger("kiledger")
_repairing = WeakValueDictionary[str, threading.Semaphore]()


def quietly(done: int, total: int) -> None:
    pass


def replay(journal: Journal, upto: int) -> Campaign[Any, Any]:
    """The campaign from nothing, with no snapshot and no hash checks."""
    campaign = journal.codec.game.blank()
    for number, events in journal.events(0, upto):
        campaign = evolve(campaign, number, events)
    return campaign


def rebuild(
    journal: Journal,
    progress: Progress = quietly,
    repaired: Callable[[Flaw], object] = lambda flaw: None,
) -> int:
    """Repair a campaign's streams, make its snapshots and index anew, and count its entries.

    Nothing goes until its replacement is ready, so others can read and play meanwhile.
    """
    journal.check_hashes()
    store, loaded, streams = journal.store, LoadedCampaign.blank(journal), StreamCheck(journal)
    postings, made = defaultdict[str, int](int), set[SnapshotKey]()
    while True:  # again from where it got to, if play has gone past another checkpoint
        last, taken, flaws = journal.last(), list[Snapshot](), list[Flaw]()
        for line in journal.lines(loaded.number, loaded.hash, last):
            loaded = loaded.after(line)
            flaws += streams.entry(loaded.number, line.whole.events)
            if checkpoint := loaded.checkpointed():
                taken += checkpoint.snapshots
                for name, bits in checkpoint.postings.items():
                    postings[name] |= bits
                loaded = loaded.settled()
                progress(loaded.number, last)
            if len(taken) + len(flaws) >= ROWS_A_WRITE or loaded.number == last:
                store.keep_snapshots(loaded.id, taken)
                made.update((snapshot.character, snapshot.version) for snapshot in taken)
                _repair_streams(journal, flaws, repaired)
                taken, flaws = [], []
        _repair_streams(journal, streams.surplus(last), repaired)
        store.forget_snapshots(loaded.id, but=made)
        with suppress(Clash):
            store.replace_postings(loaded.id, postings, loaded.checkpoint)
            store.forget_search_rows(loaded.id)  # the next search makes them again
            progress(last, last)
            return last


def _repair_streams(
    journal: Journal, flaws: list[Flaw], repaired: Callable[[Flaw], object]
) -> None:
    if flaws:
        right = [flaw.row for flaw in flaws if flaw.kind != "surplus"]
        surplus = [flaw.row for flaw in flaws if flaw.kind == "surplus"]
        journal.store.repair_streams(journal.campaign, right, surplus)
    for flaw in flaws:
        repaired(flaw)


def with_repair(journal: Journal, read: Callable[[], T]) -> T:
    """Read from the streams, snapshots or index, rebuilding them first if they prove damaged."""
    with suppress(BadSnapshot):
        return read()
    with _repairing.setdefault(journal.campaign, threading.Semaphore()):
        with suppress(BadSnapshot):  # another thread may have just done it
            return read()
        journal.require_campaign()
        log.warning("rebuilding from the journal", extra={"campaign": journal.campaign})
        rebuild(journal)
    return read()
