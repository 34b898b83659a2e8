"""The real bot in a simulated Discord server, talking to a real kiledger server."""

import asyncio
import ssl
from contextlib import asynccontextmanager, suppress

import discord
import httpx
import simcord
import yarl

from kiledger.adapters.client import Client, Patience
from kiledger.adapters.discord import feed
from kiledger.adapters.discord.bot import Bot
from kiledger.adapters.discord.links import Links

BRISK = Patience(retrying=0, first_pause=0.02, longest_pause=0.1)
AT_ONCE = {5, 6, 8, 9}  # Discord's kinds of answer: two deferrals, autocomplete and a form
NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # loading the authorities is slow, and of no use


def keep_to_loopback(monkeypatch, address):
    """Whatever slipped past the simulator would go to an address that the test holds."""
    monkeypatch.setattr(discord.http.Route, "BASE", f"http://{address}/api/v10")
    gateway = yarl.URL(f"ws://{address}/")
    monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway)
    monkeypatch.setattr(feed, "RETRIES", BRISK)


async def until(condition, what):
    for _ in range(3000):
        if result := condition():
            return result
        await asyncio.sleep(0.01)
    raise AssertionError(f"gave up waiting for {what}")


def replies(result):
    """The messages that answer an interaction, every one of which has to be ephemeral."""
    assert result.acknowledged
    # A button's deferral has no message of its own: its `response` is the one that was pressed.
    answers = [result.response] if result.ephemeral else []
    assert all(message.ephemeral for message in result.followups)
    return [*answers, *result.followups]


def said(result):
    return "\n".join(message.content for message in replies(result))


def labels(message):
    rows = message.components
    if rows and isinstance(rows[0], dict):
        return [button["label"] for row in rows for button in row["components"]]
    return [button.label for row in rows for button in row.children]


class Guild:
    """A server with the channel `table`, which its member `sam` manages."""

    def __init__(self, env, make_bot, url):
        self.env, self._make_bot, self.url = env, make_bot, url
        self.server = env.create_guild()
        self.channel = self.server.create_text_channel("table")
        manages = discord.Permissions(manage_channels=True)
        self.sam = self.user("sam", roles=[self.server.create_role("GM", permissions=manages)])
        self.start_feeds()

    def user(self, name, **more):
        return self.server.add_member(self.env.create_user(name), **more)

    @property
    def links(self):
        return self.env.bot.campaigns.links.channels

    def start_feeds(self):
        """From the test, since the simulator would wait for the bot's own tasks to end."""
        self._feeds = asyncio.create_task(self.env.bot.feed_channels())

    async def stop_feeds(self):
        self._feeds.cancel()
        with suppress(asyncio.CancelledError):
            await self._feeds

    async def restart(self):
        """A new bot, which has nothing but the file."""
        await self.stop_feeds()
        await self.env.restart_bot(self._make_bot(self.url))
        self.start_feeds()

    async def slash(self, user, command, channel=None, /, **options):
        return said(await user.slash(channel or self.channel, command, **options))

    async def do(self, user, line):
        """Send a line that must be recorded, and get its entry's number."""
        reply = await self.slash(user, "do", line=line)
        assert reply.startswith("Recorded as entry "), reply
        return int(reply.split()[3].rstrip("."))

    async def link(self, table, channel=None, name="Herald"):
        """Link a channel by a new trusted bot's token, and get that bot's place."""
        bot = table.admit(name, "bot", trusted=True)
        reply = await self.slash(self.sam, "link", channel, token=bot.token, campaign=table.id)
        assert reply.startswith("Linked."), reply
        return bot

    async def seat(self, user, table, member):
        code = table.call("make_link_code", path={"member": member})["code"]
        assert (await self.slash(user, "join", code=code)).startswith(f"You are **{member}**")
        return user

    async def posted(self, entry, channel=None):
        """The entry's message, once the channel has got that far."""
        channel = channel or self.channel
        await until(lambda: self.links[channel.id].after >= entry, f"entry {entry} to be posted")
        (message,) = [m for m in self.public(channel) if m.content.startswith(f"`{entry}` ")]
        return message

    def public(self, channel=None):
        return [m for m in (channel or self.channel).history() if not m.flags.ephemeral]

    def numbers(self, channel=None):
        """The entries that the channel shows, in its order."""
        return [int(m.content.split("`")[1]) for m in self.public(channel) if m.content[0] == "`"]

    def ever_public(self):
        """All that was ever sent or edited where a whole channel could read it, as JSON."""
        sent = [r for r in self.env.http_requests if r.method in ("POST", "PATCH") and r.json]
        found = []
        for request in sent:
            body = request.json
            if request.path.endswith("/callback"):
                body = body.get("data", {}) if body["type"] in (4, 5, 7) else {"flags": 64}
            if not body.get("flags", 0) & 64:
                found.append(request.json)
        return found


@asynccontextmanager
async def guild_of(url, file):
    async with httpx.AsyncClient(trust_env=False, verify=NO_TLS) as http:

        def make_bot(url):
            return Bot(Client(url, patience=BRISK, http=http), Links(file))

        # Not `simcord.run`, which has to be left from the task that entered it.
        env = simcord.Env(make_bot(url), settle_timeout=30)
        await env.start()
        guild = Guild(env, make_bot, url)
        try:
            yield guild
        finally:
            await guild.stop_feeds()
            await env.shutdown()
        env.raise_errors()
        answers = {r.json["type"] for r in env.http_requests if r.path.endswith("/callback")}
        assert answers <= AT_ONCE
