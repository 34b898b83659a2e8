import httpx
import pytest

from kiledger.adapters.client import Client, Patience
from tests.support import one_service
from tests.support.cutter import cutting
from tests.support.table import ADMIN

BRISK = Patience(silence=0.3, first_pause=0.002, longest_pause=0.01)

settings, gateway, url = one_service.settings, one_service.gateway, one_service.url


@pytest.fixture
async def client(url):
    async with httpx.AsyncClient(trust_env=False) as http:
        yield Client(url, ADMIN, http=http)


@pytest.fixture
def campaign(client, seln):
    return client.campaign(seln.id, seln.token)


@pytest.fixture
async def cutter(url):
    async with cutting(url) as cutter:
        yield cutter


@pytest.fixture
async def unpooled():
    """A connection for each request, so that each meets a fate of its own."""
    limits = httpx.Limits(max_keepalive_connections=0)
    async with httpx.AsyncClient(trust_env=False, limits=limits) as http:
        yield http


@pytest.fixture
async def afar(cutter, unpooled, seln):
    """The Storyteller's place, reached through the cutter."""
    campaign = Client(cutter.url, patience=BRISK, http=unpooled).campaign(seln.id, seln.token)
    await campaign.state()
    return campaign
