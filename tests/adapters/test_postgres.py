"""What is peculiar to PostgreSQL: its URLs, and a network between it and us."""

import select
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from urllib.parse import quote

import psycopg
import pytest

from kiledger.adapters.store import open_store, postgres_connection
from kiledger.adapters.store.database import WrongStore
from kiledger.adapters.store.tracking import open_tracked
from kiledger.adapters.wiring import Settings, open_gateway
from kiledger.services.engine.errors import Unavailable
from tests.support.postgres import cluster, pooled, run_sql
from tests.support.servers import wait_until
from tests.support.table import ADMIN, Table

NOTE = {"type": "note", "text": "Once."}


class Wire:
    """A proxy to the tests' server, which can lose the answer to a commit, or all answers."""

    def __init__(self):
        self.loses_commits = self.silent = False
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while client := self._listener.accept()[0]:
                threading.Thread(target=self._carry, args=[client], daemon=True).start()

    def _carry(self, client):
        server = socket.create_connection(("127.0.0.1", cluster().port))
        with client, server, suppress(OSError):
            while data := (source := select.select([client, server], [], [])[0][0]).recv(65536):
                if source is client:
                    server.sendall(data)
                elif self.loses_commits and b"COMMIT" in data:
                    return
                elif not self.silent:
                    client.sendall(data)

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()


@pytest.fixture
def wired():
    """A campaign whose store is reached through a `Wire`."""
    url = cluster().database()
    with closing(Wire()) as wire:
        url = url.replace(f":{cluster().port}/", f":{wire.port}/")
        gateway = open_gateway(Settings(store=url, admin_token=ADMIN, rate_limit=0))
        with closing(gateway.ledger.store):
            yield wire, Table.create(gateway)


def test_a_commit_whose_answer_is_lost_is_recorded_once(wired):
    wire, table = wired
    wire.loses_commits = True
    with pytest.raises(Unavailable):
        table.call("send_command", NOTE, key="k")
    wire.loses_commits = False

    assert table.call("send_command", NOTE, key="k")["number"] == table.last == 2


def test_a_server_that_stops_answering_is_given_up_on(wired, monkeypatch):
    wire, table = wired
    with monkeypatch.context() as patch:
        patch.setattr(postgres_connection, "SILENCE", 0.1)
        patch.setattr(postgres_connection, "REST", 3600)
        wire.silent = True
        for _ in range(2):  # the second does not even try, or it would fail to connect
            with pytest.raises(Unavailable, match="has not answered"):
                table.state()
    wire.silent = False

    def answers():
        with suppress(Unavailable):
            return table.state()

    assert wait_until(answers, "the store to be tried again")["entry"] == 1


def test_a_connection_that_the_server_has_ended_costs_no_request():
    with closing(open_store(cluster().database() + "?application_name=ended")) as store:
        ours = "FROM pg_stat_activity WHERE application_name = 'ended'"
        assert cluster().run(f"SELECT pg_terminate_backend(pid, 30000) {ours}") == [(True,)]
        assert store.last("a") == 0


def test_the_url_s_options_are_carried_through():
    url = cluster().database()
    cluster().run("CREATE SCHEMA games", database=url.rpartition("/")[2])
    options = "?options=-csearch_path%3Dgames%20-csynchronous_commit%3Doff"
    gateway = open_gateway(Settings(store=url + options, admin_token=ADMIN))
    with closing(gateway.ledger.store) as store:
        Table.create(gateway)
        assert run_sql(store, "SELECT COUNT(*) FROM games.events, games.campaigns") == [(1,)]
        assert run_sql(store, "SHOW synchronous_commit") == [("on",)]  # all but this one
    with pytest.raises(Unavailable, match="SSL"):
        open_store(url + "?sslmode=require")


def in_schema(url, name):
    """The URL of a new schema in a database."""
    cluster().run(f'CREATE SCHEMA "{name}"', database=url.rpartition("/")[2])
    return f"{url}?options=" + quote(f'-csearch_path="{name}"')


