"""Buttons. Each carries all that it means in its id, so it works after a restart."""

from collections.abc import Iterable
from itertools import islice
from typing import Literal, NamedTuple

import discord

from .markdown import clipped

MOST_BUTTONS = 25
LONGEST_LABEL = 80

Action = Literal["roll", "decline", "open", "remedies", "compose", "offer"]


class Button(NamedTuple):
    label: str
    action: Action
    argument: object
    primary: bool = False


class Pressed(NamedTuple):
    epoch: str
    action: str
    argument: str


def view_of(buttons: Iterable[Button], epoch: str) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for button in islice(buttons, MOST_BUTTONS):
        style = discord.ButtonStyle.primary if button.primary else discord.ButtonStyle.secondary
        id = f"{epoch}:{button.action}:{button.argument}"
        label = clipped(button.label, LONGEST_LABEL)
        view.add_item(discord.ui.Button[discord.ui.View](style=style, label=label, custom_id=id))
    view.stop()  # or discord.py would keep it in memory for ever, to dispatch its presses
    return view


def pressed(custom_id: str) -> Pressed | None:
    parts = custom_id.split(":", 2)
    return Pressed(*parts) if len(parts) == 3 else None
