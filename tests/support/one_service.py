"""Fixtures for one service that lasts a whole module. Each test has a campaign of its own."""

from contextlib import closing

import pytest

from kiledger.adapters.wiring import Settings, open_gateway
from tests.support.servers import serving
from tests.support.table import ADMIN, SeededWorld


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    store = tmp_path_factory.mktemp("service") / "store.db"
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
