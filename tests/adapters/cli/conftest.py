import pytest

from tests.support.shell import Shell


@pytest.fixture
def local(seln, settings):
    return Shell({"KILEDGER_STORE": settings.store})


@pytest.fixture
def remote(seln, url):
    return Shell({"KILEDGER_SERVER": f"{url}/#campaign={seln.id}&token={seln.token}"})


@pytest.fixture(params=["local", "remote"])
def kiledger(request):
    """The command line at the `seln` campaign, on its store and then through a server."""
    return request.getfixturevalue(request.param)
