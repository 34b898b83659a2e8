"""`python -m tests.releases.freeze`, before a release, records what later ones must honour.

It writes the surface, the modules and a folder of samples, all named for the version in
`pyproject.toml`. It never touches an earlier release's.
"""

import json
import shutil
import sqlite3
import sys
import tempfile
import tomllib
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
from tests.support.table import ADMIN, SeededWorld, Table

from . import modules, surface

HERE = Path(__file__).parent
VERSION = tomllib.loads((HERE / "../../pyproject.toml").read_text())["project"]["version"]
SAMPLES = HERE / f"format-{FORMAT}-in-{VERSION}"
NOTE = {"type": "note", "text": "Zoë’s lantern, 灯, still burns."}


def freeze_surface():
    now, earlier = surface.current(), [surface.read(path) for path in surface.RELEASED]
    if found := [fault for then in earlier for fault in surface.breaks(then, now)]:
        sys.exit("\n".join(found))
    new = [owner for owner in sorted(now) if all(then.get(owner) != now[owner] for then in earlier)]
    _write("surface", (" ".join([owner, "=", *sorted(now[owner])]) for owner in new))
    _write("modules", modules.lines())


def _write(name, lines):
    text = "".join(line + "\n" for line in lines)
    (HERE / f"{name}-{VERSION}.txt").write_text(text, encoding="utf-8")


def freeze_format(folder):
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        settings = Settings(f"{scratch}/store.db", admin_token=ADMIN, rate_limit=0)
        gateway = open_gateway(settings, world=SeededWorld("released"))
        with closing(gateway.ledger.store), closing(sqlite3.connect(settings.store)) as database:
            for system in SYSTEMS:
                _sample(_played(gateway, system), system, folder)
            erased = Table.create(gateway, name="Erased")
            erased.call("erase_campaign", confirm=erased.id)
            (folder / "erased.txt").write_text(erased.id + "\n")
            database.execute("VACUUM INTO ?", [str(folder / "store.db")])
    shutil.copytree(PINNED, folder / "pinned")


def _played(gateway, system):
    """Past a checkpoint, with secrets, mending, a revealed seed, and dice from the one in use."""
    troupe = Troupe(gateway, system, seed=1, without=["end_session"])
    troupe.play(35)
    troupe.table.call("send_command", _next_roll(troupe))
    for command in ("end_session", "start_session"):
        troupe.table.do(command)
    troupe.table.do("void", entry=troupe.table.do("end_scene")["number"])
    troupe.play(25)
    _mend_and_forget(troupe.table)
    troupe.table.call("send_command", _next_roll(troupe))
    return troupe


def _mend_and_forget(table):
    scene = table.say("start scene The Docks")["number"]
    wrong = table.say("roll 2d6 dice 1 2")["number"]
    table.say(f"amend {wrong} roll 2d6 dice 3 4")
    table.say(f"insert after {scene} roll d20 dice 17")
    table.say("whisper Ana: The ferryman is lying")
    table.admit("Cleo").say("note Goodbye")
    table.call("forget_member", path={"member": "Cleo"})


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
        "answers": answers(table, ana),  # asking also stores the search index and change maps
    }
    (folder / f"{system}.json").write_text(json.dumps(facts, indent=1) + "\n")


def answers(storyteller, player):
    """What the store says to questions that release 1.0 could not ask."""
    someone = storyteller.state(at=30)["characters"][0]["id"]
    history = storyteller.call("get_character_history", path={"character": someone})
    return {
        "members": [member["name"] for member in storyteller.call("list_members")["members"]],
        "whispers": [whisper["entry"] for whisper in player.call("list_whispers")["whispers"]],
        "found": [[e["number"] for e in seat.entries(q="Mei")] for seat in (storyteller, player)],
        "changed": [change["entry"] for change in history["changes"]],
    }


if __name__ == "__main__":
    if SAMPLES.exists():
        sys.exit(f"Release {VERSION} is frozen. Raise the version in pyproject.toml first.")
    freeze_surface()
    freeze_format(SAMPLES)
