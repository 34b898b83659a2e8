"""What each button does. Whoever presses it acts as themselves, and is answered in private."""

from collections.abc import Awaitable, Callable
from functools import partial

from . import wording
from .calls import calls_in
from .components import Button, Pressed
from .exchange import Exchange, Interaction, Refused, answering
from .markdown import digest
from .remedies import Composer, show_remedies
from .sending import send


async def press(interaction: Interaction, button: Pressed) -> None:
    link = interaction.client.campaigns.links.channels.get(interaction.channel_id or 0)
    if button.action == "compose" and link and link.epoch == button.epoch:
        await interaction.response.send_modal(Composer(button.argument))
        return
    async with answering(interaction) as exchange:
        if exchange.link.epoch != button.epoch or button.action not in _ACTIONS:
            raise Refused("That button is from before this channel's campaign changed.")
        await _ACTIONS[button.action](exchange, button.argument)


async def _answer(exchange: Exchange, argument: str, *, declining: bool) -> None:
    number, _, chosen = argument.partition(".")
    member, state = await exchange.member(), await exchange.bot_seat.state()
    call = calls_in(state, await exchange.system(state)).get(int(number))
    command = call and (call.decline if declining else call.roll)
    if not (call and command):
        raise Refused("That Challenge is no longer open.")
    if call.joint:
        await send(exchange, command, quiet=True)
        return
    is_storyteller = member.role == "storyteller"
    theirs = [sheet for sheet in call.awaited if is_storyteller or sheet.player == member.name]
    theirs = [sheet for sheet in theirs if chosen in ("", digest(sheet.id))]
    if not theirs:
        raise Refused("That Challenge is not waiting for a character of yours.")
    # A Storyteller is always asked, since they would be answering in a player's place.
    if chosen or (len(theirs) == 1 and not is_storyteller):
        await send(exchange, call.answer(command, theirs[0]), quiet=True)
        return
    action = "decline" if declining else "roll"
    buttons = [Button(sheet.name, action, f"{number}.{digest(sheet.id)}") for sheet in theirs]
    await exchange.reply(f"Who {action}s?", buttons)


async def _open(exchange: Exchange, argument: str) -> None:
    """An entry in the user's own view, or the whisper in it if that is theirs."""
    number, view = int(argument), await exchange.view()
    entry = await view.entry(number)
    if entry.type != "sealed":
        await exchange.reply(wording.entry_line(entry))
        return
    await exchange.member()
    whisper = await anext(view.whispers(after=number - 1), None)
    if whisper is None or whisper.entry != number:
        raise Refused("No, that one is not for you.")
    await exchange.reply(wording.whisper(whisper))


async def _take_offer(exchange: Exchange, argument: str) -> None:
    offer = exchange.offers.take(argument)
    if offer is None:
        raise Refused("That choice has been made, or has lapsed. Ask again if it is still due.")
    await send(exchange, offer.command, expect=offer.expect)


_ACTIONS: dict[str, Callable[[Exchange, str], Awaitable[None]]] = {
    "roll": partial(_answer, declining=False),
    "decline": partial(_answer, declining=True),
    "open": _open,
    "remedies": show_remedies,
    "offer": _take_offer,
}
