"""PostgreSQL vacuums the log while two servers write to it."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psycopg
import pytest

from tests.support.postgres import cluster, run_sql
from tests.support.processes import Server

from .load import SOAK, Load

pytestmark = pytest.mark.skipif(not SOAK, reason="make soak runs it")

VACUUMING = "SELECT pid FROM pg_stat_progress_vacuum WHERE relid = 'events'::regclass"
SLOWLY = "-c vacuum_cost_delay=100 -c vacuum_cost_limit=1"  # a page in 0.1 to 0.4 seconds


@pytest.fixture
def settings(settings):
    return replace(settings, store=cluster().database())


def vacuum(url, options=""):
    with psycopg.connect(url, autocommit=True, options=options) as connection:
        connection.execute("VACUUM (ANALYZE, DISABLE_PAGE_SKIPPING) events")


def test_no_command_is_turned_away_by_a_vacuum(seln, settings, tmp_path):
    store, url = seln.gateway.ledger.store, settings.store
    with (
        Server(url, tmp_path) as one,
        Server(url, tmp_path) as other,
        Load(seln, (one.wait(), other.wait())).running(8) as load,
        ThreadPoolExecutor(1) as thread,
    ):
        load.goes_on(2000)
        slow = thread.submit(vacuum, url, SLOWLY)
        try:
            load.wait_until(lambda: run_sql(store, VACUUMING), "the vacuum to begin")
            load.goes_on(500)
        finally:
            cancelled = cluster().run(
                f"SELECT pg_cancel_backend(pid) FROM ({VACUUMING}) AS running",
                database=url.rpartition("/")[2],
            )
        assert cancelled == [(True,)], "the vacuum did not outlast the commands"
        assert isinstance(slow.exception(), psycopg.errors.QueryCanceled)

        for _ in range(10):  # and whole ones, to their last step
            vacuum(url)
            load.goes_on(20)
        load.check(url)
        assert not load.failures
