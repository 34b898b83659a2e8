"""The relay, from a real store to a real JetStream."""

import asyncio
import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import httpx
import pytest
from msgspec import structs
from nats.js import JetStreamContext
from nats.js.api import StreamSource

from kiledger.adapters import watch
from kiledger.adapters.nats import connection, relay, streams
from kiledger.adapters.nats.bridge import NatsBridge
from kiledger.adapters.nats.messages import LONGEST_TEXT, messages
from kiledger.adapters.nats.outbox import Halted
from kiledger.adapters.nats.streams import new_config
from kiledger.adapters.nats.subjects import STREAMS
from kiledger.adapters.wiring import open_gateway
from kiledger.services.engine import hashing
from kiledger.services.engine.errors import Unavailable
from kiledger.services.engine.history import Past
from tests.support.nats import Broker, logged, running
from tests.support.postgres import new_location
from tests.support.servers import serving, wait_until
from tests.support.table import Table

TABLE = STREAMS["table"]


@pytest.fixture
def settings(settings, broker, monkeypatch):
    monkeypatch.setattr(relay, "IDLE", 0.1)
    monkeypatch.setattr(relay, "BACK_OFF", 0.05)
    monkeypatch.setattr(connection, "RETRY", 0.05)
    return replace(settings, nats=broker.url)


@pytest.fixture
def bridge(settings, gateway):
    return NatsBridge(settings, gateway.ledger.store)


def play(table):
    table.do("boost", character="Mei", element="fire")
    table.do("note", text="The abbot lies.", private=True)
    table.do("challenge", character="Tao", element="air", difficulty=10)
    table.do("end_scene")


def states(http):
    reply = http.get("/readyz")
    assert reply.status_code == 200
    return [stream["state"] for stream in reply.json()["relay"].values()]


def alter(settings, statement, *parameters):
    with closing(sqlite3.connect(settings.store)) as database, database:
        database.execute(statement, parameters)


def test_a_sessions_events_arrive_once_each_and_in_order(broker, url, seln, ana):
    play(seln)
    seln.do("end_session")

    broker.wait_for_the_log(seln.gateway.ledger)

    for view, reader in (("storyteller", seln), ("table", ana)):
        wanted = [
            event
            | {name: entry[name] for name in ("hash", "by", "session", "scene", "text")}
            | {"campaign": seln.id, "entry": entry["number"]}
            | {"index": index, "count": len(entry["events"])}
            for entry in reader.entries()
            for index, event in enumerate(entry["events"])
        ]
        assert [json.loads(message.data) for message in broker.messages(view)] == wanted
    assert not any(b"abbot" in message.data for message in broker.messages("table"))


async def test_a_message_is_a_cloud_event_on_its_characters_subject(broker, bridge, seln):
    note = seln.do("note", text="Rain.")
    entry = seln.do("challenge", character="Mei", element="fire", difficulty=10, dice=[4, 4])

    await bridge.once()

    of_note, of_roll = broker.messages("table")[-len(entry["events"]) - len(note["events"]) :][:2]
    id = f"{seln.id}/{entry['number']}/0/{entry['hash']}"
    assert of_note.subject == f"kiledger.table.{seln.id}._.noted"
    assert of_roll.subject == f"kiledger.table.{seln.id}.mei.challenge_rolled"
    assert {k: v for k, v in of_roll.headers.items() if "Expected" not in k} == {
        "Nats-Msg-Id": id,
        "ce-specversion": "1.0",
        "ce-id": id,
        "ce-source": f"/v1/campaigns/{seln.id}",
        "ce-type": "kiledger.challenge_rolled",
        "ce-subject": "mei",
        "ce-time": entry["time"],
        "ce-datacontenttype": "application/json",
        "content-type": "application/json",
    }


def test_a_very_long_narration_is_cut(seln):
    seln.do("note", text="x" * 2000)
    note = Past(seln.loaded, sees_all=True).entry(seln.last)
    long = structs.replace(note, events=note.events * 20)
    first = messages("table", seln.id, long, seln.loaded.directory.names)[0]
    assert len(json.loads(first.body)["text"]) == LONGEST_TEXT


