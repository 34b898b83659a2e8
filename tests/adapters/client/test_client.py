import json
import re
from contextlib import aclosing, asynccontextmanager
from datetime import datetime

import httpx
import pytest

from kiledger.adapters.api.registry import ROUTES
from kiledger.adapters.client import Client, Problem, UnknownEvent, connect
from kiledger.domain.core.values import plain
from kiledger.domain.games import SYSTEMS
from kiledger.domain.seln.challenges import Challenge
from kiledger.domain.seln.rolls import ChallengeRolled
from kiledger.domain.seln.state import Sheet
from kiledger.services.engine.codec import codec_of
from kiledger.services.engine.history import Past
from tests.support.moves import Troupe
from tests.support.table import ADMIN

ROLL = Challenge(character="Mei", element="fire", difficulty=10, dice=(6, 6))


async def joined(chunks):
    return b"".join([chunk async for chunk in chunks])


def route_of(request):
    paths = {name: re.sub(r"{\w+}", "[^/]+", "/v1" + route.path) for name, route in ROUTES.items()}
    return next(
        name
        for name, path in paths.items()
        if ROUTES[name].method == request.method and re.fullmatch(path, request.url.path)
    )


async def test_every_route_has_a_method(url, seln):
    called = set()

    async def note(request):
        called.add(route_of(request))

    async with httpx.AsyncClient(trust_env=False, event_hooks={"request": [note]}) as http:
        client = Client(url, ADMIN, http=http)
        campaign = client.campaign(seln.id, seln.token)
        await tour_the_table(campaign)
        await tour_the_members(campaign)
        await tour_as_a_bot(client, campaign)
        await tour_the_record(client, campaign)

    assert called == set(ROUTES) - {"get_character_history"}  # get_history does the same, and more


async def tour_the_table(campaign):
    assert (await campaign.preview("challenge Mei fire vs 10")).pool == (6, 6)
    assert (await campaign.parse("challenge Mei fire")).element == "fire"
    await campaign.send("note It begins")
    boost, roll = await campaign.batch(["boost Mei fire", ROLL])
    assert (await campaign.entry(roll.number)).text == roll.text
    assert await campaign.names() == ["Mei", "Tao"]
    assert boost.number in [link.entry for link in (await campaign.trace(roll.number)).causes]
    assert (await campaign.sheet("Mei", at=boost.number)).elements["fire"].strength == 8
    assert (await campaign.difference(boost.number - 1, boost.number)).changes[0].character == "mei"
    assert (await campaign.history("Mei", "fire strength")).changes[1].entry == boost.number
    assert (await campaign.timeline())[0].kind == "session"
    (affected,) = (await campaign.what_if(without=[boost.number])).affected
    assert (await campaign.send(affected.remedies[0])).number == roll.number + 1
    assert [e.number async for e in campaign.entries(type="challenge")] == [roll.number]
    async with aclosing(campaign.follow(after=boost.number)) as entries:
        assert (await anext(entries)).hash == roll.hash


async def tour_the_members(campaign):
    invited = await campaign.admit("Bo", "spectator", external_id="chat:7")
    assert (await campaign.reissue("Bo")).token != invited.token
    assert not (await campaign.revoke("chat:7")).active
    assert [member.name for member in await campaign.members()] == ["Storyteller", "Bo"]
    assert (await campaign.me()).role == "storyteller"
    assert (await campaign.change_member("Bo", name="Bob")).external_id == "chat:7"
    assert (await campaign.change_member("Bob", external_id=None)).name == "Bob"
    assert (await campaign.forget("Bob")).name.startswith("Former member")
    await campaign.admit("Cy")
    await campaign.send("whisper Cy: Run")
    assert [(w.to, w.text) async for w in campaign.whispers()] == [(["Cy"], "Run")]


