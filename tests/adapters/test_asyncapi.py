import json
import re
from dataclasses import replace
from functools import reduce

import jsonschema_rs
import pytest

from kiledger.adapters.documents.asyncapi import asyncapi
from kiledger.adapters.documents.outlines import references
from kiledger.adapters.nats.subjects import REQUESTS, STREAMS
from kiledger.domain.games import SYSTEMS
from tests.support import nats
from tests.support.moves import Troupe
from tests.support.servers import serving

ROLL = {"type": "challenge", "character": "Mei", "element": "fire"}


@pytest.fixture(scope="module")
def document():
    return json.loads(json.dumps(asyncapi()))


def found(document, ref):
    return reduce(dict.__getitem__, ref.split("/")[1:], document)


def validator(document, channel, message, part):
    message = document["channels"][channel]["messages"][message]
    message = found(document, message["$ref"]) if "$ref" in message else message
    return jsonschema_rs.Draft7Validator(message[part] | {"components": document["components"]})


def is_on(document, channel, subject):
    address = re.escape(document["channels"][channel]["address"])
    return re.fullmatch(re.sub(r"\\{\w+\\}", "[^.]+", address), subject)


def test_it_is_served_and_holds_together(http, document):
    assert http.get("/asyncapi.json").json() == document
    assert all(found(document, ref) for ref in references(document))
    for channel in document["channels"].values():
        assert re.findall(r"{(\w+)}", channel["address"] or "") == [*channel.get("parameters", ())]


async def test_real_messages_of_every_game_fit_it(document, gateway, settings, broker):
    for system in SYSTEMS:
        Troupe(gateway, system, seed=3).play(15)

    with serving(gateway, replace(settings, nats=broker.url)):
        for view in STREAMS:
            broker.wait_for(view, len(nats.logged(gateway.ledger, view)))

    for view in STREAMS:
        body, headers = (validator(document, view, "event", p) for p in ("payload", "headers"))
        for message in broker.messages(view):
            assert is_on(document, view, message.subject)
            body.validate(event := json.loads(message.data))
            headers.validate(message.headers)
        assert not body.is_valid(event | {"entry": "last"})


async def test_real_requests_and_replies_fit_it(document, gateway, settings, broker, seln):
    bodies = {"command": ROLL, "preview": ROLL, "say": {"text": "challenge Mei fire"}}
    bodies |= {"parse": bodies["say"], "sheet": {"character": "Mei"}}
    bodies |= dict.fromkeys(REQUESTS.keys() - {*bodies, "systems", "system"})
    games = {"systems": "kiledger.systems", "system": "kiledger.systems.seln"}

    with serving(gateway, replace(settings, nats=broker.url)):
        async with broker.client() as client:
            await nats.answering(client)
            replies = {word: await nats.ask(client, word, seln, bodies[word]) for word in bodies}
            for word, subject in games.items():
                replies[word] = json.loads((await client.request(subject, timeout=30)).data)
            refusal = await client.request(f"kiledger.state.{seln.id}", timeout=30)

    for word, reply in replies.items():
        assert is_on(document, word, games.get(word, f"kiledger.{word}.{seln.id}"))
        validator(document, f"{word}_reply", "reply", "payload").validate(reply)
        if bodies.get(word):
            validator(document, word, "request", "payload").validate(bodies[word])
    validator(document, "state_reply", "problem", "payload").validate(json.loads(refusal.data))
    validator(document, "state_reply", "problem", "headers").validate(refusal.headers)
