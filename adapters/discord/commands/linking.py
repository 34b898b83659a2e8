"""Linking a channel to a campaign."""

from urllib.parse import parse_qsl

import discord
from discord import app_commands
from msgspec.structs import replace

from ...client import Campaign, Problem, State
from ..exchange import Exchange, Interaction, Refused, answering
from ..links import Link
from ..markdown import escaped

INVITE = "The Storyteller makes one with `kiledger invite Herald --role bot --trusted`."


@app_commands.command(description="Link this channel to a campaign.")
@app_commands.describe(
    token="The link or the token of a trusted bot member. Nobody else sees it.",
    campaign="The campaign's id, if you give only a token.",
)
@app_commands.default_permissions(manage_channels=True)
async def link(interaction: Interaction, token: str, campaign: str | None = None) -> None:
    async with answering(interaction) as exchange:
        _require_manager(interaction)
        # Only what follows the # is read: the server is the operator's choice, and not the chat's.
        given = dict(parse_qsl(token.strip().strip("<>").partition("#")[2]))
        id, token = given.get("campaign", campaign or "").strip(), given.get("token", token).strip()
        if not id:
            raise Refused("Give the bot member's whole link, or its token and the `campaign` id.")
        state = await _checked(exchange.campaigns.client.campaign(id, token))
        old = exchange.campaigns.links.channels.get(exchange.channel)
        if old and old.campaign != state.id:
            raise Refused("This channel has another campaign. `/unlink` it first.")
        if old:
            exchange.campaigns.link(exchange.channel, replace(old, token=token, revoked=False))
            await exchange.reply("The token is replaced. The channel goes on where it was.")
            return
        new = Link(state.id, token, state.entry, state.hash, await _greet(exchange, state))
        exchange.campaigns.link(exchange.channel, new)
        await exchange.reply(
            "Linked. The Storyteller takes their seat with `/join code:`, "
            "and gets that code from `kiledger link-code NAME`."
        )


@app_commands.command(description="Stop following this channel's campaign. Nothing is erased.")
@app_commands.default_permissions(manage_channels=True)
async def unlink(interaction: Interaction) -> None:
    async with answering(interaction) as exchange:
        _require_manager(interaction)
        was = exchange.link.campaign
        exchange.campaigns.unlink(exchange.channel)
        await exchange.reply(f"Unlinked from {escaped(was)}. The bot has forgotten its token.")


def _require_manager(interaction: Interaction) -> None:
    """A server's admins can open a command to anyone, so Discord's own check is not enough."""
    if not interaction.permissions.manage_channels:
        raise Refused("That takes the Manage Channels permission here.")


async def _checked(seat: Campaign) -> State:
    try:
        me, state = await seat.me(), await seat.state()
    except Problem as problem:
        if problem.status >= 429:
            raise
        # The problem's detail could repeat what was typed, and that may be the token.
        raise Refused(f"That opens no campaign on this bot's server. {INVITE}") from None
    if me.role != "bot":
        raise Refused(f"That is a {me.role}'s own token, and it takes a trusted bot's. {INVITE}")
    if not me.trusted:
        raise Refused(
            "That is an ordinary bot's token. It could not let players join, or act for the "
            f"Storyteller, so it takes a trusted bot's. {INVITE}"
        )
    return state


async def _greet(exchange: Exchange, state: State) -> int:
    """Tell the channel, which also proves that the bot may post there."""
    channel = exchange.interaction.client.get_partial_messageable(exchange.channel)
    greeting = (
        f"This channel now follows **{escaped(state.name)}**. "
        "Take a seat with `/join`, and play with `/do`. `/help` has the rest."
    )
    try:
        return (await channel.send(greeting, suppress_embeds=True)).id
    except discord.Forbidden:
        raise Refused("The bot needs View Channel and Send Messages here first.") from None
