"""Each general limit holds at its edge, and the refusal past it names it."""

import json
from contextlib import closing
from dataclasses import replace

import httpx
import pytest

from kiledger.adapters.api import play
from kiledger.adapters.api.registry import ROUTES
from kiledger.adapters.api.routes import Request
from kiledger.adapters.wiring import open_gateway
from kiledger.domain.core.refusals import Refusal
from kiledger.services.engine.errors import TooFast
from kiledger.services.engine.ledger import Ledger
from kiledger.services.engine.seats import Caller
from kiledger.services.playing import rate_limit
from kiledger.services.playing.rate_limit import SECOND, RateLimit
from tests.support.nats import answering, ask
from tests.support.servers import serving
from tests.support.table import Table

NOTE = {"type": "note", "text": "x"}
KI = dict.fromkeys(("air", "water", "earth", "fire"), 8)


class Clock:
    now = 0

    def __call__(self):
        return self.now


@pytest.fixture
def send(http, seln):
    def send(path, body=None, token=seln.token, **headers):
        content = body if isinstance(body, bytes | None) else json.dumps(body)
        return http.request(
            "GET" if body is None else "POST",
            f"/v1/campaigns/{seln.id}{path}",
            content=content,
            headers={"Authorization": f"Bearer {token}", **headers},
        )

    return send


def padded(body, size):
    return json.dumps(body).encode().ljust(size)


def test_each_limit_on_a_request_is_refused_by_name(send, seln):
    requests = [  # what is sent for a size, the largest size, and the refusal of one more
        (lambda n: send("/commands", padded(NOTE, n)), 65_536, 413, "65,536 bytes"),
        (lambda n: send("/batch", padded([NOTE], n)), 1_048_576, 413, "1,048,576 bytes"),
        (lambda n: send("/batch", [NOTE] * n), 1000, 422, "1,000 commands"),
        (lambda n: send("/commands", NOTE | {"text": "氣" * n}), 2000, 400, "2,000"),
        (lambda n: send("/members", {"name": "氣" * n}), 80, 400, "80"),
        (lambda n: send("/commands", NOTE, **{"Idempotency-Key": "k" * n}), 200, 400, "200"),
        (lambda n: send(f"/entries?limit={n}"), 1000, 400, "1,000"),
    ]
    for request, largest, status, named in requests:
        assert request(largest).is_success, named
        last, reply = seln.last, request(largest + 1)
        assert (reply.status_code, seln.last) == (status, last), named
        assert named in reply.json()["detail"]
    for depth in (17, 30_000):
        assert (
            "more than 16 deep" in send("/commands", b"[" * depth + b"]" * depth).json()["detail"]
        )
    for extra, named in (("101d6", "100 dice"), ("1d1001", "1000 sides")):
        roll = {"type": "roll", "expression": extra}
        assert named in send("/commands", roll).json()["detail"]


def test_a_body_of_undeclared_length_is_cut_off_at_the_limit(http, seln):
    headers = {"Authorization": f"Bearer {seln.token}"}
    reply = http.post(
        f"/v1/campaigns/{seln.id}/commands", content=iter([b" " * 40_000] * 2), headers=headers
    )
    assert (reply.status_code, reply.json()["code"]) == (413, "too_large")


def test_characters_and_members_are_limited(seln):
    cast = [{"type": "create_character", "name": f"N{n}", "ki": KI} for n in range(498)]
    seln.call("send_batch", cast)
    assert "500 characters" in seln.refused("create_character", name="More", ki=KI)["detail"]
    for n in range(199):
        seln.admit(f"M{n}")
    with pytest.raises(Refusal, match="200 members"):
        seln.admit("More")


