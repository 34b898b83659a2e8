from contextlib import closing

import pytest

from kiledger.adapters.wiring import Settings, open_gateway
from tests.support.servers import serving
from tests.support.table import ADMIN, SeededWorld

from .guild import guild_of, keep_to_loopback


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    """One service for a module. Each test has a campaign of its own."""
    store = tmp_path_factory.mktemp("discord") / "store.db"
    return Settings(store=str(store), admin_token=ADMIN, rate_limit=0)


@pytest.fixture(scope="module")
def gateway(settings):
    gateway = open_gateway(settings, world=SeededWorld())
    with closing(gateway.ledger.store):
        yield gateway


@pytest.fixture(scope="module")
def url(gateway, settings):
    with serving(gateway, settings) as url:
        yield url


@pytest.fixture(autouse=True)
def no_discord(monkeypatch, closed):
    keep_to_loopback(monkeypatch, closed)


@pytest.fixture
async def guild(url, tmp_path):
    async with guild_of(url, tmp_path / "links.json") as guild:
        yield guild


@pytest.fixture
async def sam(guild, seln):
    """The Storyteller's account, in a channel that is linked to `seln`."""
    await guild.link(seln)
    return await guild.seat(guild.sam, seln, "Storyteller")


@pytest.fixture
async def anna(guild, sam, seln, ana):
    """The account of Ana, who plays Mei."""
    return await guild.seat(guild.user("anna"), seln, "Ana")
