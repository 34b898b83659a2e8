"""An upgrade for real: release 1.0 is installed and plays, and this one goes on from its store."""

import json
import subprocess
import sys
import sysconfig
from contextlib import closing
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import pytest

from kiledger.adapters.nats.subjects import STREAMS
from kiledger.adapters.wiring import open_gateway
from kiledger.domain.core.refusals import Refusal
from tests.faults.load import SOAK
from tests.support import postgres
from tests.support.nats import logged
from tests.support.processes import Server, environment, kiledger
from tests.support.table import ADMIN, Table

from .test_formats import as_released

pytestmark = pytest.mark.skipif(not SOAK, reason="make soak runs it")
location, settings = postgres.location, postgres.settings

RELEASE = "031bfcf"
HERE = Path(__file__).parent
COMMAND_LINE = "from kiledger.adapters.cli import main; main()"
CLIENT = """import asyncio, sys
from kiledger.adapters.client import connect
async def main():
    async with connect(sys.argv[1]) as campaign:
        state = await campaign.state()
        sent = await campaign.send("note From the old client")
        async for entry in campaign.follow(after=state.entry):
            assert entry.hash == sent.hash
            break
        assert len([entry async for entry in campaign.entries(changes=True)]) == sent.number
        assert (await campaign.verify()).ok and await campaign.members() and await campaign.recap()
        print(*[(await campaign.sheet(each.id)).name for each in state.characters])
asyncio.run(main())"""


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    """Runs Python with release 1.0 in the place of this one, and gives what it prints."""
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    tree = subprocess.check_output(["git", "archive", RELEASE], cwd=HERE.parents[1])
    subprocess.run(["tar", "-x", "-C", source], input=tree, check=True)
    install = "-m pip install --quiet --no-deps --no-build-isolation --no-index --target"
    subprocess.run([sys.executable, *install.split(), site, source], check=True)
    (source / "tests").rename(site / "tests")
    # With -S, the hook that leads to this checkout is not read.
    paths = environment(PYTHONPATH=f"{site}:{sysconfig.get_path('purelib')}")

    def run(*arguments):
        command = [sys.executable, "-S", "-P", *map(str, arguments)]
        return subprocess.check_output(command, env=paths, cwd=site, text=True, timeout=300)

    assert run("-c", "import kiledger.domain.games as g; print(g.__file__)").startswith(str(site))
    return run


def check_every_sheet(table, played, role="storyteller"):
    for then in played["states"][role]:
        now = table.state(at=then["entry"]) | {"id": then["id"]}
        assert as_released(now, then) == then


def check_play_goes_on(table, played):
    command, number = played["keyed"]
    assert table.call("send_command", command, key="late")["number"] == number
    assert [entry["number"] for entry in table.entries(q="Latecomer enters")] == [number]
    assert table.call("verify_campaign", rules=True)["failure"] is None
    before, voided = table.state(), 0
    for entry in played["entries"][5::9]:
        try:
            void = table.do("void", entry=entry["number"], dependents="void")
        except Refusal as refusal:
            assert refusal.code in ("not_voidable", "voided")  # noqa: PT017
            continue
        table.do("void", entry=void["number"], dependents="keep")
        assert table.state()["characters"] == before["characters"], entry
        voided += 1
    assert voided


def test_what_1_0_played_goes_on_in_this_release(old, location, settings, broker, tmp_path):
    games = json.loads(old(HERE / "played_by_1_0.py", location))
    events = {event["type"] for g in games.values() for e in g["entries"] for event in e["events"]}
    assert events >= {"entry_voided", "roll_corrected", "secret_revealed"}
    old("-c", COMMAND_LINE, "relay", "--once", "--store", location, "--nats", broker.url)
    old("-c", COMMAND_LINE, "backup", tmp_path / "old.backup", "--store", location)
    relayed = {view: [message.data for message in broker.messages(view)] for view in STREAMS}

    gateway = open_gateway(settings)
    with (
        closing(gateway.ledger.store),
        Server(location, tmp_path, KILEDGER_NATS=broker.url) as server,
    ):
        server.wait()
        for played in games.values():
            seats = {role: Table(gateway, played["id"], t) for role, t in played["tokens"].items()}
            for role, table in seats.items():
                check_every_sheet(table, played, role)
            check_play_goes_on(table := seats["storyteller"], played)

            table.say("whisper Ana: This is new to the old client")
            link = f"{server.url}/#campaign={table.id}&token={table.token}"
            assert "Latecomer" in old("-c", CLIENT, link)
            for line in ("do note Latecomer waves", "sheet Latecomer", "log --changes"):
                assert "Latecomer" in old("-c", COMMAND_LINE, *line.split(), "--server", link)

        for view, then in relayed.items():
            wanted = logged(gateway.ledger, view)
            broker.wait_for(view, len(wanted))
            held = broker.messages(view)
            assert [message.subject for message in held] == [subject for subject, _ in wanted]
            assert [message.data for message in held[: len(then)]] == then
            assert held[0].metadata.sequence.stream == 1  # and so it was not filled again

    restored = replace(settings, store=str(tmp_path / "restored.db"))
    assert kiledger("restore", tmp_path / "old.backup", "--store", restored.store).returncode == 0
    gateway = open_gateway(restored)
    with closing(gateway.ledger.store):
        for played in games.values():
            check_every_sheet(Table(gateway, played["id"], played["tokens"]["storyteller"]), played)
            export = BytesIO(played["export"].encode())
            copy = Table(gateway, "", ADMIN).call("import_campaign", upload=export)
            check_every_sheet(Table(gateway, copy["id"], copy["token"]), played)
