"""`python -m tests.releases.freeze`, before a release, records what later ones must honour.

It adds to `surface.txt`, and makes a folder of samples if the stored format has none yet.
"""

import json
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from kiledger.adapters.api.play import send_command
from kiledger.adapters.api.routes import Request
from kiledger.adapters.store.database import FORMAT
from kiledger.adapters.wiring import Settings, open_gateway
from kiledger.domain.core.refusals import Refusal
from kiledger.domain.games import SYSTEMS
from kiledger.services.engine.codec import encode
from kiledger.services.engine.ledger import Draft
from kiledger.services.engine.seats import Caller
from tests.domain.test_contract import PINNED
from tests.support.moves import Troupe
from tests.support.table import ADMIN, SeededWorld

from . import surface

NOTE = {"type": "note", "text": "Zoë’s lantern, 灯, still burns."}


def freeze_surface():
    now = surface.current()
    if found := list(surface.breaks(surface.released(), now)):
        sys.exit("\n".join(found))
    lines = (" ".join([owner, "=", *sorted(now[owner])]) + "\n" for owner in sorted(now))
    surface.RELEASED.write_text("".join(lines), encoding="utf-8")


def freeze_format(folder):
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        settings = Settings(f"{scratch}/store.db", admin_token=ADMIN, rate_limit=0)
        gateway = open_gateway(settings, world=SeededWorld("released"))
        with closing(gateway.ledger.store), closing(sqlite3.connect(settings.store)) as database:
            for system in SYSTEMS:
                _sample(_played(gateway, system), system, folder)
            database.execute("VACUUM INTO ?", [str(folder / "store.db")])
    shutil.copytree(PINNED, folder / "pinned")


def _played(gateway, system):
    """Past a checkpoint, with secrets, a void, a revealed seed, and dice from the one in use."""
    troupe = Troupe(gateway, system, seed=1, without=["end_session"])
    troupe.play(35)
    troupe.table.call("send_command", _next_roll(troupe))
    for command in ("end_session", "start_session"):
        troupe.table.do(command)
    troupe.table.do("void", entry=troupe.table.do("end_scene")["number"])
    troupe.play(25)
    troupe.table.call("send_command", _next_roll(troupe))
    return troupe


def _next_roll(troupe):
    """Play on until a command would draw from the seed, and give it unsent."""
    table = troupe.table
    while True:
        sender, command = troupe.choose()
        request = Request(Caller(table.token), {"campaign": table.id}, body=encode(command))
        with suppress(Refusal):  # in a draft that is never kept
            entry = table.gateway.job(send_command, request)(Draft(table.gateway.ledger))
            if any(throw.dice_from == "server" and not throw.secret for throw in entry.throws):
                return command
        troupe.send(sender, command)


def _sample(troupe, system, folder):
    table, ana, roll = troupe.table, troupe.ana, _next_roll(troupe)
    table.call("send_command", NOTE, key="frozen")
    (folder / f"{system}.jsonl").write_bytes(table.call("export_campaign"))
    facts = {
        "id": table.id,
        "tokens": {"storyteller": table.token, "player": ana.token},
        "states": {"storyteller": table.state(), "player": ana.state()},
        "at_30": table.state(at=30),
        "by_ana": [entry["number"] for entry in ana.entries(by="Ana")],
        "next_roll": roll,
    }
    (folder / f"{system}.json").write_text(json.dumps(facts, indent=1) + "\n")


if __name__ == "__main__":
    freeze_surface()
    if not (samples := Path(__file__).with_name(f"format-{FORMAT}")).exists():
        freeze_format(samples)
