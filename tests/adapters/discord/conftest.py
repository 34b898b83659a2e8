import pytest

from tests.support import one_service

from .guild import guild_of, keep_to_loopback

settings, gateway, url = one_service.settings, one_service.gateway, one_service.url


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
