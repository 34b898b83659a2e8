"""The entry points of the packages that are installed in the folders of `sys.path`.

`importlib.metadata` finds the same, but to import it would slow every command by a tenth.
"""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class EntryPoint(NamedTuple):
    name: str
    value: str
    package: str


def entry_points(group: str) -> Iterator[EntryPoint]:
    for package, path in _packages().items():
        section = None
        with suppress(OSError):  # most packages have none
            for line in map(str.strip, path.read_text("utf-8", "replace").splitlines()):
                if line.startswith("["):
                    section = line.strip("[]")
                elif section == group and line and not line.startswith("#"):
                    name, _, value = line.partition("=")
                    yield EntryPoint(name.strip(), value.strip(), package)


def _packages() -> dict[str, Path]:
    """Where each package would list them. Of two copies the first counts, as for an import."""
    found: dict[str, Path] = {}
    for folder in sys.path:
        with suppress(OSError):  # not every part of the path is a folder
            for name in os.listdir(folder or "."):  # noqa: PTH208
                if name.endswith((".dist-info", ".egg-info")):
                    package = re.sub(r"[_.]+", "-", name.rpartition(".")[0].partition("-")[0])
                    found.setdefault(package.lower(), Path(folder, name, "entry_points.txt"))
    return found
