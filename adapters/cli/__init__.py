"""The command line."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from io import TextIOWrapper

    from typer import Typer

# Each declares its commands as it is imported. Help lists them in this order.
MODULES = (
    "demo",
    "campaigns",
    "play",
    "typed",
    "record",
    "replay",
    "mend",
    "archive",
    "serve",
    "operate",
)


def load(wanted: str | None = None) -> "Typer":
    """The application; with just the command that is `wanted`, if there is one, to start sooner."""
    from .app import app

    for module in ("play", *MODULES):
        import_module(f".{module}", __package__)
        if found := [command for command in app.registered_commands if command.name == wanted]:
            app.registered_commands = found
            app.callback()(lambda: None)  # or Typer would take its one command for the program
            return app
    app.registered_commands.sort(key=lambda command: _place(command.callback))
    return app


def _place(run: object) -> int:
    return MODULES.index(run.__module__.rpartition(".")[2])


def main() -> None:
    # A terminal that cannot spell a name is no reason to stop.
    cast("TextIOWrapper", sys.stdout).reconfigure(errors="replace")
    load(sys.argv[1] if sys.argv[1:] else None)(prog_name="kiledger")