def test_a_commit_wakes_the_relay(request, broker, settings, seln, monkeypatch):
    monkeypatch.setattr(relay, "IDLE", 3600)
    monkeypatch.setattr(watch, "POLL", 3600)
    http = request.getfixturevalue("http")
    wait_until(lambda: states(http) == ["current"] * 2, "the relay to go idle")
    play(seln)
    broker.wait_for_the_log(seln.gateway.ledger)


def test_play_goes_on_without_the_broker_and_the_relay_catches_up(broker, settings, gateway, seln):
    broker.kill()
    with serving(gateway, settings) as url, httpx.Client(base_url=url, trust_env=False) as http:
        for _ in range(2):
            wait_until(lambda: states(http) == ["disconnected"] * 2, "the outage to show")
            play(seln)
            wait_until(lambda: http.get("/readyz").json()["relay"][TABLE]["lag_seconds"], "lag")
            broker.start()
            broker.wait_for_the_log(gateway.ledger)
            level = f'kiledger_relay_lag_seconds{{stream="{TABLE}"}} 0.0\n'
            wait_until(lambda level=level: level in http.get("/metrics").text, "the lag to clear")
            broker.kill()


@pytest.mark.parametrize("wipe", ["delete_stream", "purge_stream"])
def test_a_wiped_stream_is_filled_again(broker, url, seln, wipe):
    broker.wait_for_the_log(seln.gateway.ledger)
    broker.do(lambda js: getattr(js, wipe)(TABLE))
    broker.wait_for_the_log(seln.gateway.ledger)


async def test_a_stream_is_not_made_again_while_the_broker_may_be_deleting_it(
    broker, bridge, seln, monkeypatch
):
    monkeypatch.setattr(streams, "DELETING", 3600)
    await bridge.once()  # a first one is made at once
    broker.do(lambda js: js.delete_stream(TABLE))
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(bridge.once(), 0.3)
    assert broker.count("table") == 0


async def test_a_purge_while_the_relay_publishes_is_mended_too(broker, bridge, seln):
    await bridge.once()
    play(seln)
    outbox = bridge.relays[0].outbox

    def purged_meanwhile(place):
        del outbox.read
        broker.do(lambda js: js.purge_stream(TABLE))
        return outbox.read(place)

    outbox.read = purged_meanwhile
    await bridge.once()
    assert 0 < broker.count("table") < len(logged(seln.gateway.ledger, "table"))
    await bridge.once()

    broker.wait_for_the_log(seln.gateway.ledger)


async def test_a_stream_that_its_operator_limits_keeps_only_the_latest(broker, bridge, seln):
    broker.do(lambda js: js.add_stream(name=TABLE, subjects=["kiledger.table.>"], max_msgs=3))
    for _ in range(2):
        play(seln)
        await bridge.once()

    published = broker.do(lambda js: js.stream_info(TABLE)).state.last_seq
    assert (broker.count("table"), published) == (3, len(logged(seln.gateway.ledger, "table")))


async def test_a_mirror_and_a_sourced_stream_get_every_message(broker, bridge, seln):
    await bridge.once()
    broker.do(lambda js: js.add_stream(name="MIRROR", mirror=StreamSource(TABLE)))
    broker.do(lambda js: js.add_stream(name="SOURCED", sources=[StreamSource(TABLE)]))
    play(seln)
    await bridge.once()

    def copied():
        infos = (broker.do(lambda js, n=name: js.stream_info(n)) for name in ("MIRROR", "SOURCED"))
        return [info.state.messages for info in infos] == [broker.count("table")] * 2

    wait_until(copied, "the copies to fill", 5)