def test_a_token_that_is_too_fast_is_told_the_limit_and_others_go_on(send, gateway, seln, ana):
    gateway.rate_limit, last = RateLimit(3, clock := Clock()), seln.last

    replies = [send("/commands", NOTE) for _ in range(4)]

    assert [reply.status_code for reply in replies] == [201, 201, 201, 429]
    assert "3 commands a second" in replies[3].json()["detail"]
    assert (replies[3].json()["code"], replies[3].headers["Retry-After"]) == ("rate_limit", "1")
    assert seln.last == last + 3
    assert send("").is_success
    assert send("/commands", NOTE, ana.token).is_success
    clock.now += SECOND // 3
    assert [send("/commands", NOTE).status_code for _ in range(2)] == [201, 429]


def test_previews_and_copies_have_allowances_of_their_own(send, gateway, seln):
    gateway.rate_limit = RateLimit(2, clock := Clock())
    roll = {"type": "challenge", "character": "Mei", "element": "fire", "difficulty": 9}

    for path, body, limit in (("/preview", roll, "2 previews"), ("/forks", {}, "2 a minute")):
        replies = [send(path, body) for _ in range(3)]
        assert [reply.is_success for reply in replies] == [True, True, False]
        assert limit in replies[2].json()["detail"]

    assert send("/commands", NOTE).is_success
    clock.now += SECOND
    assert (send("/preview", roll).status_code, send("/forks", {}).status_code) == (200, 429)
    assert len(gateway.ledger.store.listings()) == 3


def test_an_oversized_batch_is_refused_before_any_of_it_is_read(send, monkeypatch):
    monkeypatch.setattr(play, "_pending", lambda item: pytest.fail("an item was looked at"))
    assert send("/batch", [0] * 1001).json()["code"] == "batch_size"
    assert "100,000 commas" in send("/batch", [0] * 100_002).json()["detail"]


def test_a_command_that_is_decided_twice_counts_once(gateway, seln):
    gateway.rate_limit = RateLimit(1, Clock())
    request = Request(Caller(operator=True), {"campaign": seln.id}, body=json.dumps(NOTE).encode())
    Ledger(gateway.ledger.store).write(gateway.job(ROUTES["send_command"], request))

    assert seln.do("note", text="Clashes with that one at first")["number"] == 6
    assert seln.refused("note", text="x")["status"] == 429


def test_the_limit_comes_from_the_settings(settings):
    gateway = open_gateway(replace(settings, rate_limit=1))
    with closing(gateway.ledger.store), pytest.raises(TooFast, match="1 command a second"):
        [Table.create(gateway) for _ in range(1000)]


def test_a_flood_of_made_up_tokens_takes_bounded_memory(monkeypatch):
    monkeypatch.setattr(rate_limit, "MOST_TOKENS", 50)
    limit = RateLimit(5, clock := Clock())
    for n in range(500):
        limit.count(f"token {n}")
    assert len(limit) == 50
    clock.now += SECOND
    limit.count("another")
    assert len(limit) == 1


async def test_http_and_nats_share_one_allowance(broker, gateway, settings, seln):
    gateway.rate_limit = RateLimit(1, Clock())
    with serving(gateway, replace(settings, nats=broker.url)) as url:
        async with broker.client() as client, httpx.AsyncClient(trust_env=False) as http:
            await answering(client)
            assert (await ask(client, "command", seln, NOTE))["type"] == "note"
            assert (await ask(client, "command", seln, NOTE))["code"] == "rate_limit"
            reply = await http.post(
                f"{url}/v1/campaigns/{seln.id}/commands",
                json=NOTE,
                headers={"Authorization": f"Bearer {seln.token}"},
            )
    assert reply.status_code == 429


async def test_nats_has_the_limits_on_headers_and_queries(broker, gateway, settings, seln):
    many = {f"X-{n}": "x" for n in range(100)}
    with serving(gateway, replace(settings, nats=broker.url)):
        async with broker.client() as client:
            await answering(client)
            for headers, status in ((many, 431), ({"Query": "q=" + "x" * 40_000}, 414)):
                assert (await ask(client, "command", seln, NOTE, headers))["status"] == status
    assert seln.last == 4
