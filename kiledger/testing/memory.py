"""The library's campaigns with no store under them."""

from typing import NoReturn, TypeVar, cast

from ..adapters.api.gateway import Gateway
from ..adapters.library.connection import Connection
from ..services.engine.ledger import Draft, Job, Ledger
from ..services.engine.loaded_campaign import LoadedCampaign
from ..services.engine.ports import Store, World
from ..services.playing.members import Admin
from .table import ADMIN

T = TypeVar("T")


class _NoStore:
    def receipt(self, *_: object) -> None:
        """No idempotency key is remembered."""

    def __getattr__(self, name: str) -> NoReturn:
        raise NotImplementedError("That needs a store: use kiledger.open on a temporary file.")


class MemoryLedger(Ledger):
    """A ledger that stores nothing, so every entry stays in its loaded campaign."""

    def __init__(self, world: World, campaigns: dict[str, LoadedCampaign] | None = None) -> None:
        super().__init__(cast("Store", _NoStore()), world)
        self.campaigns = dict(campaigns or {})

    def connect(self) -> Connection:
        return Connection(Gateway(self, Admin(self, ADMIN)))

    def cached(self, campaign: str) -> LoadedCampaign:
        return self.campaigns[campaign]

    def load(self, campaign: str) -> LoadedCampaign:
        return self.campaigns[campaign]

    def write(self, job: Job[T]) -> T:
        result = job(draft := Draft(self))
        self.campaigns |= draft.campaigns
        return result
