"""A PostgreSQL server of the tests' own, and fixtures that run a test on each kind of store.

With `location, settings = postgres.location, postgres.settings` in a test module, the usual
fixtures use each store in turn.
"""

import atexit
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path

import psycopg
import pytest

from kiledger.adapters.wiring import Settings
from tests.support.servers import free_port, program, wait_until
from tests.support.table import ADMIN

KINDS = ("sqlite", "postgresql")


def _program(name):
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    return program(name, "postgresql", *map(str, folders))


class Cluster:
    def __init__(self, *, durable=False):
        # No test cuts the power, so what the kernel has taken is as good as on disk.
        self._fsync = "on" if durable else "off"
        initdb = _program("initdb")
        # PostgreSQL refuses to run as root.
        self.user = {"user": "nobody"} if os.geteuid() == 0 else {}
        self.folder = Path(tempfile.mkdtemp(prefix="kiledger-postgres-"))
        self.port, self.password, self._names = free_port(), secrets.token_hex(8), count()
        self.process = None
        atexit.register(self._remove)
        (self.folder / "password").write_text(self.password)
        if self.user:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, "nobody")
        options = "-D data -U tester --pwfile password -A password -E UTF8 --locale C --no-sync"
        command = [initdb, *options.split()]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True, **self.user)

    def url(self, database):
        return f"postgresql://tester:{self.password}@127.0.0.1:{self.port}/{database}"

    def start(self):
        """Start it, unless it is running."""
        if self.process and self.process.poll() is None:
            return
        options = f"-D data -h 127.0.0.1 -p {self.port} -c fsync={self._fsync}"
        options += " -c unix_socket_directories="
        with (self.folder / "log").open("w") as log:
            command = [_program("postgres"), *options.split()]
            self.process = subprocess.Popen(command, cwd=self.folder, stderr=log, **self.user)
        wait_until(self._answers, "PostgreSQL to start")

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        try:
            return self.run("SELECT 1")
        except psycopg.OperationalError:
            return False

    def stop(self, how=signal.SIGINT):
        """SIGINT shuts it down cleanly, and SIGQUIT as a crash would."""
        if self.process:
            self.process.send_signal(how)
            self.process.wait()

    def fill_disk(self):
        """Let none of its processes write another byte. As on a full disk, it will soon stop."""
        prlimit = program("prlimit", "util-linux")
        children = self.run("SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()")
        for (pid,) in [(self.process.pid,), *children]:
            command = [prlimit, "--fsize=0", f"--pid={pid}"]
            # The later ones may have gone already.
            first = pid == self.process.pid
            subprocess.run(command, check=first, capture_output=True, **self.user)

    def run(self, statement, database="postgres"):
        with psycopg.connect(self.url(database), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.description and cursor.fetchall()

    def database(self, options=""):
        """The URL of a new, empty database."""
        self.start()
        name = f"test{next(self._names)}"
        self.run(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def _remove(self):
        self.stop(signal.SIGQUIT)
        shutil.rmtree(self.folder)


@cache
def cluster():
    """This process's server. It is started when first used, and removed at exit."""
    return Cluster()


@contextmanager
def pooled(server):
    """PgBouncer in session mode, in front of a server. Yields its port."""
    port, folder = free_port(), server.folder
    (folder / "users").write_text(f'"tester" "{server.password}"\n')
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\n* = host=127.0.0.1 port={server.port}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "pool_mode = session\nauth_type = plain\nauth_file = users\n"
    )
    command, log = [program("pgbouncer", "pgbouncer"), "pgbouncer.ini"], folder / "pgbouncer.log"
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=folder, stderr=output, **server.user) as process,
    ):
        try:
            wait_until(lambda: "process up" in log.read_text(), "PgBouncer to start")
            yield port
        finally:
            process.kill()


def new_location(kind, folder, name="store.db"):
    return str(folder / name) if kind == "sqlite" else cluster().database()


@pytest.fixture(params=KINDS)
def location(request, tmp_path):
    """Where a store can be made, once for each kind."""
    return new_location(request.param, tmp_path)


@pytest.fixture
def settings(location):
    return Settings(store=location, admin_token=ADMIN, rate_limit=0)


def run_sql(store, statement, *parameters):
    """Reach under an open store, as damage or a curious operator would."""
    with store.database.writing() as sql:
        return sql.rows(statement, *parameters)
