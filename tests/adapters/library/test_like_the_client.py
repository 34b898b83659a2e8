"""The library and the client have the same methods, arguments and replies."""

import inspect
from collections.abc import AsyncGenerator, Generator
from datetime import date
from typing import get_args, get_origin

import httpx
import pytest

import kiledger
from kiledger.adapters import client
from tests.support.moves import Troupe

OPENS_A_CAMPAIGN = {"create_campaign", "import_campaign", "fork"}


def methods(kind):
    found = inspect.getmembers(kind, inspect.isfunction)
    return {name: inspect.signature(method) for name, method in found if name[0] != "_"}


def reply(signature):
    kind = signature.return_annotation
    return ("each", get_args(kind)) if get_origin(kind) in (Generator, AsyncGenerator) else kind


def test_a_campaign_has_the_same_methods_arguments_and_types():
    ours, theirs = methods(kiledger.Campaign), methods(client.Campaign)

    assert ours.keys() == theirs.keys()
    for name, signature in theirs.items():
        # As text, since each module has type variables of its own.
        assert str(ours[name].parameters) == str(signature.parameters), name
        if name not in {"sheet", *OPENS_A_CAMPAIGN}:
            assert str(reply(ours[name])) == str(reply(signature)), name


def test_a_ledger_has_the_clients_methods_and_arguments():
    ours, theirs = methods(kiledger.Ledger), methods(client.Client)

    assert ours.keys() ^ theirs.keys() == {"close", "aclose", "catch_up", "keep_up", "rebuild"}
    for name in theirs.keys() - {"aclose", "campaign"}:
        shapes = [
            [(p.name, p.kind, p.default) for p in side[name].parameters.values()]
            for side in (ours, theirs)
        ]
        assert shapes[0] == shapes[1], name
        assert name in OPENS_A_CAMPAIGN or reply(ours[name]) == reply(theirs[name])


async def outcome(place, name, arguments, keywords):
    try:
        found = getattr(place, name)(*arguments, **keywords)
        if inspect.isasyncgen(found):
            return [each async for each in found]
        if inspect.isgenerator(found):
            return list(found)
        return await found if inspect.isawaitable(found) else found
    except kiledger.Problem as problem:
        return problem.body


@pytest.mark.parametrize("member", [None, "Ana"])
async def test_each_read_and_refusal_is_the_same_as_through_a_server(gateway, url, ledger, member):
    troupe = Troupe(gateway, "seln", seed=1)
    roll = next(entry["number"] for entry in troupe.play(30) if entry["rolls"])
    table = troupe.ana if member else troupe.table
    texts = kiledger.Projection([], lambda texts, entry: [*texts, (entry.text, entry.rolls)])
    calls = [
        *((name, (), {}) for name in ("me", "members", "timeline", "verify", "recap", "export")),
        ("state", (), {"at": 9}),
        ("sheet", ("Mei",), {"at": "session:1"}),
        ("entry", (roll,), {"at": roll}),
        ("entries", (), {"newest_first": True, "limit": 7, "changes": True, "before": 30}),
        ("entries", (), {"q": "Mei", "rolled": False, "since": date(2026, 2, 27)}),
        ("names", (), {"at": 9}),
        ("project", (texts,), {"at": 25, "character": "Mei"}),
        ("difference", (8, 20), {}),
        ("trace", (roll,), {}),
        ("history", ("Mei",), {"limit": 3, "before": 28, "at": 29}),
        ("history", ("Mei", "fire charge"), {}),
        ("history", ("Mei", "charge"), {}),
        ("what_if", (), {"without": [roll], "insert": "boost Mei fire", "after": 8}),
        ("parse", ("challenge Mei fire",), {}),
        ("preview", ("challenge Mei air vs 9",), {}),
        ("statistics", (), {"character": "Mei"}),
        ("export_csv", (), {"by": "Ana"}),
        ("send", ("note late",), {"expect": 3}),
        ("batch", (["note kept", "boost Nobody fire"],), {}),
        ("revoke", ("Storyteller",), {}),
    ]
    here = ledger.campaign(table.id, member=member)

    async with httpx.AsyncClient(trust_env=False) as http:
        there = client.Client(url, http=http).campaign(table.id, table.token)
        for call in calls:
            assert await outcome(here, *call) == await outcome(there, *call), call
