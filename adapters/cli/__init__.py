"""The command line."""

import atexit
import gc
import sys
from io import TextIOWrapper
from typing import cast


def main() -> None:
    from .app import app

    # A terminal that cannot spell a name is no reason to stop.
    cast("TextIOWrapper", sys.stdout).reconfigure(errors="replace")
    # Python's last search for garbage would take a twentieth of a short command's time.
    atexit.register(gc.freeze)
    app(prog_name="kiledger")
