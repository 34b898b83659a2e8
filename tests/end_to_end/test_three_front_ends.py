"""One Scene, played at once from Discord, from the console in Chromium, and over NATS."""

import asyncio
import json
import re
import socket
from contextlib import AsyncExitStack
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from nats.errors import TimeoutError as NoMessage
from playwright.async_api import async_playwright, expect

from tests.adapters.discord.guild import guild_of, keep_to_loopback, labels, replies, said
from tests.support.nats import answering, ask
from tests.support.processes import Server
from tests.support.servers import program
from tests.support.table import ADMIN

from .console.conftest import FLAGS
from .console.pages import DESK, PATIENCE, address, button, card, dialog, field, log

DIFFICULTY = 137  # out of reach of the dice and of the entries' numbers, so it shows if it leaks
SECRETS = rf"\b{DIFFICULTY}\b|Lurker|rope is cut|pocket the clapper|kil_"


@pytest.fixture
def dialled(monkeypatch, closed):
    """Every address that this process connects to."""
    keep_to_loopback(monkeypatch, closed)
    addresses, connect = set(), socket.socket.connect

    def noting(self, address):
        addresses.add("{}:{}".format(*address))
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", noting)
    return addresses


@pytest.fixture
def server(broker, tmp_path):
    with Server(str(tmp_path / "store.db"), tmp_path, KILEDGER_NATS=broker.url) as server:
        yield server.wait()


class Console:
    """The Storyteller's browser."""

    def __init__(self, browser, link, dialled):
        self._browser, self._link, self._dialled = browser, link, dialled
        self.page, self.errors = None, []

    async def open(self):
        if self.page:
            await self.page.close()
        self.page = await self._browser.new_page(viewport=DESK, reduced_motion="reduce")
        self.page.set_default_timeout(PATIENCE)
        self.page.on("request", lambda request: self._dialled.add(urlsplit(request.url).netloc))
        self.page.on("pageerror", self.errors.append)
        await self.page.goto(self._link)

    async def shows(self, text):
        await expect(log(self.page).filter(has_text=text).first).to_be_visible(timeout=PATIENCE)


class Listener:
    """Ben's program, which sends requests over NATS and follows the table's stream."""

    def __init__(self, broker, place):
        self._broker, self._place, self._open = broker, place, AsyncExitStack()
        self.heard = []

    async def connect(self):
        await self.close()
        self._client = await self._open.enter_async_context(self._broker.client())
        await answering(self._client)
        subjects, stream = f"kiledger.table.{self._place.id}.>", self._client.jetstream()
        self._reader = await stream.pull_subscribe(subjects, "ben", "KILEDGER_TABLE")

    async def close(self):
        await self._open.aclose()

    def ask(self, request, body=None):
        return ask(self._client, request, self._place, body)

    async def hear(self, entry):
        async with asyncio.timeout(30):
            while not self.heard or self.heard[-1]["entry"] < entry:
                try:
                    (message,) = await self._reader.fetch(1, timeout=1)
                except NoMessage:
                    continue
                await message.ack_sync()
                if (event := json.loads(message.data))["index"] == 0:
                    self.heard.append(event)


