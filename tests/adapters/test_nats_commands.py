"""Requests over a real NATS, which must answer as HTTP does."""

import asyncio
import json
import re
import threading
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from kiledger.adapters.nats import connection
from kiledger.adapters.wiring import open_gateway
from tests.support.nats import answering, ask
from tests.support.servers import serving

BOOST = {"type": "boost", "character": "Mei", "element": "fire"}
ROLL = {"type": "challenge", "character": "Mei", "element": "fire", "difficulty": 10}


@pytest.fixture
def settings(settings, broker, monkeypatch):
    monkeypatch.setattr(connection, "RETRY", 0.05)
    return replace(settings, nats=broker.url)


@pytest.fixture
async def client(broker, url):
    async with broker.client() as client:
        await answering(client)
        yield client


async def test_a_command_is_answered_with_its_entry_and_a_key_makes_it_once(client, http, seln):
    key = {"Idempotency-Key": "first"}

    entry = await ask(client, "command", seln, ROLL, key)

    assert [entry] == seln.entries(after=entry["number"] - 1)
    assert await ask(client, "command", seln, ROLL, key) == entry
    assert seln.call("send_command", ROLL, key="first") == entry
    assert (await ask(client, "command", seln, BOOST, key))["code"] == "key_reused"
    counted = 'kiledger_requests_total{route="send_command",status="201",transport="nats"} 2.0'
    assert counted in http.get("/metrics").text


async def test_shorthand_is_a_command_too(client, seln):
    entry = await ask(client, "say", seln, {"text": "challenge Mei fire vs 10 dice 4 5"})
    assert entry == seln.entries()[-1]
    assert entry["events"][0]["dice"] == [4, 5]


async def test_sheets_and_odds_are_read_in_the_callers_view(client, seln, ana):
    seln.do("boost", character="Mei", element="fire")
    mei = {"character": "mei"}

    assert await ask(client, "sheet", ana, mei) == ana.sheet("Mei")
    assert await ask(client, "sheet", ana, mei, {"Query": "at=2"}) == ana.sheet("Mei", at=2)
    assert await ask(client, "preview", seln, ROLL) == seln.call("preview_roll", ROLL)
    assert await ask(client, "state", seln) == seln.state() != ana.state()
    assert await ask(client, "state", seln, None, {"query": "?view=table"}) == ana.state()


async def test_a_bot_acts_for_a_player(client, seln):
    seln.admit("Zoë 林")
    seln.do("hand_over", character="Mei", player="Zoë 林")
    bot, roll = seln.admit("Bot", "bot"), {**ROLL, "difficulty": None}

    assert (await ask(client, "command", bot, roll))["status"] == 403
    for header in ("Zoë 林", "Zo%C3%AB%20%E6%9E%97"):
        entry = await ask(client, "command", bot, roll, {"On-Behalf-Of": header})
        assert (entry["by"], entry["via"]) == ("Zoë 林", "Bot")
    problem = await ask(client, "command", bot, roll, {"On-Behalf-Of": "Zo%EB"})
    assert problem["detail"].startswith("On-Behalf-Of is not UTF-8.")


async def test_a_name_that_looks_wrongly_decoded_is_taken_as_it_is(client, seln):
    seln.admit("Zoë"), seln.admit("ZoÃ«")
    bot, note = seln.admit("Bot", "bot"), {"type": "note", "text": "Hello"}

    assert (await ask(client, "command", bot, note, {"On-Behalf-Of": "ZoÃ«"}))["by"] == "ZoÃ«"


async def test_problems_are_those_of_http(client, http, seln, ana):
    last = seln.last
    for table, body, query, status in [
        (replace(seln, token="wrong"), b"{", "", 401),
        (replace(seln, id="nowhere"), BOOST, "", 404),
        (ana, BOOST, "", 403),
        (seln, b"{", "", 400),
        (seln, BOOST, "expct=1", 400),
        (seln, BOOST, "expect=1", 409),
        (seln, {**ROLL, "dice": [7, 7]}, "", 422),
        (seln, b" " * 100_000, "", 413),
    ]:
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {table.token}", "Query": query}
        reply = await client.request(f"kiledger.command.{table.id}", data, 30, headers=headers)
        same = http.post(
            f"/v1/campaigns/{table.id}/commands?{query}", content=data, headers=headers
        )

        assert json.loads(reply.data) == same.json()
        assert reply.headers == {
            "Content-Type": "application/problem+json",
            "Nats-Service-Error": same.json()["code"],
            "Nats-Service-Error-Code": str(status),
        }
    assert seln.last == last


