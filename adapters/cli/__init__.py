"""The command line."""

import atexit
import codecs
import gc
import sys
import unicodedata
from io import TextIOWrapper
from typing import cast

_PLAIN = str.maketrans("●○→−×·–—‘’“”█✓✔", "*o>-x---''\"\"#++")


def _spell_plainly(error: UnicodeError) -> tuple[str, int]:
    """Replace characters that the terminal cannot encode with the nearest ASCII."""
    lacking = cast("UnicodeEncodeError", error)
    signs = lacking.object[lacking.start : lacking.end].translate(_PLAIN)
    nearest = "".join(unicodedata.normalize("NFKD", sign)[0] for sign in signs)
    return nearest.encode("ascii", "replace").decode(), lacking.end


def main() -> None:
    from .app import app

    codecs.register_error("plainly", _spell_plainly)
    cast("TextIOWrapper", sys.stdout).reconfigure(errors="plainly")
    # Skip the garbage collection at exit, which takes a twentieth of a short command's time.
    atexit.register(gc.freeze)
    app(prog_name="kiledger")
