"""Taking a seat at a channel's campaign."""

from discord import app_commands

from ....services.playing.members import MemberSheet
from ...client import Problem
from .. import completion
from ..exchange import Exchange, Interaction, Refused, answering
from ..markdown import escaped


@app_commands.command(description="Join as a new player, or claim your seat with a code.")
@app_commands.describe(
    name="What the table calls you; else your name here.",
    code="A one-time code, if you are the Storyteller or a member already.",
)
async def join(
    interaction: Interaction,
    name: app_commands.Range[str, 1, 80] | None = None,
    code: str | None = None,
) -> None:
    async with answering(interaction) as exchange:
        if code:
            member = await _claim(exchange, code)
        else:
            member = await _admit(exchange, name or interaction.user.display_name)
        seat = exchange.bot_seat.on_behalf_of(member.id)
        state, me = await seat.state(), await seat.me()
        role = "the Storyteller" if member.role == "storyteller" else f"a {member.role}"
        lines = [f"You are **{escaped(member.name)}**, {role} of {escaped(state.name)}."]
        if member.role == "player" and not me.characters:
            lines.append("`/help command:create` shows how to make a character.")
        await exchange.reply(lines)


@app_commands.command(description="As the Storyteller, make a code for a player to claim a seat.")
@app_commands.describe(player="A player who is a member already.")
@app_commands.autocomplete(player=completion.players)
async def code(interaction: Interaction, player: str) -> None:
    async with answering(interaction) as exchange:
        made = await (await exchange.seat()).link_code(player)
        await exchange.reply(
            f"Send this to {escaped(made.member)} in private. It works once, within a day, "
            f"and whoever uses it plays as them.\n`/join code:{made.code}`"
        )


async def _admit(exchange: Exchange, name: str) -> MemberSheet:
    if await exchange.linked():
        raise Refused(f"You have joined already, as {escaped((await exchange.member()).name)}.")
    if ":" in name and name.partition(":")[0].strip().casefold() == "discord":
        raise Refused("That name would be taken for an account: `/join` with another `name`.")
    try:
        # The new member's own token is dropped: the bot acts for them with its own.
        return await exchange.bot_seat.admit(name, external_id=exchange.account)
    except Problem as problem:
        if problem.code != "name_taken":
            raise
        raise Refused(
            f"{escaped(problem.detail)} If that is you, ask the Storyteller for a `/code`. "
            "If not, `/join` with another `name`."
        ) from None


async def _claim(exchange: Exchange, code: str) -> MemberSheet:
    try:
        return await exchange.bot_seat.claim(code, exchange.account)
    except Problem as problem:
        held = await exchange.linked()
        if problem.code != "name_taken" or held is None:
            raise
    # The code is good, but they have a seat: most likely from a `/join` without it.
    if held.role != "player" or not held.active:
        raise Refused(f"Your account is {escaped(held.name)}'s, and can have only one seat here.")
    await exchange.bot_seat.change_member(held.id, external_id=None)
    return await exchange.bot_seat.claim(code, exchange.account)
