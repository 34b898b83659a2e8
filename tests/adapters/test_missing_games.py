"""Relays that lack a campaign's game, before and after one that has it."""

import json
import random
from dataclasses import replace
from unittest.mock import patch

import pytest

from kiledger.adapters.nats import outbox
from kiledger.adapters.nats.bridge import NatsBridge
from kiledger.adapters.nats.outbox import Outbox
from kiledger.adapters.nats.progress import HEADER, Position
from kiledger.adapters.nats.subjects import STREAMS
from kiledger.domain.games import SYSTEMS
from tests.support.nats import logged
from tests.support.table import Table

GAMES = ("seln", "blows", "alyria")


def play(tables, rng, rounds):
    for table in rng.choices(tables, k=rounds):
        table.do("end_session" if table.state()["running"] else "start_session")


def by_campaign(bodies):
    return sorted(bodies, key=lambda body: body["campaign"])


def whole_log(gateway, view):
    return by_campaign(body for _, body in logged(gateway.ledger, view))


@pytest.fixture
def tables(gateway):
    return [Table.create(gateway, system, name=system) for system in GAMES]


async def test_the_rest_are_relayed_and_the_game_is_filled_in_once_it_is_there(
    broker, settings, gateway, tables, caplog
):
    settings, store = replace(settings, nats=broker.url), gateway.ledger.store
    play(tables, random.Random(1), 12)

    with patch.dict(SYSTEMS):  # which, unlike monkeypatch, restores the order too
        del SYSTEMS["blows"]
        await NatsBridge(settings, store).once()
        play(tables, random.Random(2), 12)
        await NatsBridge(settings, store).once()

    assert "lacks the game blows" in caplog.text
    others = [
        body for _, body in logged(gateway.ledger, "table") if body["campaign"] != tables[1].id
    ]
    assert [json.loads(message.data) for message in broker.messages("table")] == others

    await NatsBridge(settings, store).once()
    tables[0].do("note", text="Level again.")
    await NatsBridge(settings, store).once()

    for view in STREAMS:
        got = broker.messages(view)
        assert by_campaign(json.loads(message.data) for message in got) == whole_log(gateway, view)
        assert HEADER not in got[-1].headers


def relay_lacking(store, games):
    relay = Outbox(store, "table")
    relay.missing_games.update(games)
    return relay


def publish(relay, stream, most=None):
    """Go on from the stream's last message, as a relay that has just started does."""
    last = stream[-1] if stream else None
    place = relay.place_after(last.id, last.headers.get(HEADER)) if last else Position()
    unsent, more = [], True
    while more:
        messages, place, more = relay.read(place)
        unsent += messages
    stream += unsent[:most]


@pytest.mark.parametrize("seed", range(4))
def test_relays_with_any_games_that_stop_anywhere_lose_and_repeat_nothing(
    gateway, tables, seed, monkeypatch
):
    monkeypatch.setattr(outbox, "PAGE", 4)
    rng, store, stream = random.Random(seed), gateway.ledger.store, []
    for _ in range(25):
        play(tables, rng, rng.randint(0, 3))
        relay = relay_lacking(store, rng.sample(GAMES, rng.randint(0, 2)))
        publish(relay, stream, rng.randint(1, 8))
    publish(relay := relay_lacking(store, ()), stream)

    assert by_campaign(json.loads(m.body) for m in stream) == whole_log(gateway, "table")
    # Had the stream been purged up to any message, that would be noticed.
    purged = [relay.has_any_before(m.id, m.headers.get(HEADER)) for m in stream]
    assert purged == [False] + [True] * (len(stream) - 1)


@pytest.mark.parametrize("header", ["{", '{"reached":["elsewhere",1,1],"behind":{}}'])
def test_progress_that_is_not_about_this_store_is_not_followed(gateway, tables, header):
    relay = Outbox(gateway.ledger.store, "table")

    assert relay.place_after(relay.read(Position()).messages[0].id, header) is None
