"""The command line."""

import sys
from io import TextIOWrapper
from typing import cast


def main() -> None:
    from .app import app

    # A terminal that cannot spell a name is no reason to stop.
    cast("TextIOWrapper", sys.stdout).reconfigure(errors="replace")
    app(prog_name="kiledger")