@pytest.mark.parametrize("overtaken", [False, True])
async def test_a_reset_keeps_the_operators_configuration(
    broker, bridge, seln, monkeypatch, overtaken
):
    own = {"description": "Ours", "max_msgs": 500, "max_age": 86400, "duplicate_window": 2}
    made = broker.do(lambda js: js.add_stream(name=TABLE, subjects=["kiledger.table.>"], **own))
    await bridge.once()
    delete = JetStreamContext.delete_stream

    async def made_again_by_a_running_relay(js, name):
        await delete(js, name)
        await js.add_stream(new_config("table" if name == TABLE else "storyteller", None))

    if overtaken:
        monkeypatch.setattr(JetStreamContext, "delete_stream", made_again_by_a_running_relay)
    await bridge.once(reset=True, relay=False)

    info = broker.do(lambda js: js.stream_info(TABLE))
    assert (info.config, info.state.last_seq) == (made.config, 0)


@pytest.mark.parametrize("retention", ["interest", "workqueue"])
async def test_a_stream_that_drops_what_is_read_halts_the_relay_until_a_reset(
    broker, bridge, seln, retention
):
    broker.do(
        lambda js: js.add_stream(name=TABLE, subjects=["kiledger.table.>"], retention=retention)
    )
    with pytest.raises(Halted, match=f"has {retention} retention"):
        await bridge.once()
    assert broker.do(lambda js: js.stream_info(TABLE)).state.last_seq == 0

    await bridge.once(reset=True)
    broker.wait_for_the_log(seln.gateway.ledger)


async def test_replicas_without_a_cluster_are_refused_with_the_cause(settings, seln):
    bridge = NatsBridge(replace(settings, nats_replicas=3), seln.gateway.ledger.store)
    with pytest.raises(Unavailable, match="non-clustered"):
        await bridge.once()


async def test_what_the_broker_lost_is_published_again(broker, bridge, seln):
    await bridge.once()
    broker.kill()
    shutil.copytree(broker.folder / "nats", broker.folder / "earlier")
    broker.start()
    play(seln)
    await bridge.once()

    broker.kill()
    shutil.rmtree(broker.folder / "nats")
    (broker.folder / "earlier").rename(broker.folder / "nats")
    broker.start()
    assert broker.count("table") < len(logged(seln.gateway.ledger, "table"))
    await bridge.once()

    broker.wait_for_the_log(seln.gateway.ledger)


async def test_the_relay_goes_on_from_the_middle_of_an_entry(broker, bridge, settings, seln):
    entry = seln.do("challenge", character="Mei", element="fire", difficulty=5, dice=[6, 6])
    assert len(entry["events"]) > 1
    await bridge.once()
    sent = broker.messages("table")

    async def all_but_the_last(js):
        await js.delete_stream(TABLE)
        await js.add_stream(name=TABLE, subjects=["kiledger.table.>"])
        for message in sent[:-1]:
            await js.publish(message.subject, message.data, headers=message.headers)

    broker.do(all_but_the_last)
    await NatsBridge(settings, seln.gateway.ledger.store).once()

    broker.wait_for_the_log(seln.gateway.ledger)


def test_a_foreign_message_halts_its_stream_until_it_is_removed(broker, http, seln, caplog):
    broker.wait_for_the_log(seln.gateway.ledger)
    foreign = broker.do(lambda js: js.publish("kiledger.table.x._.noted", b"{}")).seq
    play(seln)

    wait_until(lambda: states(http) == ["halted", "current"], "the table's relay to halt")
    assert broker.count("table") == foreign
    assert any("relay --reset" in getattr(record, "cause", "") for record in caplog.records)

    broker.do(lambda js: js.delete_msg(TABLE, foreign))
    broker.wait_for_the_log(seln.gateway.ledger)


async def test_streams_that_a_restored_store_did_not_make_need_a_reset(
    broker, bridge, settings, seln, tmp_path
):
    with closing(sqlite3.connect(settings.store)) as database:
        database.execute("VACUUM INTO ?", [str(tmp_path / "backup.db")])
    seln.do("note", text="Lost with the disk.")
    await bridge.once()
    restored = open_gateway(replace(settings, store=str(tmp_path / "backup.db")))

    with closing(restored.ledger.store) as store:
        replace(seln, gateway=restored).do("note", text="Another entry with the same number.")
        with pytest.raises(Halted, match="not from this store"):
            await NatsBridge(settings, store).once()
        await NatsBridge(settings, store).once(reset=True)
        broker.wait_for_the_log(restored.ledger)