def test_a_schema_s_name_may_need_quoting():
    url = cluster().database()
    for name in ("Kiledger", "ki-ledger", "ki.ledger's"):
        location = in_schema(url, name)
        for count in (1, 2):  # made, and then opened again
            gateway = open_gateway(Settings(store=location, admin_token=ADMIN))
            with closing(gateway.ledger.store) as store:
                Table.create(gateway, name=f"Number {count}")
                assert len(store.log(0, 10)) == count
        with closing(open_tracked(in_schema(url, f"{name}2"))) as tracked:
            with tracked.transaction() as transaction:
                transaction.track("rolls", 7)
            assert transaction.position("rolls") == 7
    for name in ("100%", "why?"):
        with pytest.raises(WrongStore, match="its name has a"):
            open_store(in_schema(url, name))


def test_through_pgbouncer_the_schema_is_set_on_the_role():
    url = cluster().database()
    with pooled(cluster()) as port:
        location = in_schema(url, "games").replace(f":{cluster().port}/", f":{port}/")
        with pytest.raises(Unavailable, match="ALTER ROLE"):
            open_store(location)
    cluster().run(f"ALTER ROLE tester IN DATABASE {url.rpartition('/')[2]} SET search_path = games")
    with pooled(cluster()) as port:
        location = url.replace(f":{cluster().port}/", f":{port}/")
        gateway = open_gateway(Settings(store=location, admin_token=ADMIN))
        with closing(gateway.ledger.store) as store:
            Table.create(gateway)
            assert run_sql(store, "SELECT COUNT(*) FROM games.campaigns") == [(1,)]


def test_writing_goes_on_during_a_vacuum():
    url = cluster().database()
    gateway = open_gateway(Settings(store=url, admin_token=ADMIN))
    with closing(gateway.ledger.store), psycopg.connect(url) as vacuum:
        vacuum.execute("LOCK TABLE events IN SHARE UPDATE EXCLUSIVE MODE")  # as a vacuum does
        assert Table.create(gateway).call("send_command", NOTE)["number"] == 2


def test_writers_take_turns_with_each_other_and_with_release_1_0():
    url = cluster().database()
    its_lock = "LOCK TABLE events IN EXCLUSIVE MODE NOWAIT"

    def waits():
        return cluster().run("SELECT locktype FROM pg_locks WHERE NOT granted")

    with (
        closing(open_store(url)) as store,
        closing(open_store(in_schema(url, "other"))) as unrelated,
        ThreadPoolExecutor(1) as thread,
        psycopg.connect(url, autocommit=True) as old,
    ):
        with store.database.writing():
            with pytest.raises(psycopg.errors.LockNotAvailable), old.transaction():
                old.execute(its_lock)
            unrelated.keep_setting("x", "not held up", replace=True)
            write = thread.submit(store.keep_setting, "x", "second", replace=True)
            assert wait_until(waits, "a writer to wait for its like") == [("advisory",)]
        write.result()
        with old.transaction():
            old.execute(its_lock)
            write = thread.submit(store.keep_setting, "x", "third", replace=True)
            assert wait_until(waits, "a writer to wait for release 1.0") == [("relation",)]
        write.result()
        assert store.setting("x") == "third"


def test_a_failure_to_open_says_why_and_shows_no_password(closed):
    url, password = cluster().database(), cluster().password
    failures = {
        url.replace(password, f"{password}x"): "password authentication failed",
        f"{url}_other": "does not exist",
        url.replace(f"127.0.0.1:{cluster().port}", closed): "refused",
        f"{url}?colour={password}": "cannot be read",
        url.replace(password, f"{password}%zz"): "cannot be read",
        url.replace(password, f"a@{password}"): "cannot be read",
        url.replace(password, f"a/{password}"): "cannot be read",
        url.replace("postgresql:", "postgresql+psycopg:"): "a file's path or a postgresql:// URL",
        f"{url}?options=-csearch_path%3Dnowhere": "no schema",
        cluster().database("ENCODING LATIN1 TEMPLATE template0"): "encoded in LATIN1",
    }
    for location, why in failures.items():
        with pytest.raises((Unavailable, WrongStore), match=why) as failure:
            open_store(location)
        assert password not in str(failure.value)


def test_without_the_extra_the_message_names_it(monkeypatch, closed):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(WrongStore, match="postgres extra"):
        open_store(f"postgresql://{closed}/none")
