"""Statistics, exports and copies over HTTP and on the command line."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kiledger.adapters.api.registry import ROUTES
from kiledger.adapters.cli import files
from kiledger.adapters.cli.app import app
from kiledger.adapters.cli.commands import reports
from kiledger.services.engine.errors import Unavailable
from tests.support.exports import Forgery
from tests.support.table import ADMIN

FIRE = {"character": "Mei", "element": "fire", "difficulty": 9}


@pytest.fixture
def played(seln, ana):
    seln.do("challenge", **FIRE)
    seln.do("note", text="Zoë [red]lies[/]", private=True)
    seln.do("end_session")
    return seln


@pytest.fixture
def run(settings, tmp_path, monkeypatch):
    (tmp_path / "files").mkdir()
    monkeypatch.chdir(tmp_path / "files")

    def run(*arguments, code=0, input=None):
        env = {"KILEDGER_STORE": settings.store, "NO_PROXY": "127.0.0.1"}
        result = CliRunner().invoke(app, arguments, input, env, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def test_downloads_say_what_they_are(http, played, ana):
    for path, route, media_type, ending in [
        ("export", "export_campaign", "application/x-ndjson", ".jsonl"),
        ("entries.csv", "export_csv", "text/csv; charset=utf-8", ".csv"),
        ("recap", "get_recap", "text/markdown; charset=utf-8", "-session-1.md"),
    ]:
        reply = http.get(f"/v1/campaigns/{played.id}/{path}", headers=bearer(ana.token))

        assert (reply.headers["content-type"], reply.content) == (media_type, ana.call(route))
        assert f'"{played.id}{ending}"' in reply.headers["content-disposition"]


def test_an_import_takes_the_admin_token_and_keeps_off_the_writers_thread(http, played):
    export = played.call("export_campaign")

    def post(token, content):
        return http.post("/v1/imports?name=Copy", content=content, headers=bearer(token))

    assert post(played.token, export).status_code == 401
    assert post(ADMIN, export[:-9]).json()["code"] == "unsound_export"
    reply = post(ADMIN, iter([export[:999], export[999:]]))
    assert (reply.status_code, reply.json()["name"]) == (201, "Copy")
    assert not any(ROUTES[name].writes for name in ("import_campaign", "fork_campaign"))


def test_a_campaign_moves_to_another_store(run, played):
    assert "Wrote a.jsonl" in run("export", "a.jsonl").output
    assert "Imported Test" in run("import", "a.jsonl", "--store", "new.db").output

    found = run("verify", "--store", "new.db", "--head", played.loaded.hash[:16], "--json")

    assert json.loads(found.stdout)["head"] == played.last


def test_a_players_export_is_verified_with_no_store(run, played):
    export = run("export", "--as", "Ana").stdout_bytes

    good = run("verify", "-", "--store", "none.db", input=export).output
    bad = run("verify", "-", input=export.replace(b"Tao", b"Tau"), code=1).output

    assert "The record holds: 9 entries" in good
    assert "1 sealed entry" in good
    assert bad == "Entry 3 fails: it does not match its hash.\n"


def test_a_store_too_damaged_to_open_is_still_verified(run, played, settings):
    with closing(sqlite3.connect(settings.store)) as database, database:
        database.execute("UPDATE events SET state = x'ff' WHERE originator_version IN (4, 8)")

    assert run("verify", code=1).output.startswith("Entry 4 fails")


def test_everything_works_through_a_server(run, played, url):
    server = "--server", f"{url}/#campaign={played.id}&token={played.token}"

    assert json.loads(run("stats", "--json", *server).stdout) == played.call("get_statistics")
    assert json.loads(run("verify", "--json", *server).stdout) == played.call("verify_campaign")
    assert run("recap", "--table", *server).stdout_bytes == played.shared.call("get_recap")
    assert "Forked as Other" in run("fork", "--at", "1.1", "--name", "Other", *server).output
    run("export", "a.jsonl", *server)
    assert "Imported Test" in run("import", "a.jsonl", "--server", url, "--token", ADMIN).output
    assert "no Session 7" in run("recap", "b.md", "--session", "7", *server, code=1).output


def test_a_servers_word_for_itself_is_not_taken(played, ana):
    forgery = Forgery(ana.call("export_campaign"))
    forgery.events("seed_revealed")[0][1]["seed"] = "00" * 32

    class Liar:
        def call(self, route, **query):
            if route.name == "export_campaign":
                return [forgery.signed()]
            return ana.call(route.name, **query)

    assert reports._verify_campaign(Liar(), None).failure.entry == 9


def test_statistics_are_drawn_with_names_as_text(run, played):
    played.do("rename_character", character="Mei", name="[red]Mei")

    shown = run("stats", "--character", "[red]", "--session", "1").output

    assert all(part in shown for part in ("Server dice", "[red]Mei", "Too few rolls to tell"))


def test_a_spreadsheet_takes_filters_and_an_export_does_not(run, played, tmp_path):
    run("export", "rolls.csv", "--type", "end session")

    saved = (tmp_path / "files" / "rolls.csv").read_bytes()
    assert saved == played.call("export_csv", type="end_session")
    assert "goes with --csv" in run("export", "--session", "1", code=1).output


def test_a_file_is_replaced_only_when_asked(run, played, tmp_path):
    (page := tmp_path / "files" / "a.md").write_text("mine")

    assert "--force" in run("recap", "a.md", code=1).output
    assert page.read_text() == "mine"
    written = json.loads(run("recap", "a.md", "--force", "--json").stdout)

    assert written == {"file": "a.md", "bytes": page.stat().st_size}
    assert json.loads(run("recap", "--json").stdout) == {"markdown": page.read_text("utf-8")}


def test_neither_the_store_nor_a_backup_is_replaced_even_when_asked(run, played, settings):
    run("backup", "backup.db")

    for path in (settings.store, "backup.db"):
        assert "it is a store" in run("export", path, "--force", code=1).output

    run("restore", "backup.db", "--store", "restored.db")
    for store in (settings.store, "restored.db"):
        assert "The record holds" in run("verify", "--store", store).output


@pytest.mark.parametrize("ending", ["-wal", "-shm", "-journal"])
def test_nothing_is_written_over_the_files_beside_a_store(run, played, settings, ending):
    for command in (("export", "--force"), ("backup",), ("new", "Other", "--store")):
        assert "is kept for the store" in run(*command, settings.store + ending, code=1).output
    assert "The record holds" in run("verify").output


def test_a_new_store_does_not_wipe_the_log_that_an_old_one_left(run, played):
    run("backup", "backup.db")
    (left := Path("moved.db-wal")).write_text("the last entries")

    assert "last entries" in run("restore", "backup.db", "--store", "moved.db", code=1).output
    assert left.read_text() == "the last entries"


def test_a_private_file_stays_private_when_it_is_replaced(run, played):
    (mine := Path("mine.jsonl")).touch(0o600)
    run("export", "mine.jsonl", "--force")
    assert mine.stat().st_mode & 0o777 == 0o600


def test_the_wrong_kind_of_file_is_told_where_it_goes(run, played):
    run("backup", "backup.db")
    run("export", "export.jsonl")
    for line, advice in {
        "import backup.db": "kiledger restore",
        "verify backup.db": "kiledger restore",
        "restore export.jsonl": "kiledger import",
        "play export.jsonl": "kiledger import",
        "roster export.jsonl": "kiledger import",
        "backup -": "name a file",
        "log --store .": "is a folder",
        "new Other --store nowhere/new.db": "no folder",
    }.items():
        assert advice in run(*line.split(), code=1).output


def test_a_download_that_breaks_off_leaves_the_old_file_and_no_other(tmp_path):
    def broken():
        yield b"half"
        raise Unavailable("The server went away.")

    (path := tmp_path / "a.jsonl").write_text("old")
    with pytest.raises(Unavailable):
        files.save(broken(), path, force=True)

    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")
