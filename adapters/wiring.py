"""The one place where the parts are put together."""

from contextlib import suppress
from dataclasses import dataclass, field

from ..services.engine.errors import Unavailable
from ..services.engine.ledger import Ledger
from ..services.engine.ports import World
from ..services.playing.members import Admin
from ..services.playing.rate_limit import RateLimit
from .api.gateway import Gateway
from .store import open_store

DEFAULT_STORE = "kiledger.db"


@dataclass(frozen=True)
class Settings:
    store: str = field(default=DEFAULT_STORE, repr=False)
    host: str = "127.0.0.1"
    port: int = 8000
    admin_token: str | None = field(default=None, repr=False)
    cors_origins: tuple[str, ...] = ()
    rate_limit: int = 200  # commands a second for each token; 0 for no limit
    nats: str | None = field(default=None, repr=False)
    nats_credentials: str | None = None  # this and the next three are paths of files
    nats_ca: str | None = None
    nats_certificate: str | None = None
    nats_key: str | None = None
    nats_replicas: int | None = None  # for a new stream: 1 by default, and a reset keeps its count


def open_gateway(settings: Settings, *, create: bool = True, world: World | None = None) -> Gateway:
    """The API on a store, with no server. Close `gateway.ledger.store` when done."""
    ledger = Ledger(open_store(settings.store, create=create), world)
    with suppress(Unavailable):  # the store works without it, and a server retries later
        ledger.store.scrub()  # in case an erasure was cut short
    return Gateway(ledger, Admin(ledger, settings.admin_token), RateLimit(settings.rate_limit))
