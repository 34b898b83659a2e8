"""deploy/nats.conf, loaded as it is into a real server."""

import asyncio
import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from nats.errors import NoRespondersError
from nats.js.errors import Error as JetStreamError

from kiledger.adapters.nats.connection import flush
from kiledger.adapters.nats.subjects import REQUESTS, STREAMS, all_events
from tests.support.nats import Broker, answering, ask, logged, running

CONFIGURATION = Path(__file__).parents[2] / "deploy" / "nats.conf"
PASSWORDS = {user: f"pass-of-{user}" for user in ("kiledger", "storyteller", "table")}
ENVIRONMENT = {f"NATS_{user.upper()}_PASSWORD": password for user, password in PASSWORDS.items()}
PREFIX = "kiledger.js"
NOTE = {"type": "note", "text": "Rain."}


@pytest.fixture
def broker(tmp_path):
    with running(Broker(tmp_path, "--config", CONFIGURATION, env=ENVIRONMENT)) as broker:
        broker.options = {"user": "kiledger", "password": PASSWORDS["kiledger"]}
        yield broker


@pytest.fixture
def settings(settings, broker):
    return replace(settings, nats=broker.url.replace("//", f"//kiledger:{PASSWORDS['kiledger']}@"))


@pytest.fixture
def relayed(broker, url, seln):
    seln.do("note", text="The abbot lies.", private=True)
    broker.wait_for_the_log(seln.gateway.ledger)


def signed_in(broker, user, **options):
    return broker.client(user=user, password=PASSWORDS[user], **options)


@pytest.mark.parametrize(
    ("user", "view"), [("table", "table"), ("storyteller", "table"), ("storyteller", "storyteller")]
)
async def test_a_client_follows_its_stream_and_makes_requests(broker, relayed, seln, user, view):
    async with signed_in(broker, user) as client:
        await answering(client)
        assert (await ask(client, "command", seln, NOTE))["number"] == seln.last
        for subject in ("kiledger.systems", "kiledger.systems.seln"):
            assert b"Seln Alora" in (await client.request(subject, timeout=30)).data
        for request in REQUESTS.keys() - {"systems", "system"}:
            problem = await ask(client, request, replace(seln, token="wrong"), {"character": "Mei"})
            assert problem["status"] == 401
        broker.wait_for_the_log(seln.gateway.ledger)
        wanted = logged(seln.gateway.ledger, view)

        js = client.jetstream(prefix=PREFIX, timeout=30)
        reader = await js.pull_subscribe(all_events(view), "reader", stream=STREAMS[view])
        got = await reader.fetch(len(wanted), timeout=30)
        for message in got:
            await message.ack_sync(timeout=30)

        assert [(message.subject, json.loads(message.data)) for message in got] == wanted
        assert (await reader.consumer_info()).num_ack_pending == 0


async def test_the_table_acknowledges_its_own_stream_alone_in_the_later_form(broker):
    async with broker.client() as owner, signed_in(broker, "table") as client:
        heard = await owner.subscribe("$JS.ACK.>")
        await flush(owner)
        for stream in (STREAMS["storyteller"], STREAMS["table"]):
            await client.publish(subject := f"$JS.ACK._.hash.{stream}.bot.1.1.1.1700000000.0")
        assert (await heard.next_msg(30)).subject == subject


async def test_only_the_storyteller_learns_how_much_the_streams_hold(broker, relayed):
    async with signed_in(broker, "storyteller") as client:
        assert (await client.jetstream(prefix=PREFIX, timeout=30).account_info()).streams == 2
    async with signed_in(broker, "table") as client:
        with pytest.raises(JetStreamError):
            await client.jetstream(prefix=PREFIX, timeout=30).account_info()


@pytest.mark.parametrize("prefix", [PREFIX, "$JS.API"])
async def test_a_table_client_cannot_read_the_storytellers_stream(broker, relayed, prefix):
    secret = STREAMS["storyteller"]
    broker.do(lambda js: js.add_consumer(secret, durable_name="theirs"))
    async with signed_in(broker, "table") as client:
        js = client.jetstream(prefix=prefix, timeout=30)
        for attempt in (
            lambda: js.pull_subscribe(all_events("storyteller"), stream=secret),
            lambda: js.consumer_info(secret, "theirs"),
            lambda: js.get_msg(secret, 1),
            lambda: js.stream_info(secret),
        ):
            with pytest.raises(JetStreamError):
                await attempt()
        await client.publish(f"{prefix}.CONSUMER.MSG.NEXT.{secret}.theirs", b"1", "_INBOX.mine")
        misnamed = json.dumps({"stream_name": secret, "config": {"ack_policy": "explicit"}})
        reply = await client.request(
            f"{prefix}.CONSUMER.CREATE.{STREAMS['table']}", misnamed.encode(), 30
        )
        assert "error" in json.loads(reply.data)
    theirs = broker.do(lambda js: js.consumer_info(secret, "theirs"))
    assert (theirs.delivered.consumer_seq, theirs.num_waiting) == (0, 0)


async def test_a_table_client_overhears_neither_events_nor_others_requests(broker, relayed, seln):
    refusals = []

    async def refused(error):
        refusals.append(str(error))

    async with (
        signed_in(broker, "table", error_cb=refused) as client,
        signed_in(broker, "storyteller") as storyteller,
    ):
        subjects = ">", "kiledger.storyteller.>", "kiledger.command.*", "_INBOX.>"
        heard = [await client.subscribe(subject) for subject in subjects]
        await flush(client)
        await answering(storyteller)
        await ask(storyteller, "command", seln, {**NOTE, "private": True})
        broker.wait_for_the_log(seln.gateway.ledger)
        await flush(client)

        assert [subscription.pending_msgs for subscription in heard] == [0] * 4
        assert ["permissions violation" in refusal for refusal in refusals] == [True] * 3


@pytest.mark.parametrize("user", ["table", "storyteller"])
async def test_no_client_can_write_to_either_stream(broker, relayed, seln, user):
    async with signed_in(broker, user) as client:
        await answering(client)
        js = client.jetstream(prefix=PREFIX, timeout=30)
        for view, stream in STREAMS.items():
            subject = f"kiledger.{view}.{seln.id}._.noted"
            with pytest.raises(NoRespondersError):
                await client.request(subject, b"{}", 30)
            # The service's answer, and a consumer's deliveries, each sent to the stream's subject.
            await client.publish(f"kiledger.state.{seln.id}", b"", reply=subject)
            with suppress(JetStreamError):
                await js.add_consumer(STREAMS["table"], deliver_subject=subject)
            for change in (js.purge_stream, js.delete_stream):
                with pytest.raises(JetStreamError):
                    await change(stream)
        await ask(client, "command", seln, NOTE)
        await asyncio.to_thread(broker.wait_for_the_log, seln.gateway.ledger)


@pytest.mark.parametrize("missing", ENVIRONMENT)
def test_there_is_no_default_password(tmp_path, missing, monkeypatch):
    monkeypatch.delenv(missing, raising=False)
    others = {name: value for name, value in ENVIRONMENT.items() if name != missing}
    with (
        pytest.raises(AssertionError, match=missing),
        running(Broker(tmp_path, "--config", CONFIGURATION, env=others)),
    ):
        pass
