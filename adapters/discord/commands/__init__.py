"""The slash commands."""

# discord.py leaves a command's group unknown, for one that is in none.
# pyright: reportUnknownVariableType=false

from typing import Any

from discord.app_commands import Command

from .linking import link, unlink
from .playing import do, flag, help, odds, whisper
from .reading import recap, search, sheet, why
from .seats import code, join

COMMANDS: list[Command[Any, ..., None]] = [
    *(link, unlink, join, code),
    *(do, odds, flag, whisper, help),
    *(sheet, why, search, recap),
]
