import socket

import httpx
import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis

from kiledger.adapters.wiring import Settings, open_gateway
from tests.support.nats import Broker, running
from tests.support.servers import serving
from tests.support.table import ADMIN, SeededWorld, Table

hypothesis.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
hypothesis.load_profile("seeded")


@pytest.fixture
def settings(tmp_path):
    return Settings(store=str(tmp_path / "store.db"), admin_token=ADMIN, rate_limit=0)


@pytest.fixture
def gateway(settings):
    gateway = open_gateway(settings, world=SeededWorld())
    yield gateway
    gateway.ledger.store.close()


@pytest.fixture
def seln(gateway):
    """A running Seln Alora Session, as its Storyteller, with Mei (Circle 2) and Tao (Circle 3)."""
    table = Table.create(gateway)
    ki = {"air": 8, "water": 10, "earth": 8, "fire": 6}
    table.do("create_character", name="Mei", ki=ki, attributes={"fire": 2, "water": 3})
    ki = dict.fromkeys(ki, 8)
    table.do("create_character", name="Tao", circle=3, ki=ki, attributes={"air": 10})
    table.do("start_session")
    return table


@pytest.fixture
def ana(seln):
    """Mei's player."""
    player = seln.admit("Ana")
    seln.do("hand_over", character="Mei", player="Ana")
    return player


@pytest.fixture
def url(gateway, settings):
    """The service over HTTP, on the same store as `gateway`."""
    with serving(gateway, settings) as url:
        yield url


@pytest.fixture
def http(url):
    with httpx.Client(base_url=url, trust_env=False, timeout=30) as client:
        yield client


@pytest.fixture
def broker(tmp_path):
    with running(Broker(tmp_path)) as started:
        yield started


@pytest.fixture
def closed():
    """A `host:port` that refuses connections. It is held, so that nothing else can be there."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield "{}:{}".format(*held.getsockname())