async def test_a_scene_across_three_front_ends_survives_restarts(server, broker, dialled, tmp_path):
    def call(method, path, token, **body):
        bearer = {"Authorization": f"Bearer {token}"}
        reply = server.http.request(method, f"/v1{path}", json=body or None, headers=bearer)
        return reply.raise_for_status().json()

    table = SimpleNamespace(**call("POST", "/campaigns", ADMIN, name="The Drowned Bell"))
    at = f"/campaigns/{table.id}"
    herald = call("POST", f"{at}/members", table.token, name="Herald", role="bot", trusted=True)
    token = call("POST", f"{at}/members", table.token, name="Ben")["token"]
    code = call("POST", f"{at}/members/Storyteller/link-codes", table.token)["code"]

    async with AsyncExitStack() as stack:
        playwright = await stack.enter_async_context(async_playwright())
        chromium = program("chromium", "chromium")
        browser = await playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        stack.push_async_callback(browser.close)
        console = Console(browser, server.url + address(table, token=table.token), dialled)
        ben = Listener(broker, SimpleNamespace(id=table.id, token=token))
        stack.push_async_callback(ben.close)
        guild = await stack.enter_async_context(guild_of(server.url, tmp_path / "links.json"))
        sam, ana = guild.sam, guild.user("Ana")
        await asyncio.gather(console.open(), ben.connect())

        # Everyone sits down, each from their own front-end.
        await guild.slash(sam, "link", token=herald["token"], campaign=table.id)
        first = guild.links[guild.channel.id].after + 1
        await guild.slash(sam, "join", code=code)
        await guild.slash(ana, "join")
        await guild.do(ana, "create Mei air 8 water 10 earth 8 fire 8")
        await ben.ask("say", {"text": "create Tao air 10 water 8 earth 8 fire 8"})
        await guild.do(sam, "create Lurker npc hidden")
        called = await guild.do(sam, "start session") + 1
        await call_a_hidden_challenge(console.page)
        assert "a Result from 2 to 16" in (await guild.posted(called)).content
        await guild.slash(sam, "whisper", text="The rope is cut", to="Ana")
        whisper = await guild.posted(called + 1)
        await ben.hear(called + 1)

        # The bot is restarted, and play goes on while it is away.
        await guild.stop_feeds()
        await ben.ask("say", {"text": "whisper I pocket the clapper"})
        await guild.restart()
        assert "rope is cut" in said(await ana.click(whisper, label="Is it for me?"))
        await ana.click(await guild.posted(called), label="Roll")
        roll = called + 3
        await console.shows(f"against a hidden {DIFFICULTY}")

        # The server and the broker are killed. The console and the bot reconnect by themselves.
        await ben.close()
        server.kill()
        broker.kill()
        broker.start()
        await asyncio.to_thread(lambda: server.launch().wait())
        await ben.connect()
        await ben.ask("say", {"text": f"flag {roll} her Fire was Broken"})
        await console.shows("her Fire was Broken")

        # The Storyteller corrects the roll from Discord, and opens the console anew.
        (remedies,) = replies(await sam.click(await guild.posted(roll + 1), label="Remedies"))
        assert f"hidden {DIFFICULTY}" in remedies.content
        form = await sam.click(remedies, label="Correct: missed break")
        (done,) = replies(await sam.submit_modal(form, {"line": f"correct {roll} missed break"}))
        await sam.click(done, label=f"Close the flag on {roll}")
        await console.open()
        last = await guild.do(sam, "end scene")

        # All three agree with the record, and so with each other.
        await asyncio.gather(guild.posted(last), ben.hear(last), console.shows("Scene 2 begins"))
        seen = call("GET", f"{at}/entries?view=table", table.token)["entries"]
        whole = call("GET", f"{at}/entries", table.token)["entries"]
        assert [(e["entry"], e["text"]) for e in ben.heard] == [
            (e["number"], e["text"]) for e in seen
        ]
        assert guild.numbers() == [*range(first, last + 1)]
        for entry in seen[first - 1 :]:
            assert entry["text"] in (await guild.posted(entry["number"])).content
        lines = (await log(console.page).all_inner_texts())[::-1]
        assert [int(re.search(r"#(\d+)", line)[1]) for line in lines] == [*range(1, last + 1)]
        assert all(entry["text"] in line for entry, line in zip(whole, lines, strict=True))

        (stands,) = (await ben.ask("entries"))["entries"][roll - 1]["rolls"]
        mark = f"**Corrected** by entry {roll + 2}: now {stands['result']}, Disaster."
        assert (await guild.posted(roll)).content.endswith(mark)
        assert "corrected" in lines[roll - 1].lower()
        assert labels(await guild.posted(called)) == labels(await guild.posted(roll + 1)) == []
        assert await ben.ask("state") == call("GET", f"{at}?view=table", table.token)
        await expect(card(console.page, "Lurker")).to_be_visible()

        # Each secret was told in Discord, and none where the channel could read it.
        await guild.slash(sam, "whisper")
        bodies = json.dumps([request.json for request in guild.env.http_requests])
        assert len({*re.findall(SECRETS, bodies)}) == 4
        assert not re.search(SECRETS, json.dumps([guild.ever_public(), ben.heard]))
        assert not re.search(SECRETS, "\n".join(message.content for message in guild.public()))
        assert console.errors == []

    assert dialled == {urlsplit(server.url).netloc, urlsplit(broker.url).netloc}


async def call_a_hidden_challenge(page):
    await button(page, "Call a Challenge").click()
    form = dialog(page)
    await form.get_by_role("radio", name="Fire").check()
    await field(form, "Difficulty").fill(str(DIFFICULTY))
    await field(form, "The table sees").select_option(label="All but the Difficulty")
    await button(form, "Call it").click()