async def tour_as_a_bot(client, campaign):
    bot = client.campaign(campaign.id, (await campaign.admit("Herald", "bot", trusted=True)).token)
    await bot.claim((await campaign.link_code("Storyteller")).code, "chat:1")
    entry = await bot.on_behalf_of("chat:1").send("bookmark Here", patch=True)
    assert {"op": "replace", "path": "/entry", "value": entry.number} in entry.patch
    assert (await bot.stream_ticket()).expires_in == 300


async def tour_the_record(client, campaign):
    assert (await campaign.statistics(character="Mei")).rolls == 1
    assert (await campaign.verify(head=(await campaign.state()).hash)).ok
    assert "Mei" in await campaign.recap()
    assert b"Mei" in await joined(campaign.export_csv(type="challenge"))
    assert "challenge" in [command.type for command in (await client.system("seln")).commands]
    assert (await client.systems())[0].title == "Seln Alora"
    made = [
        await client.create_campaign("New", rules={"trust_players": True}),
        await client.import_campaign(campaign.export(), name="Copy"),
        await campaign.fork(at=3, name="Fork"),
    ]
    assert {(c.id, c.name) for c in made} <= {(c.id, c.name) for c in await client.campaigns()}
    new = client.campaign(made[0].id, made[0].token)
    await new.import_character(await campaign.export_character("Mei"), name="Mei Lin")
    assert await new.names() == ["Mei Lin"]
    assert (await new.erase(confirm=new.id)).id == new.id
    await client.erase_campaign(made[1].id)
    assert {c.id for c in await client.campaigns()} == {campaign.id, made[2].id}


@pytest.mark.parametrize("command", [ROLL, plain(ROLL), "challenge Mei fire vs 10 dice 6 6"])
async def test_a_command_is_a_struct_its_json_or_shorthand(campaign, command):
    roll, *_ = (await campaign.send(command)).events

    assert isinstance(roll, ChallengeRolled)
    assert (roll.character, roll.dice, roll.result) == ("mei", (6, 6), 14)


@pytest.mark.parametrize("system", SYSTEMS)
async def test_replies_are_the_games_own_structs(client, gateway, system):
    troupe = Troupe(gateway, system, seed=1)
    troupe.play(40)
    loaded, campaign = troupe.table.loaded, client.campaign(troupe.table.id, troupe.table.token)

    entries, state = [entry async for entry in campaign.entries()], await campaign.state()

    stored = list(Past(loaded, sees_all=True).entries(0, loaded.number))
    assert [(e.command, e.events) for e in entries] == [(e.command, e.events) for e in stored]
    assert plain(entries) == troupe.table.entries()
    assert state.table == loaded.campaign.table.sheet()
    assert {type(sheet) for sheet in state.characters} == {codec_of(system).game.sheet}


async def test_a_refusal_is_raised_with_its_code_and_members(campaign, seln):
    with pytest.raises(Problem) as raised:
        await campaign.send(ROLL, expect=1)

    problem = raised.value
    assert (problem.status, problem.code, problem.body["entry"]) == (409, "stale", seln.last)


async def test_a_key_of_ones_own_gets_the_first_answer(campaign):
    first, again = [await campaign.send(ROLL, key="message № 1") for _ in range(2)]

    assert first == again


async def test_a_bot_acts_for_a_player_whatever_their_name(client, campaign):
    await campaign.admit("Zoë 100% 火")
    await campaign.send({"type": "hand_over", "character": "Mei", "player": "Zoë"})
    bot = client.campaign(campaign.id, (await campaign.admit("Bot", "bot")).token)

    entry = await bot.on_behalf_of("Zoë 100% 火").send({"type": "advance", "character": "Mei"})

    assert (entry.by, entry.via) == ("Zoë 100% 火", "Bot")


async def test_the_table_view_holds_no_secret(campaign):
    assert (await campaign.state()).table.dissonance == 0
    assert (await campaign.table_view().state()).table.dissonance is None


async def test_a_point_may_be_a_datetime(campaign, seln):
    then = datetime.fromisoformat(seln.entry(2)["time"])

    assert (await campaign.state(at=then)).entry == 2


