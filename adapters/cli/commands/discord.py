"""The command that runs the Discord bot."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from ....domain.core.refusals import Malformed
from ... import logs
from ..declaring import command
from .serve import LogLevel

# Not an option, which any user of the machine could read in the list of processes.
TOKEN = "KILEDGER_DISCORD_TOKEN"


@command()
def discord(
    server: Annotated[
        str | None,
        typer.Option(help="The kiledger server.", envvar="KILEDGER_SERVER", metavar="URL"),
    ] = None,
    links: Annotated[
        Path,
        typer.Option(
            help="Where it keeps each channel's campaign, token and position.",
            envvar="KILEDGER_DISCORD_LINKS",
            metavar="FILE",
        ),
    ] = Path("kiledger-discord.json"),
    log_level: LogLevel = "info",
) -> None:
    """Run the Discord bot, with Discord's token in KILEDGER_DISCORD_TOKEN."""
    if find_spec("discord") is None:
        raise Malformed("The bot needs discord.py. In kiledger's folder: pip install '.[discord]'")
    if not (token := os.environ.get(TOKEN, "").strip()):
        raise Malformed(f"Set {TOKEN} to the bot's token, from Discord's Developer Portal.")
    if not server:
        raise Malformed("Give the server's address, such as --server http://127.0.0.1:8000")

    import asyncio

    from ...discord.bot import run

    logs.configure(log_level, hide=[token])
    asyncio.run(run(server, token, links))
