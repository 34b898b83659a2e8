"""Making everything derived again from the events alone."""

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

T = TypeVar("T")
Progress = Callable[[int, int], None]  # entries done, of how many

SNAPSHOTS_A_WRITE = 200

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


def rebuild(journal: Journal, progress: Progress = quietly) -> int:
    """Make a campaign's snapshots and index anew, and say how many entries it has.

    Nothing goes until its replacement is ready, so others can read and play meanwhile.
    """
    store, loaded = journal.store, LoadedCampaign.blank(journal)
    postings, made = defaultdict[str, int](int), set[SnapshotKey]()
    while True:  # again from where it got to, if play has gone past another checkpoint
        last, taken = store.last(loaded.id), list[Snapshot]()
        for line in journal.lines(loaded.number, loaded.hash, last):
            loaded = loaded.after(line)
            if checkpoint := loaded.checkpointed():
                taken += checkpoint.snapshots
                for name, bits in checkpoint.postings.items():
                    postings[name] |= bits
                loaded = loaded.settled()
                progress(loaded.number, last)
            if len(taken) >= SNAPSHOTS_A_WRITE or loaded.number == last:
                store.keep_snapshots(loaded.id, taken)
                made.update((snapshot.character, snapshot.version) for snapshot in taken)
                taken.clear()
        store.forget_snapshots(loaded.id, but=made)
        with suppress(Clash):
            store.replace_postings(loaded.id, postings, loaded.checkpoint)
            progress(last, last)
            return last


def with_repair(journal: Journal, read: Callable[[], T]) -> T:
    """Read from the snapshots or the index, rebuilding them first if they prove damaged."""
    with suppress(BadSnapshot):
        return read()
    with _repairing.setdefault(journal.campaign, threading.Semaphore()):
        with suppress(BadSnapshot):  # another thread may have just done it
            return read()
        log.warning("rebuilding snapshots and index", extra={"campaign": journal.campaign})
        rebuild(journal)
    return read()