async def test_entries_are_read_as_they_stood_at_a_point(campaign):
    boost = await campaign.send("boost Mei fire")
    void = await campaign.send("undo")

    assert (await campaign.entry(boost.number)).voided_by == void.number
    assert (await campaign.entry(boost.number, at=boost.number)).voided_by is None
    then = [entry async for entry in campaign.entries(at=boost.number)]
    assert (then[-1].number, then[-1].voided_by) == (boost.number, None)


@pytest.mark.parametrize(
    ("asked", "numbers"),
    [
        ({}, [1, 2, 3, 4]),
        ({"limit": 3}, [1, 2, 3]),
        ({"newest_first": True, "after": 1}, [4, 3, 2]),
        ({"limit": 0}, []),
    ],
)
async def test_entries_run_on_from_page_to_page(campaign, monkeypatch, asked, numbers):
    monkeypatch.setattr("kiledger.adapters.client.campaign.LARGEST_PAGE", 2)

    assert [entry.number async for entry in campaign.entries(**asked)] == numbers


async def test_a_members_link_is_enough(url, ana, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    async with connect(f"{url}/#campaign={ana.id}&token={ana.token}") as campaign:
        assert (await campaign.me()).name == "Ana"
        assert ana.token not in repr(campaign)


@pytest.mark.parametrize("address", ["{}", "http://", "http://me:pw@{}", ""])
def test_an_address_that_cannot_work_is_refused_at_once(closed, address):
    with pytest.raises(ValueError, match="address"):
        Client(address.format(closed))


class Later(httpx.AsyncHTTPTransport):
    """The service as a later release might answer: `change` is applied to each JSON object."""

    def __init__(self, change):
        super().__init__()
        self.change = change

    async def handle_async_request(self, request):
        reply = await super().handle_async_request(request)
        body = json.loads(await reply.aread(), object_hook=self.change)
        return httpx.Response(reply.status_code, json=body)


@asynccontextmanager
async def later(url, table, change):
    async with httpx.AsyncClient(transport=Later(change), trust_env=False) as http:
        yield Client(url, http=http).campaign(table.id, table.token)


async def test_a_later_service_may_add_fields(url, seln):
    def more(fields):
        return fields | {"mood": [1]} if {"type", "id", "base"} & fields.keys() else fields

    async with later(url, seln, more) as campaign:
        entry, sheet = await campaign.send(ROLL), await campaign.sheet("Mei")

    assert plain(entry.events) == seln.entry(entry.number)["events"]
    assert isinstance(sheet, Sheet)
    assert plain(sheet) == seln.sheet("Mei")


async def test_a_later_service_may_add_values(url, seln):
    def more(fields):
        return fields | {"outcome": "miracle"} if "outcome" in fields else fields

    async with later(url, seln, more) as campaign:
        assert (await campaign.send(ROLL)).events[0].outcome == "miracle"


@pytest.mark.parametrize("news", [{"type": "omen_read"}, {"version": 2}])
async def test_a_later_service_may_add_events_and_versions(url, seln, news):
    def more(fields):
        return fields | news if fields.get("type") == "challenge_rolled" else fields

    async with later(url, seln, more) as campaign:
        event = (await campaign.send(ROLL)).events[0]

    assert isinstance(event, UnknownEvent)
    assert (event.type(), event.fields["result"]) == (news.get("type", "challenge_rolled"), 14)


async def test_a_later_service_may_add_games(url, seln):
    def more(fields):
        return fields | {"system": "go"} if "system" in fields else fields

    async with later(url, seln, more) as campaign:
        entry, state = await campaign.send(plain(ROLL)), await campaign.state()
        again = await campaign.send(entry.command)

    assert entry.events[0].fields["result"] == 14
    assert (state.characters[0].name, state.table["dissonance"]) == ("Mei", 0)
    assert again.command == entry.command
