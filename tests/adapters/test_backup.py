import io
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from kiledger.adapters.cli.app import app
from kiledger.adapters.store import backup, open_store
from kiledger.adapters.store.database import WrongStore
from kiledger.adapters.wiring import Settings, open_gateway
from kiledger.services.engine.ports import Listing, StoredEntry, Write
from tests.support import postgres
from tests.support.postgres import KINDS, new_location, run_sql
from tests.support.table import ADMIN, Table, event, types

location, settings = postgres.location, postgres.settings
on_sqlite = pytest.mark.parametrize("location", ["sqlite"], indirect=True)

ROLL = {"type": "challenge", "character": "Mei", "element": "water", "difficulty": 9}


def run(*arguments, code=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


@pytest.fixture
def file(tmp_path):
    return tmp_path / "monday.backup"


@pytest.fixture
def opened():
    """Opens a gateway on a store, until the test ends."""
    with ExitStack() as stack:

        def open(location):
            gateway = open_gateway(Settings(location, admin_token=ADMIN, rate_limit=0))
            stack.enter_context(closing(gateway.ledger.store))
            return gateway

        yield open


@pytest.mark.parametrize("kind", KINDS)
def test_a_backup_of_either_store_restores_into_either(
    seln, ana, location, file, tmp_path, opened, kind
):
    seln.call("send_batch", [{"type": "note", "text": "氣"}] * 70)
    roll, log = seln.call("send_command", ROLL, key="k"), seln.gateway.ledger.store.log(0, 999)
    target = new_location(kind, tmp_path, "restored.db")

    assert "Backed up 1 campaign" in run("backup", file, "--store", location)
    assert "relay --reset" in run("restore", file, "--store", target)

    gateway = opened(target)
    again = replace(seln, gateway=gateway)
    assert again.entries()[:-1] == seln.entries()
    assert again.entries(character="Mei") == seln.entries(character="Mei")
    assert replace(ana, gateway=gateway).sheet("Mei") == ana.sheet("Mei")
    assert again.call("send_command", ROLL, key="k") == roll
    later = again.call("send_command", ROLL)
    *before, restored, played = gateway.ledger.store.log(0, 999)
    assert (before, restored.entry.number + 1, played.entry.hash) == (
        log,
        later["number"],
        later["hash"],
    )
    assert again.call("verify_campaign")["ok"]


@on_sqlite
def test_a_seed_revealed_since_the_backup_never_rolls_again(seln, location, file, tmp_path, opened):
    finished = Table.create(seln.gateway)
    finished.do("archive")
    run("backup", file, "--store", location)
    revealed = event(seln.do("end_session"), "seed_revealed")["seed"]

    run("restore", file, "--store", tmp_path / "restored.db")

    gateway = opened(str(tmp_path / "restored.db"))
    for table in (replace(seln, gateway=gateway), replace(finished, gateway=gateway)):
        assert types(table.entry(table.last)) == ["restored", "seed_revealed", "seed_committed"]
        assert table.loaded.seed != revealed
    assert table.refused("note", text="More")["code"] == "archived"


def test_a_backup_made_during_play_is_of_one_moment(seln, location, tmp_path, opened):
    def back_up():
        for n in range(3):
            backup.back_up(location, tmp_path / f"{n}.backup")

    with ThreadPoolExecutor() as threads:
        backing_up = threads.submit(back_up)
        while not backing_up.done():
            seln.call("send_command", ROLL)
    backing_up.result()

    for n in range(3):
        run("restore", tmp_path / f"{n}.backup", "--store", tmp_path / f"{n}.db")
        copy = replace(seln, gateway=opened(str(tmp_path / f"{n}.db")))
        assert copy.call("verify_campaign")["ok"]
        receipts = run_sql(copy.gateway.ledger.store, "SELECT MAX(last) FROM receipts")
        assert receipts == [(copy.last - 1,)]


@on_sqlite
def test_a_backup_is_one_private_file_that_cannot_be_served(seln, location, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    run("backup", file := folder / "b", "--store", location)
    before = file.read_bytes()

    with pytest.raises(WrongStore, match="is a backup"):
        open_store(str(file))
    run("restore", file, "--store", tmp_path / "restored.db")

    assert (list(folder.iterdir()), file.read_bytes()) == ([file], before)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_neither_command_replaces_anything(seln, location, file):
    run("backup", file, "--store", location)
    before, last = file.read_bytes(), seln.do("note", text="Since")

    assert "exists already" in run("backup", file, "--store", location, code=1)
    assert "holds campaigns already" in run("restore", file, "--store", location, code=1)

    assert (file.read_bytes(), seln.entries()[-1]) == (before, last)


@on_sqlite
def test_a_broken_backup_restores_nothing(seln, location, file, tmp_path):
    run("backup", file, "--store", location)
    whole, target = file.read_bytes(), tmp_path / "restored.db"
    for broken in (whole[: len(whole) // 2], b"", b"campaign notes\n" * 20):
        file.write_bytes(broken)
        assert file.name in run("restore", file, "--store", target, code=1)
    assert "no folder" in run("backup", tmp_path / "none" / "b", "--store", location, code=1)
    assert not target.exists()


@on_sqlite
def test_a_damaged_campaign_is_named_and_the_rest_are_restored(
    seln, location, file, tmp_path, opened
):
    sound, store = Table.create(seln.gateway), seln.gateway.ledger.store
    half = Listing("half", "Half", "seln", listed=False)
    store.append([Write("half", StoredEntry(1, "", b"", b""), (), copied=True, listing=half)])
    where = "originator_id = ? AND originator_version = 2"
    run_sql(store, f"UPDATE events SET state = ? WHERE {where}", b"?", seln.id)
    run("backup", file, "--store", location)

    said = run("restore", file, "--store", tmp_path / "restored.db", code=1)

    assert f"Entry 2 of campaign {seln.id} is damaged" in said
    gateway = opened(str(tmp_path / "restored.db"))
    assert replace(sound, gateway=gateway).entry(2)["type"] == "restored"
    assert gateway.ledger.store.last("half") == 0


@on_sqlite
def test_a_plain_copy_of_a_store_restores_too(seln, location, file, tmp_path):
    seln.gateway.ledger.store.close()
    shutil.copy(location, file)
    assert "Restored 1 campaign" in run("restore", file, "--store", tmp_path / "restored.db")


def test_export_and_import_move_a_campaign_to_the_other_store(seln, location, tmp_path, opened):
    seln.call("send_batch", [ROLL | {"dice": [3, 4]}] * 70)
    seln.call("send_command", ROLL)
    other = opened(new_location(KINDS[not location.startswith("postgres")], tmp_path))

    export = io.BytesIO(seln.call("export_campaign"))
    made = Table(other, "", ADMIN).call("import_campaign", upload=export)

    moved = Table(other, made["id"], made["token"])
    assert moved.entries()[:-1] == seln.entries()
    assert moved.entries(outcome="failure") == seln.entries(outcome="failure")
    assert moved.sheet("Mei") == seln.sheet("Mei")
    assert moved.call("send_command", ROLL)["number"] == seln.last + 2
    assert moved.call("verify_campaign")["ok"]
