import json
import random
from dataclasses import replace
from itertools import count, repeat

import pytest

from kiledger.adapters.api.problems import MEDIA_TYPE, problem
from kiledger.adapters.client import Client, Problem, Unreachable
from tests.support.cutter import Fate
from tests.support.servers import serving
from tests.support.table import ADMIN

from .conftest import BRISK

ROLL = {"type": "challenge", "character": "Mei", "element": "water"}
LOST_REPLY = Fate(down=0)


def answer(status, body=None, kind=MEDIA_TYPE, headers=""):
    body = json.dumps(problem(status, "busy", "Not now.")) if body is None else body
    head = f"HTTP/1.1 {status} X\r\nContent-Type: {kind}\r\nContent-Length: {len(body)}\r\n"
    return Fate(answer=f"{head}{headers}\r\n{body}".encode())


def hasty(url, http):
    return Client(url, ADMIN, patience=replace(BRISK, retrying=0.05), http=http)


async def test_commands_cut_at_random_points_are_each_recorded_once(afar, cutter, seln):
    dice, before = random.Random(0), seln.last
    cutter.plan(
        Fate(dice.randrange(1500), dice.randrange(2500), dice.choice(["close", "reset"]))
        for _ in count()
    )

    replies = [await afar.send(ROLL | {"label": f"try {n}"}) for n in range(30)]

    recorded = seln.entries(after=before)
    assert [entry["command"]["label"] for entry in recorded] == [f"try {n}" for n in range(30)]
    assert [reply.hash for reply in replies] == [entry["hash"] for entry in recorded]
    assert {way for way, _ in cutter.cuts} == {"up", "down"}


async def test_a_lost_reply_does_not_make_a_command_stale(afar, cutter, seln):
    before = seln.last
    cutter.plan([LOST_REPLY])

    entry = await afar.send(ROLL, expect=before)

    assert (entry.number, seln.last, cutter.connections) == (before + 1, before + 1, 2)


async def test_a_batch_whose_reply_is_lost_is_recorded_once(afar, cutter, seln):
    before = seln.last
    cutter.plan([LOST_REPLY])

    entries = await afar.batch([ROLL | {"dice": [3, 4]}] * 2)

    assert [entry.number for entry in entries] == [before + 1, seln.last]


@pytest.mark.parametrize(
    "fate", [answer(429), answer(503), answer(502, "<h1>Bad Gateway</h1>", "text/html")]
)
async def test_a_busy_service_is_asked_again(afar, cutter, seln, fate):
    cutter.plan([fate, fate])

    assert (await afar.send(ROLL)).number == seln.last
    assert cutter.connections == 3


async def test_a_wait_longer_than_its_patience_is_left_to_the_caller(afar, cutter):
    cutter.plan([answer(429, headers="Retry-After: 600\r\n")])

    with pytest.raises(Problem) as raised:
        await afar.send(ROLL)

    assert (raised.value.body["retry_after"], cutter.connections) == (600, 1)


@pytest.mark.parametrize("fate", [LOST_REPLY, answer(503)])
@pytest.mark.parametrize(
    "write",
    [
        lambda client, campaign: client.create_campaign("Again"),
        lambda client, campaign: campaign.admit("Bo"),
        lambda client, campaign: campaign.reissue("Ana"),
        lambda client, campaign: campaign.revoke("Ana"),
    ],
)
async def test_a_write_without_a_key_is_never_sent_twice(afar, cutter, unpooled, ana, write, fate):
    cutter.plan([fate])

    with pytest.raises(Problem) as raised:
        await write(Client(cutter.url, ADMIN, patience=BRISK, http=unpooled), afar)

    assert (raised.value.status, cutter.connections) == (503, 1)


async def test_a_write_that_was_turned_away_unread_is_sent_again(afar, cutter):
    cutter.plan([answer(429)])

    assert (await afar.admit("Bo")).name == "Bo"


@pytest.mark.parametrize("fate", [Fate(), answer(500)])
async def test_a_refusal_or_a_fault_is_not_retried(afar, cutter, fate):
    cutter.plan([fate])

    with pytest.raises(Problem):
        await afar.send(ROLL | {"character": "Nobody"})

    assert cutter.connections == 1


async def test_giving_up_hands_over_the_key_to_finish_with(cutter, unpooled, seln, campaign):
    afar, before = hasty(cutter.url, unpooled).campaign(seln.id, seln.token), seln.last
    await afar.state()
    cutter.plan(repeat(LOST_REPLY))

    with pytest.raises(Unreachable) as raised:
        await afar.send(ROLL)
    entry = await campaign.send(ROLL, key=raised.value.body["key"])

    assert raised.value.sent
    assert entry.number == seln.last == before + 1


async def test_a_service_that_is_not_there_was_sent_nothing(gateway, settings, unpooled):
    with serving(gateway, settings) as stopped:
        pass

    with pytest.raises(Unreachable, match="No answer from") as raised:
        await hasty(stopped, unpooled).create_campaign("Never")

    assert not raised.value.sent


@pytest.mark.parametrize(
    "fate",
    [
        answer(200, "<html>", "text/html"),
        answer(200, "{", "application/json"),
        answer(200, "[]", "application/json"),
        answer(404, "{}"),
    ],
)
async def test_another_kind_of_server_is_named_as_such(afar, cutter, fate):
    cutter.plan([fate])

    with pytest.raises(Problem, match="a kiledger server"):
        await afar.state()
