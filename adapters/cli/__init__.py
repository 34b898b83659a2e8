"""The command line."""

from importlib import import_module

# Each declares its commands as it is imported. Help lists them in this order.
MODULES = ("play", "archive", "serve", "operate")


def main() -> None:
    from .app import app

    for module in MODULES:
        import_module(f".{module}", __package__)
    app(prog_name="kiledger")
