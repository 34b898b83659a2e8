"""The one loop that every write goes through: load, decide, append, and on a clash again."""

import random
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ..domain.refusals import Missing, Refusal
from .book import Book
from .codec import codec_of
from .errors import Unavailable
from .journal import Journal
from .ports import Clash, Store, World, Write
from .rebuild import mending

T = TypeVar("T")
Job = Callable[["Draft"], T]

OPEN_BOOKS = 256
TRIES = 60
AGAIN = object()


class Slow(Exception):
    """This job would hold up the others that share its commit: run it by itself."""


class Draft:
    """Entries that are decided and not yet stored. They are kept all together or not at all."""

    def __init__(self, ledger: "Ledger", *, shared: bool = False) -> None:
        self.ledger = ledger
        self.books: dict[str, Book] = {}
        self.read_at: dict[str, int] = {}
        self.writes: list[Write] = []
        self.shared = shared

    def book(self, campaign: str) -> Book:
        """The campaign as this draft leaves it. It may be behind the store; a commit finds out."""
        if campaign not in self.books:
            self.books[campaign] = self.ledger.cached(campaign)
            self.read_at[campaign] = self.books[campaign].number
        return self.books[campaign]

    def add(self, book: Book, write: Write) -> None:
        self.books[book.id] = book
        self.writes.append(write)

    def attempt(self, job: Job[Any]) -> Any:
        """A job's result or exception, or `AGAIN`. One that fails leaves nothing in the draft."""
        books, written = dict(self.books), len(self.writes)
        try:
            result = job(self)
        except Exception as error:
            self.books, self.writes = books, self.writes[:written]
            return AGAIN if isinstance(error, Refusal) else error
        return result if len(self.writes) > written else AGAIN

    def take_time(self) -> None:
        if self.shared:
            raise Slow


class Ledger:
    """All the campaigns in one store. It is safe to share between threads and processes."""

    def __init__(self, store: Store, world: World | None = None) -> None:
        self.store = store
        self.world = world or World()
        # Told of each commit in this process, on the thread that made it.
        self.listeners: list[Callable[[Sequence[Write]], None]] = []
        self._books = OrderedDict[str, Book]()
        self._lock = threading.Lock()

    def book(self, campaign: str) -> Book:
        """The campaign with every acknowledged entry in it."""
        return self._remember(self.cached(campaign).caught_up())

    def cached(self, campaign: str) -> Book:
        return self._books.get(campaign) or self._remember(self._load(campaign))

    def journal(self, campaign: str) -> Journal:
        listing = self.store.listing(campaign) if campaign.isprintable() else None
        if listing is None or not listing.listed:
            raise Missing("unknown_campaign", f"There is no campaign {campaign[:80]}.")
        return Journal(self.store, codec_of(listing.system), campaign)

    def _load(self, campaign: str) -> Book:
        journal = self.journal(campaign)
        return mending(journal, lambda: Book.load(journal))

    def _remember(self, book: Book) -> Book:
        with self._lock:  # two threads may have caught up to different entries
            known = self._books.get(book.id)
            if known is None or known.number <= book.number:
                self._books[book.id] = book
            self._books.move_to_end(book.id)
            if len(self._books) > OPEN_BOOKS:
                self._books.popitem(last=False)
        return book

    def write(self, job: Job[T]) -> T:
        """Run a job and keep what it drafted. It runs again if another writer got in first."""
        for attempt in range(TRIES):
            draft = Draft(self)
            try:
                result = job(draft)
                if draft.writes:
                    self._commit(draft)
                    return result
                if not self._was_behind(draft):
                    return result
            except Refusal:
                if not self._was_behind(draft):
                    raise
            except Clash:
                time.sleep(random.uniform(0, 0.001 * attempt))
                self._was_behind(draft)
        raise Unavailable("The campaign is too busy just now: try again.")

    def write_together(self, jobs: Sequence[Job[Any]]) -> list[Any]:
        """Run jobs in one commit, giving each one's result or exception.

        One that records nothing, or whose commit clashes, then runs by itself: what it saw may
        have been stale, or never have been kept.
        """
        draft = Draft(self, shared=True)
        results = [draft.attempt(job) for job in jobs]
        try:
            if draft.writes:
                self._commit(draft)
        except Clash:
            results = [result if isinstance(result, Slow) else AGAIN for result in results]
        except Exception as error:
            return [error] * len(jobs)
        return [self._alone(job) if r is AGAIN else r for job, r in zip(jobs, results, strict=True)]

    def _alone(self, job: Job[Any]) -> Any:
        try:
            return self.write(job)
        except Exception as error:
            return error

    def _commit(self, draft: Draft) -> None:
        self.store.append(draft.writes)
        for book in draft.books.values():
            self._remember(book.settled())
        for listener in self.listeners:
            listener(draft.writes)

    def _was_behind(self, draft: Draft) -> bool:
        """Catch up on the campaigns that a draft read, and say whether any had moved on."""
        return {id: self.book(id).number for id in draft.read_at} != draft.read_at
