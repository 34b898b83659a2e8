"""The bot, and running it."""

import asyncio
import logging
import signal
from pathlib import Path
from typing import Any, cast

import aiohttp
import discord
from discord import app_commands

from ...domain.core.refusals import Malformed
from ..client import Client
from .buttons import press
from .campaigns import Campaigns
from .commands import COMMANDS
from .components import pressed
from .exchange import Host, Interaction
from .feed import feed_channels
from .links import Links
from .offers import Offers

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    read_message_history=True,
    attach_files=True,
)

log = logging.getLogger("kiledger.discord")


class Bot(Host):
    def __init__(self, client: Client, links: Links) -> None:
        # The bot uses no voice, so warnings about missing voice libraries would only mislead.
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.campaigns, self.offers = Campaigns(client, links), Offers()
        in_servers = app_commands.AppCommandContext(guild=True)
        self.tree = app_commands.CommandTree(self, allowed_contexts=in_servers)
        for command in COMMANDS:
            self.tree.add_command(command)

    async def setup_hook(self) -> None:
        await self.tree.sync()

    async def on_ready(self) -> None:
        invitation = discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)
        log.info("Connected to Discord. To add the bot to a server, open %s", invitation)

    async def on_interaction(self, interaction: Interaction) -> None:
        id = cast("dict[str, Any]", interaction.data or {}).get("custom_id", "")
        if interaction.type is discord.InteractionType.component and (button := pressed(id)):
            await press(interaction, button)

    async def feed_channels(self) -> None:
        """Post every linked campaign's entries, until cancelled."""
        await feed_channels(self, self.campaigns)


async def run(server: str, token: str, links: Path) -> None:
    """Serve until SIGINT or SIGTERM."""
    try:
        client = Client(server)
    except ValueError as error:
        raise Malformed(str(error)) from None
    async with client, Bot(client, Links(links)) as bot:
        await _log_in(bot, token)
        stopped = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stopped.set)
        tasks = [*map(asyncio.create_task, (bot.connect(), bot.feed_channels(), stopped.wait()))]
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        for task in done:
            task.result()


async def _log_in(bot: Bot, token: str) -> None:
    try:
        await bot.login(token)
    except (discord.LoginFailure, ValueError):
        raise Malformed("Discord refuses the token in KILEDGER_DISCORD_TOKEN.") from None
    except discord.HTTPException as error:
        raise ConnectionError(f"Discord answered {error.status} ({error.code}).") from None
    except (aiohttp.ClientError, OSError) as error:
        raise ConnectionError(f"Discord cannot be reached: {error}") from None
