"""Making everything derived again from the events alone."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..domain.events import evolve
from ..domain.state import Campaign
from .book import Book
from .journal import Journal
from .ports import Clash, Snapshot

Progress = Callable[[int, int], None]  # entries done, of how many

SNAPSHOTS_A_WRITE = 200


def quietly(done: int, total: int) -> None:
    pass


def replay(journal: Journal, upto: int) -> Campaign[Any, Any]:
    """The campaign from nothing, with no snapshot and no hash checks."""
    campaign = journal.codec.game.blank()
    for number, events in journal.events(0, upto):
        campaign = evolve(campaign, number, events)
    return campaign


def rebuild(journal: Journal, progress: Progress = quietly) -> int:
    """Make a campaign's snapshots and index anew, and say how many entries it has."""
    store, book = journal.store, Book.blank(journal)
    store.forget_snapshots(book.id)
    postings = defaultdict[str, int](int)
    while True:  # again from where it got to, if play has gone past another checkpoint
        last, taken = store.last(book.id), list[Snapshot]()
        for line in journal.lines(book.number, book.hash, last):
            book = book.after(line)
            if checkpoint := book.checkpointed():
                taken += checkpoint.snapshots
                for name, bits in checkpoint.postings.items():
                    postings[name] |= bits
                book = book.settled()
                progress(book.number, last)
            if len(taken) >= SNAPSHOTS_A_WRITE or book.number == last:
                store.keep_snapshots(book.id, taken)
                taken.clear()
        with suppress(Clash):
            store.replace_postings(book.id, postings, book.checkpoint)
            progress(last, last)
            return last
