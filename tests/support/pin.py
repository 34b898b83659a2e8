"""`python -m tests.support.pin SYSTEM` pins the stored JSON of commands and events that have none.

It finds one of each by random play, and never changes a line that is pinned already.
"""

import sys
import tempfile
from pathlib import Path

import msgspec

from kiledger.adapters.wiring import Settings, open_gateway
from kiledger.services.engine.codec import codec_of
from tests.support.moves import Troupe
from tests.support.table import ADMIN, SeededWorld

PINNED = Path(__file__).parents[1] / "domain" / "pinned"


def kinds(system):
    """What a game must pin, by the start of its line. Seln Alora pins what all games share."""
    codec = codec_of(system)
    every = {f"command {name}": kind for name, kind in codec.stored_commands.items()}
    every |= {f"event {name}": kind for name, kind in codec.events.items()}
    own = f"kiledger.domain.{'' if system == 'seln' else system.replace('-', '_')}"
    return {label: kind for label, kind in every.items() if kind.__module__.startswith(own)}


def pinned(system):
    path = PINNED / f"{system}.txt"
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return {" ".join(words[:2]): words[2] for words in (line.split(" ", 2) for line in lines)}


def main(system):
    wanted, lines = kinds(system), pinned(system)
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(f"{folder}/db", admin_token=ADMIN, rate_limit=0)
        gateway = open_gateway(settings, world=SeededWorld())
        for seed in range(25):
            if wanted.keys() <= lines.keys():
                break
            troupe = Troupe(gateway, system, seed)
            troupe.play(150)
            for entry in troupe.table.entries():
                for sort, value in (
                    ("command", entry["command"]),
                    *(("event", e) for e in entry["events"]),
                ):
                    if (label := f"{sort} {value['type']}") in wanted:
                        lines.setdefault(label, msgspec.json.encode(value).decode())
    text = "".join(f"{label} {line}\n" for label, line in sorted(lines.items()))
    (PINNED / f"{system}.txt").write_text(text, encoding="utf-8")
    if missing := sorted(wanted.keys() - lines.keys()):
        sys.exit(
            f"Random play never made these, so write their lines by hand: {', '.join(missing)}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
