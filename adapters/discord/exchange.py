"""One interaction: who sent it, their seat at the campaign, and the private answer to them."""

import logging
from collections.abc import AsyncGenerator, Iterable, Sequence
from contextlib import asynccontextmanager
from io import BytesIO
from typing import Any

import discord

from ...services.playing.members import MemberSheet
from ..api.systems import System
from ..client import Campaign, Problem, State
from .campaigns import Campaigns
from .components import Button, view_of
from .links import Link
from .markdown import escaped, pages
from .offers import Offers

MOST_PAGES = 4  # a longer reply comes as a file
NO_TOKEN = "The bot's token for this campaign no longer works. `/link` takes a new one."

log = logging.getLogger("kiledger.discord")


class Host(discord.Client):
    """What an interaction needs of the bot."""

    campaigns: Campaigns
    offers: Offers


Interaction = discord.Interaction[Host]


class Refused(Exception):
    """The bot's own refusal. Its text is Markdown."""


class Exchange:
    def __init__(self, interaction: Interaction) -> None:
        self.interaction, self.campaigns = interaction, interaction.client.campaigns
        self.offers = interaction.client.offers
        self.channel = interaction.channel_id or 0
        self.account = f"discord:{interaction.user.id}"
        self.key = f"discord:{interaction.id}"
        self.may_have_recorded = False
        self._members: list[MemberSheet] | None = None

    @property
    def link(self) -> Link:
        if link := self.campaigns.links.channels.get(self.channel):
            return link
        raise Refused("This channel has no campaign. Someone who manages it can `/link` one.")

    @property
    def bot_seat(self) -> Campaign:
        """The bot's own seat, which has the table's view."""
        return self.campaigns.seat(self.link)

    async def system(self, state: State) -> System:
        return await self.campaigns.system(state.system)

    async def members(self) -> list[MemberSheet]:
        if self._members is None:
            self._members = await self.bot_seat.members()
        return self._members

    async def linked(self) -> MemberSheet | None:
        """The user's member, matched by external id alone, since anyone can choose a name."""
        return next((m for m in await self.members() if m.external_id == self.account), None)

    async def member(self) -> MemberSheet:
        member = await self.linked()
        if member is None:
            raise Refused("You have no seat at this campaign yet: `/join` first.")
        if not member.active:
            raise Refused("Your seat has been revoked. The Storyteller can reissue it.")
        return member

    async def seat(self) -> Campaign:
        """The user's seat, for sending commands."""
        return self.bot_seat.on_behalf_of((await self.member()).id)

    async def view(self) -> Campaign:
        """The user's seat, for reading. A user without one gets the table's view."""
        member = await self.linked()
        return self.bot_seat.on_behalf_of(member.id) if member and member.active else self.bot_seat

    async def reply(self, lines: str | Iterable[str], buttons: Sequence[Button] = ()) -> None:
        """Answer the user alone."""
        *first, last = whole = pages([lines] if isinstance(lines, str) else lines)
        extras: dict[str, Any] = {"view": view_of(buttons, self.link.epoch)} if buttons else {}
        if len(whole) > MOST_PAGES:
            extras["file"] = discord.File(BytesIO("\n".join(whole).encode()), "reply.md")
            first, last = first[:1], "That is only the start. The whole is in this file."
        send = self.interaction.followup.send
        for page in first:
            await send(page, ephemeral=True, suppress_embeds=True)
        await send(last, ephemeral=True, suppress_embeds=True, **extras)


@asynccontextmanager
async def answering(interaction: Interaction) -> AsyncGenerator[Exchange]:
    """Defer at once, since Discord waits only three seconds, and answer any failure in private."""
    is_command = interaction.type is discord.InteractionType.application_command
    await interaction.response.defer(ephemeral=True, thinking=is_command)
    exchange = Exchange(interaction)
    try:
        yield exchange
    except Refused as refused:
        await exchange.reply(str(refused))
    except Problem as problem:
        await exchange.reply(_explained(problem, exchange))
    except Exception:
        log.exception("An interaction failed.", extra={"channel": exchange.channel})
        await exchange.reply("Something went wrong in the bot. Its log says what.")


def _explained(problem: Problem, exchange: Exchange) -> str:
    if problem.status in (502, 503):
        # Its detail has the server's address, which is the operator's business.
        log.warning("%s", problem.detail, extra={"channel": exchange.channel})
        if exchange.may_have_recorded:
            return (
                "kiledger did not answer, so that may or may not be recorded. "
                "If it is, it will appear in this channel: look before you send it again."
            )
        return "kiledger is not answering, and nothing was recorded. Try again shortly."
    return NO_TOKEN if problem.status == 401 else escaped(problem.detail)