async def test_the_services_statistics_count_refusals_and_the_whole_time(client, http, seln):
    await ask(client, "say", seln, {"text": "note Rain."})
    refusal = await ask(client, "say", seln, {"text": "boost Nobody fire"})

    reply = await client.request("$SRV.STATS.kiledger", b"", 30)
    endpoints = {each["name"]: each for each in json.loads(reply.data)["endpoints"]}
    say, state = endpoints["say"], endpoints["state"]
    assert (say["num_requests"], say["num_errors"], say["last_error"]) == (2, 1, refusal["code"])
    (seconds,) = re.findall(
        r'seconds_sum{route="say",transport="nats"} (.+)', http.get("/metrics").text
    )
    assert say["processing_time"] == pytest.approx(float(seconds) * 1e9, abs=5)
    assert say["average_processing_time"] == say["processing_time"] // 2
    assert (state["num_requests"], state["num_errors"], state["processing_time"]) == (0, 0, 0)


async def test_an_unexpected_error_tells_the_caller_nothing(client, seln, monkeypatch):
    monkeypatch.setattr(seln.gateway.ledger, "load", {}.__getitem__)
    problem = await ask(client, "state", seln)
    assert problem["code"] == "internal"
    assert "KeyError" not in json.dumps(problem)


async def test_two_servers_are_one_service_and_each_command_goes_to_one(client, settings, seln):
    other, last = open_gateway(settings), seln.last
    with closing(other.ledger.store), serving(other, settings):
        await answering(client, 2)
        await asyncio.gather(*(ask(client, "command", seln, ROLL) for _ in range(20)))
    assert seln.last == last + 20


async def test_commands_are_answered_again_after_the_broker_restarts(broker, client, seln):
    broker.kill()
    broker.start()
    async with broker.client() as again:
        await answering(again)
        assert (await ask(again, "command", seln, BOOST))["number"] == seln.last


async def test_a_slow_command_holds_up_no_read_and_is_finished_at_shutdown(
    broker, gateway, settings, seln, monkeypatch
):
    store, writing, go_on = gateway.ledger.store, threading.Event(), threading.Event()
    append, server = store.append, serving(gateway, settings)

    def slowly(writes):
        writing.set()
        go_on.wait(30)
        append(writes)

    monkeypatch.setattr(store, "append", slowly)
    async with broker.client() as client:
        server.__enter__()
        try:
            await answering(client)
            command = asyncio.create_task(ask(client, "command", seln, BOOST))
            await asyncio.to_thread(writing.wait, 30)
            assert (await ask(client, "command", seln, b" " * 100_000))["status"] == 413
            assert await ask(client, "state", seln) == seln.state()
        finally:
            stopping = asyncio.create_task(asyncio.to_thread(server.__exit__, None, None, None))
        await answering(client, 0)
        go_on.set()

        assert (await command)["number"] == seln.last
        await stopping
    broker.wait_for_the_log(gateway.ledger)


async def test_the_manuals_example_works(broker, client, seln, capsys):
    manual, example = (Path(__file__).parents[2] / "docs" / "nats.md").read_text(), {}
    exec(re.search(r"```python\n(.*?)```", manual, re.S)[1], example)
    await asyncio.to_thread(broker.wait_for, "table", 1)

    await example["main"](broker.url, seln.id, seln.token)

    seen = [f"{entry['number']} {entry['text']}" for entry in seln.shared.entries()]
    assert capsys.readouterr().out.splitlines() == seen


async def test_the_record_the_members_and_the_games_can_be_asked_for(client, seln, ana):
    seln.say("whisper Ana: Run")
    routes = {"me": "who_am_i", "members": "list_members", "whispers": "list_whispers"}

    for request, route in routes.items():
        assert await ask(client, request, ana) == ana.call(route)
    page = await ask(client, "entries", ana, headers={"Query": "after=3&include=patch"})
    assert page["entries"] == ana.entries(after=3, include="patch")
    systems, blows = [await client.request(f"kiledger.systems{end}") for end in ("", ".blows")]
    assert json.loads(systems.data)["systems"][0]["system"] == "seln"
    assert json.loads(blows.data)["title"] == "Blows"
