"""The command line."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typer import Typer

# Each declares its commands as it is imported. Help lists them in this order.
MODULES = ("demo", "campaigns", "play", "record", "mend", "archive", "serve", "operate")


def load() -> "Typer":
    from .app import app

    for module in MODULES:
        import_module(f".{module}", __package__)
    return app


def main() -> None:
    load()(prog_name="kiledger")
