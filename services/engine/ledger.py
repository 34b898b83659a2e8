"""The one loop that every write goes through: load, decide, append, and on a clash again."""

import random
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from ...domain.core.refusals import Missing, Refusal
from .codec import codec_of
from .errors import GameUnavailable, Unavailable
from .journal import Journal
from .loaded_campaign import LoadedCampaign
from .ports import Clash, Store, World, Write
from .rebuild import with_repair

T = TypeVar("T")
Job = Callable[["Draft"], T]

LOADED_CAMPAIGNS = 256
TRIES = 60
AGAIN = object()


class Slow(Exception):
    """This job would hold up the others that share its commit: run it by itself."""


class Draft:
    """A unit of work: entries that are decided and not yet stored.

    They are kept all together or not at all.
    """

    def __init__(self, ledger: "Ledger", *, shared: bool = False) -> None:
        self.ledger = ledger
        self.campaigns: dict[str, LoadedCampaign] = {}
        self.read_at: dict[str, int] = {}
        self.writes: list[Write] = []
        self.shared = shared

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

    def attempt(self, job: Job[Any]) -> Any:
        """A job's result or exception, or `AGAIN`. One that fails leaves nothing in the draft."""
        campaigns, written = dict(self.campaigns), len(self.writes)
        try:
            result = job(self)
        except Exception as error:
            self.campaigns, self.writes = campaigns, self.writes[:written]
            return AGAIN if isinstance(error, Refusal) else error
        return result if len(self.writes) > written else AGAIN

    def require_own_commit(self) -> None:
        if self.shared:
            raise Slow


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
        return self._remember(self.cached(campaign).caught_up())

    def cached(self, campaign: str) -> LoadedCampaign:
        return self._campaigns.get(campaign) or self._remember(self._load(campaign))

    def journal(self, campaign: str) -> Journal:
        listing = self.store.listing(campaign) if campaign.isprintable() else None
        if listing is None or not listing.listed:
            raise Missing("unknown_campaign", f"There is no campaign {campaign[:80]}.")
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
                if not self._was_behind(draft):
                    self._remove_surplus(draft)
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
        for loaded in draft.campaigns.values():
            self._remember(loaded.settled())
        for listener in self.listeners:
            listener(draft.writes)

    def _remove_surplus(self, draft: Draft) -> None:
        """A clash with no other writer may be with a stray row in a character's stream."""
        for id in draft.read_at:
            loaded = self.load(id)
            # Characters that the draft creates have streams too, which should be empty.
            versions = dict.fromkeys(draft.campaigns[id].campaign.versions, 0)
            stored = replace(loaded.campaign, versions=versions | loaded.campaign.versions)
            with_repair(loaded.journal, partial(loaded.aggregates.check_ends, stored))

    def _was_behind(self, draft: Draft) -> bool:
        """Catch up on the campaigns that a draft read, and say whether any had moved on."""
        return {id: self.load(id).number for id in draft.read_at} != draft.read_at
