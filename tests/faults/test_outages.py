"""The store fails under a running server: 503 meanwhile, no restart, and nothing lost."""

import json
import resource
import signal
from pathlib import Path

import pytest

from tests.faults.load import SOAK, Load, ask
from tests.support import postgres
from tests.support.postgres import cluster
from tests.support.processes import Server

location, settings = postgres.location, postgres.settings
pytestmark = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="it takes Linux")

ROUNDS = 10 if SOAK else 1


def limit_files(pid, size):
    """To one process, the disk is full for any byte of a file past this size."""
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_sqlite_s_disk_fills_and_is_freed(seln, location, tmp_path):
    with Server(location, tmp_path) as server, Load(seln, [server]).running(4) as load:
        for _ in range(ROUNDS):
            load.goes_on(10)
            # Partway through some commit to come. SQLite's log starts over at about 4 MB.
            limit_files(
                server.process.pid, min(Path(f"{location}-wal").stat().st_size + 9999, 10**6)
            )
            load.is_turned_away()
            assert ask(server, seln).is_success
            limit_files(server.process.pid, resource.RLIM_INFINITY)
        load.goes_on(10)
        load.check(location)


@pytest.mark.parametrize("location", ["postgresql"], indirect=True)
def test_postgresql_restarts_crashes_and_fills_its_disk(seln, location, tmp_path):
    outages = cluster().stop, lambda: cluster().stop(signal.SIGQUIT), cluster().fill_disk
    with Server(location, tmp_path) as server, Load(seln, [server]).running(4) as load:
        for outage in outages * ROUNDS:
            load.goes_on(10)
            try:
                outage()
                load.is_turned_away()
                load.wait_until(lambda: not server.is_ready(), "the server to say so")
                assert server.http.get("/healthz").is_success
            finally:
                cluster().stop(signal.SIGQUIT)
                cluster().start()
        load.goes_on(10)
        assert server.is_ready()
        load.check(location)
    log = server.log.read_text()
    assert any("store cannot" in json.loads(line)["message"] for line in log.splitlines()[1:])
    assert cluster().password not in log
    assert seln.token not in log
