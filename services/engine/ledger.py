"""The one loop that every write goes through: load, decide, append, and retry on a clash."""

import logging
import random
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from msgspec.structs import replace

from ...domain.core.refusals import Refusal
from .codec import codec_of
from .errors import GameUnavailable, NoCampaign, Unavailable
from .journal import Journal
from .loaded_campaign import LoadedCampaign
from .ports import Clash, Erased, Store, World, Write
from .rebuild import with_repair

T = TypeVar("T")
Job = Callable[["Draft"], T]

LOADED_CAMPAIGNS = 256
TRIES = 60
RETRY_TIME = 10  # seconds after which a job that other processes keep overtaking is given up

log = logging.getLogger("kiledger")


class Draft:
    """A unit of work: entries that are decided and not yet stored.

    They are kept all together or not at all.
    """

    def __init__(self, ledger: "Ledger") -> None:
        self.ledger = ledger
        self.campaigns: dict[str, LoadedCampaign] = {}
        self.read_at: dict[str, int] = {}
        self.writes: list[Write] = []
        self.warning: str | None = None  # for the sender, and for the log

    def load(self, campaign: str) -> LoadedCampaign:
        """The campaign with this draft's entries in it.

        If it is behind the store, the commit will clash.
        """
        if campaign not in self.campaigns:
            self.campaigns[campaign] = self.ledger.cached(campaign)
            self.read_at[campaign] = self.campaigns[campaign].number
        return self.campaigns[campaign]

    def add(self, loaded: LoadedCampaign, write: Write) -> None:
        self.campaigns[loaded.id] = loaded
        self.writes.append(write)


class Decided(NamedTuple, Generic[T]):
    """A job that has run. Its `result` holds once its draft is committed."""

    job: Job[T]
    draft: Draft
    result: T


class Ledger:
    """All the campaigns in one store. It is safe to share between threads and processes."""

    def __init__(self, store: Store, world: World | None = None) -> None:
        self.store = store
        self.world = world or World()
        # Told of each commit in this process, on the thread that made it.
        self.listeners: list[Callable[[Sequence[Write]], None]] = []
        self._campaigns = OrderedDict[str, LoadedCampaign]()
        self._lock = threading.Lock()

    def load(self, campaign: str) -> LoadedCampaign:
        """The campaign with every acknowledged entry in it."""
        try:
            return self._remember(self.cached(campaign).caught_up())
        except NoCampaign:
            with self._lock:
                self._campaigns.pop(campaign, None)
            raise

    def drop(self, erased: Erased) -> None:
        """Let go of erased campaigns now, and not when they are next asked for."""
        with self._lock:
            for campaign in [id for id in self._campaigns if id in erased]:
                del self._campaigns[campaign]

    def cached(self, campaign: str) -> LoadedCampaign:
        return self.in_memory(campaign) or self._remember(self._load(campaign))

    def in_memory(self, campaign: str) -> LoadedCampaign | None:
        """The campaign as this process last saw it, if that takes no read of the store."""
        return self._campaigns.get(campaign)

    def journal(self, campaign: str) -> Journal:
        listing = self.store.listing(campaign) if campaign.isprintable() else None
        if listing is None or not listing.listed:
            raise NoCampaign(campaign)
        try:
            return Journal(self.store, codec_of(listing.system), campaign)
        except Refusal as why:
            needs = f"Campaign {campaign} needs the game {listing.system}"
            advice = "Install the package that provides it, and start kiledger again."
            raise GameUnavailable(f"{needs}. {why.detail} {advice}") from why

    def _load(self, campaign: str) -> LoadedCampaign:
        journal = self.journal(campaign)
        return with_repair(journal, lambda: LoadedCampaign.load(journal))

    def _remember(self, loaded: LoadedCampaign) -> LoadedCampaign:
        with self._lock:  # two threads may have caught up to different entries
            known = self._campaigns.get(loaded.id)
            if known is None or known.number <= loaded.number:
                self._campaigns[loaded.id] = loaded
            self._campaigns.move_to_end(loaded.id)
            if len(self._campaigns) > LOADED_CAMPAIGNS:
                self._campaigns.popitem(last=False)
        return loaded

    def write(self, job: Job[T]) -> T:
        """Run a job and keep what it drafted. It runs again if another writer got in first."""
        return self.keep(self.decide(job))

    def decide(self, job: Job[T]) -> Decided[T]:
        """Run a job on the campaigns in memory.

        A commit shows whether those were up to date. A job that is refused, or drafts nothing, has
        no commit, so the store is asked instead.
        """
        draft = Draft(self)
        try:
            decided = Decided(job, draft, job(draft))
            if draft.writes or not self._was_behind(draft):
                return decided
        except Refusal:
            if not self._was_behind(draft):
                raise
        draft = Draft(self)
        return Decided(job, draft, job(draft))

    def keep(self, decided: Decided[T]) -> T:
        """Commit one job's draft, deciding it again each time that another writer gets in first."""
        deadline = time.monotonic() + RETRY_TIME
        for attempt in range(TRIES):
            with suppress(Clash):
                self.commit([decided.draft])
                return decided.result
            time.sleep(random.uniform(0, 0.001 * attempt))
            if not self._was_behind(decided.draft):
                self._remove_surplus(decided.draft)
            if time.monotonic() > deadline:
                break
            decided = self.decide(decided.job)
        raise Unavailable("The campaign is too busy just now: try again.")

    def commit(self, drafts: Sequence[Draft]) -> None:
        """Store drafts of different campaigns with one sync to disk, or raise `Clash`."""
        if not (writes := [write for draft in drafts for write in draft.writes]):
            return
        self.store.append(writes)
        for draft in drafts:
            for loaded in draft.campaigns.values():
                self._remember(loaded.settled())
            if draft.warning:
                log.warning(draft.warning, extra={"campaign": draft.writes[-1].campaign})
        for listener in self.listeners:
            listener(writes)

    def _remove_surplus(self, draft: Draft) -> None:
        """Repair the characters' streams: a clash with no other writer may be with a stray row."""
        for id in draft.read_at:
            loaded = self.load(id)
            # Characters that the draft creates have streams too, which should be empty.
            versions = dict.fromkeys(draft.campaigns[id].campaign.versions, 0)
            stored = replace(loaded.campaign, versions=versions | loaded.campaign.versions)
            with_repair(loaded.journal, partial(loaded.aggregates.check_ends, stored))

    def _was_behind(self, draft: Draft) -> bool:
        """Catch up on the campaigns that a draft read, and say whether any had moved on."""
        return {id: self.load(id).number for id in draft.read_at} != draft.read_at
