"""Erasing and forgetting among real servers, a broker, and kills."""

import json
import signal
import subprocess
import sys
from dataclasses import replace
from unittest.mock import patch

import pytest

from kiledger.adapters.nats.bridge import NatsBridge
from kiledger.adapters.nats.subjects import STREAMS
from kiledger.domain.games import SYSTEMS
from tests.faults.load import SOAK, Load, ask
from tests.support import postgres
from tests.support.nats import logged
from tests.support.processes import Server
from tests.support.remains import remains, rows
from tests.support.servers import wait_until
from tests.support.table import Table

location, settings = postgres.location, postgres.settings

# It is killed just after so many of the erasure's steps: each statement, and each part of a scrub.
KILLED = """import os, signal, sys, kiledger
from kiledger.adapters.store import postgres, sqlite
store, id, steps = sys.argv[1:]
ledger, steps = kiledger.open(store), iter(range(int(steps) - 1, -1, -1))
def mortal(method, counts=lambda *_: True):
    def call(*arguments, **keywords):
        result = method(*arguments, **keywords)
        counts(*arguments) and (next(steps) or os.kill(os.getpid(), signal.SIGKILL))
        return result
    return call
for each in (postgres.Statements, sqlite.Statements):
    each.rows = mortal(each.rows, lambda _, statement, *__: not statement.startswith("SELECT"))
sqlite.Datastore._empty_log = mortal(sqlite.Datastore._empty_log)
postgres.PostgresDatabase.scrub = mortal(postgres.PostgresDatabase.scrub)
ledger.erase_campaign(id)"""


@pytest.fixture
def doomed(gateway):
    table = Table.create(gateway, name="Quagmire")
    table.call("send_batch", ["note marzipan", "secret note marzipan"] * 35)
    return table


def request(server, method, table, path="", **more):
    headers = {"Authorization": f"Bearer {table.token}"}
    return server.http.request(method, f"/v1/campaigns/{table.id}{path}", headers=headers, **more)


def erase(table):
    table.call("erase_campaign", confirm=table.id)


def streams_equal_the_log(broker, ledger):
    for view in STREAMS:
        wanted = logged(ledger, view)
        wait_until(lambda: broker.count(view) == len(wanted), "the stream to be level")  # noqa: B023
    broker.wait_for_the_log(ledger)


def test_a_kill_leaves_it_whole_or_gone_and_a_restart_finishes(seln, doomed, location, tmp_path):
    store, fates = seln.gateway.ledger.store, []
    whole = sorted(map(str, rows(store)))
    for steps in (*(range(1, 13) if SOAK else [4, 12]), 13):  # the last is just after the commit
        run = subprocess.run([sys.executable, "-c", KILLED, location, doomed.id, str(steps)])
        assert run.returncode == -signal.SIGKILL
        fates.append(
            "whole" if sorted(map(str, rows(store))) == whole else store.listing(doomed.id)
        )

    assert fates == ["whole"] * (len(fates) - 1) + [None]
    assert store.setting("scrub")
    with Server(location, tmp_path) as server:
        assert ask(server.wait(), doomed).status_code == 404
        assert (remains(store, "Quagmire", "marzipan"), store.setting("scrub")) == ([], None)
    assert seln.call("verify_campaign")["ok"]


def test_two_servers_under_load_whisper_forget_move_and_erase(
    seln, doomed, location, broker, tmp_path
):
    ledger, player = seln.gateway.ledger, doomed.admit("Zenobia")
    one, other = (Server(location, tmp_path, KILEDGER_NATS=broker.url) for _ in range(2))
    with one, other, Load(seln, (one.wait(), other.wait())).running(4) as load:
        ask(one, doomed, "/say", {"text": "whisper Zenobia: run"})
        assert ask(other, player, "/whispers").json()["whispers"][0]["text"] == "run"
        request(one, "PATCH", player, "/members/Zenobia", json={"name": "Xanthippe"})
        assert ask(other, player, "/me").json()["name"] == "Xanthippe"
        document = ask(one, seln, "/characters/Tao/export").json()
        arrival = {"type": "import_character", "document": document, "player": "Xanthippe"}
        assert ask(other, doomed, "/commands", arrival).status_code == 201
        assert request(one, "POST", player, "/members/Xanthippe/forget").status_code == 200
        assert ask(other, player).status_code == 401
        assert remains(ledger.store, "Zenobia", "Xanthippe") == []

        headers = {"Authorization": f"Bearer {doomed.token}"}
        with other.http.stream("GET", f"/v1/campaigns/{doomed.id}/stream", headers=headers) as live:
            lines = live.iter_lines()
            next(lines)
            assert request(one, "DELETE", doomed, params={"confirm": doomed.id}).status_code == 200
            assert remains(ledger.store, "Quagmire", "marzipan") == []
            assert ask(other, doomed, "/say", {"text": "note late"}).status_code == 404
            assert ": keep-alive" not in [*lines]  # it ends, and without waiting for a heartbeat
        load.goes_on(20)
        load.check(location)
        streams_equal_the_log(broker, ledger)
    assert '"error"' not in (one.log.read_text() + other.log.read_text()).lower()


def test_the_streams_are_purged_once_the_broker_is_back(seln, doomed, location, broker, tmp_path):
    with Server(location, tmp_path, KILEDGER_NATS=broker.url) as server:
        server.wait()
        broker.wait_for_the_log(seln.gateway.ledger)  # which ends with the doomed one's messages
        broker.kill()
        erase(doomed)
        seln.do("note", text="It goes on")
        server.kill()
        broker.start()
        server.launch().wait()

        streams_equal_the_log(broker, seln.gateway.ledger)
    assert "halted" not in server.log.read_text()


async def test_a_relay_goes_on_from_an_emptied_stream(gateway, settings, doomed, broker):
    bridge = NatsBridge(replace(settings, nats=broker.url), gateway.ledger.store)
    await bridge.once()
    erase(doomed)
    await bridge.once()
    assert [broker.count(view) for view in STREAMS] == [0, 0]

    Table.create(gateway).do("start_session")
    await bridge.once()

    streams_equal_the_log(broker, gateway.ledger)


async def test_a_relay_goes_on_if_the_erased_campaign_marked_its_place(gateway, settings, broker):
    settings, store = replace(settings, nats=broker.url), gateway.ledger.store
    doomed, waiting, seln = (Table.create(gateway, game) for game in ("blows", "blows", "seln"))
    with patch.dict(SYSTEMS):
        del SYSTEMS["blows"]
        await NatsBridge(settings, store).once()
    erase(doomed)

    await NatsBridge(settings, store).once()

    held = broker.messages("table")
    assert {json.loads(message.data)["campaign"] for message in held} == {waiting.id, seln.id}
    assert doomed.id not in str([message.headers for message in held])
    streams_equal_the_log(broker, gateway.ledger)