def test_two_relays_at_once_publish_each_event_once(broker, settings, gateway, seln):
    other, another = open_gateway(settings), Table.create(gateway, name="Another")
    seln.call("send_batch", [{"type": "note", "text": "A backlog."}] * 300)
    with closing(other.ledger.store), serving(gateway, settings), serving(other, settings):
        for _ in range(10):
            play(seln)
            replace(another, gateway=other).do("note", text="Meanwhile.")
        broker.wait_for_the_log(gateway.ledger)


async def test_a_postgresql_store_is_relayed_alike(broker, settings, tmp_path):
    gateway = open_gateway(replace(settings, store=new_location("postgresql", tmp_path)))
    with closing(gateway.ledger.store) as store:
        for name in ("First", "Second"):
            Table.create(gateway, name=name).do("note", text="The abbot lies.", private=True)
            await NatsBridge(settings, store).once()
        broker.wait_for_the_log(gateway.ledger)


async def test_imported_history_is_not_relayed_but_what_follows_it_is(broker, bridge, seln):
    forked = seln.call("fork_campaign", {})
    note = Table(seln.gateway, forked["id"], forked["token"]).do("note", text="Onward.")

    await bridge.once()

    bodies = [json.loads(message.data) for message in broker.messages("table")]
    relayed = {body["entry"] for body in bodies if body["campaign"] == forked["id"]}
    assert note["number"] in relayed
    assert min(relayed) > seln.last


async def test_damage_is_reported_and_passed_over(broker, bridge, settings, gateway, seln, caplog):
    damaged = seln.do("note", text="Rain.")["number"]
    play(seln)
    Table.create(gateway, name="Another")
    wanted = logged(gateway.ledger, "table")
    spoil = "UPDATE events SET state = CAST(replace(state, 'Rain', 'Snow') AS BLOB)"
    alter(settings, spoil)

    await bridge.once()

    got = [(message.subject, json.loads(message.data)) for message in broker.messages("table")]
    assert got == [(subject, body) for subject, body in wanted if body.get("note") != "Rain."]
    assert {(record.campaign, record.entry) for record in caplog.records} == {(seln.id, damaged)}


async def test_an_entry_from_a_later_release_halts_the_relay_and_is_not_lost(
    bridge, settings, seln
):
    public, private = b'{"events":[{"type":"invented_later"}]}', b"{}"
    hash = hashing.entry_hash(seln.loaded.hash, public, hashing.digest(private))
    record = seln.id, seln.last + 1, "entry", b"\n".join((hash.encode(), public, private))
    alter(settings, "INSERT INTO events VALUES (?, ?, ?, ?)", *record)

    with pytest.raises(Halted, match="needs a later release"):
        await bridge.once()


async def test_a_message_over_the_brokers_limit_halts_the_relay_and_says_so(
    settings, seln, tmp_path_factory
):
    folder = tmp_path_factory.mktemp("small")
    (folder / "nats.conf").write_text("max_payload: 4096")
    seln.do("note", text="x" * 2000)
    with running(Broker(folder, "--config", folder / "nats.conf")) as small:
        bridge = NatsBridge(replace(settings, nats=small.url), seln.gateway.ledger.store)
        with pytest.raises(Halted, match="max_payload"):
            await bridge.once()


async def test_a_message_that_the_stream_refuses_stops_the_rest_and_says_why(broker, bridge, seln):
    broker.do(
        lambda js: js.add_stream(name=TABLE, subjects=["kiledger.table.>"], max_msg_size=3000)
    )
    before = len(logged(seln.gateway.ledger, "table"))
    seln.do("note", text="x" * 2000)
    play(seln)

    with pytest.raises(Unavailable, match="message size exceeds maximum"):
        await bridge.once()

    assert broker.count("table") == before
