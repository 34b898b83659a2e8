"""What a Storyteller can do about a flag, from the commands that the game has for an entry."""

from collections.abc import Iterator

import discord

from ..api.systems import CommandHelp, System
from ..cli.views.text import heading, label
from ..client import AuditEntry
from . import wording
from .components import Button
from .exchange import Exchange, Interaction, Refused, answering
from .markdown import escaped
from .sending import close_flag_button, due_buttons, send

LONGEST_LINE = 80  # that a button's id has room for
_NOT_REMEDIES = ("flag", "close_flag", "reveal", "redo")
_FOR_ANY_ENTRY = ("void", "amend")


async def show_remedies(exchange: Exchange, number: str) -> None:
    if (await exchange.member()).role != "storyteller":
        raise Refused("The remedies are the Storyteller's to choose.")
    seat = await exchange.seat()
    state = await seat.state()
    flag = next((flag for flag in state.flags if flag.flag == int(number)), None)
    if flag is None:
        raise Refused("That flag is closed.")
    entry = await seat.entry(flag.flagged)
    lines = [
        f"**{escaped(flag.by)}** asks: {escaped(flag.reason or 'Is this right?')}",
        wording.entry_line(entry),
        *wording.trace(await seat.trace(entry.number)),
        "-# A remedy opens as a line of shorthand, for you to finish and send.",
    ]
    buttons = [close_flag_button(exchange, entry.number)]
    for correction in entry.corrected_by[-1:]:
        buttons += due_buttons(exchange, await seat.entry(correction))
    await exchange.reply(lines, [*buttons, *_remedies(await exchange.system(state), entry)])


def _remedies(system: System, entry: AuditEntry) -> Iterator[Button]:
    for command in sorted(system.commands, key=lambda command: command.type not in _FOR_ANY_ENTRY):
        about_an_entry = command.positional[:1] == ["entry"] and command.type not in _NOT_REMEDIES
        fits = command.type in _FOR_ANY_ENTRY or entry.rolls
        if about_an_entry and fits and not entry.voided_by:
            verb = label((command.aliases or [command.type])[0])
            for choice in _choices(command):
                line = f"{verb} {entry.number} {choice}".strip()
                if len(line) <= LONGEST_LINE:
                    yield Button(heading(f"{verb}: {choice}" if choice else verb), "compose", line)


def _choices(command: CommandHelp) -> list[str]:
    """The values of the choice that has to follow the entry, such as the kinds of mistake."""
    for field in command.positional[1:2]:
        if field in command.schema["required"]:
            return [label(c) for c in command.schema["properties"][field].get("enum", [""])]
    return [""]


class Composer(discord.ui.Modal):
    """A line to finish before it is sent, so that no remedy is applied by one stray press."""

    def __init__(self, line: str) -> None:
        super().__init__(title="Send a remedy", timeout=15 * 60)
        self._line = discord.ui.TextInput[Composer](default=f"{line} ", custom_id="line")
        hint = "Add what it needs, such as a value, dice 4 5, or because and a reason."
        self.add_item(discord.ui.Label(text="Shorthand", description=hint, component=self._line))

    async def on_submit(self, interaction: Interaction) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        async with answering(interaction) as exchange:
            await send(exchange, self._line.value)
