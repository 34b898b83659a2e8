"""What is peculiar to a store in a file."""

import sqlite3
import stat
from contextlib import closing

import pytest

from kiledger.adapters.store import open_store, sqlite
from kiledger.adapters.store.database import WrongStore
from kiledger.services.engine.errors import Unavailable
from tests.support.postgres import run_sql


def test_only_its_owner_can_read_a_new_store(tmp_path):
    with closing(open_store(str(tmp_path / "Zoë's 100% #1?.db"))) as store:
        store.keep_setting("x", "y", replace=True)
        modes = {file.name[-4:]: stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()}
    assert modes == {"?.db": 0o600, "-wal": 0o600, "-shm": 0o600}


@pytest.mark.parametrize(
    ("script", "why"),
    [
        ("CREATE TABLE recipes (name)", "not one of kiledger's"),
        (
            "CREATE TABLE settings (name, value); INSERT INTO settings VALUES ('format', '2')",
            "in format 2",
        ),
    ],
)
def test_a_database_that_is_refused_keeps_every_byte(tmp_path, script, why):
    file = tmp_path / "other.db"
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(script)
    before = file.read_bytes()

    with pytest.raises(WrongStore, match=why):
        open_store(str(file))

    assert (list(tmp_path.iterdir()), file.read_bytes()) == ([file], before)


def test_a_file_that_is_no_database_is_refused(tmp_path):
    (file := tmp_path / "notes.txt").write_text("The ferryman owes us a favour.\n" * 9)
    with pytest.raises(WrongStore, match="not a kiledger store"):
        open_store(str(file))


def test_writing_goes_on_after_the_file_could_not_be_opened(tmp_path):
    file, away = tmp_path / "store.db", tmp_path / "away.db"
    with closing(open_store(str(file))) as store:
        file.rename(away)
        with pytest.raises(Unavailable):
            store.keep_setting("x", "lost", replace=True)
        away.rename(file)
        store.keep_setting("x", "kept", replace=True)
        assert store.setting("x") == "kept"


def test_commits_are_synced_past_the_drives_cache(tmp_path):
    with closing(open_store(str(tmp_path / "store.db"))) as store:
        assert run_sql(store, "PRAGMA synchronous") == [(2,)]
        assert run_sql(store, "PRAGMA fullfsync") == [(1,)]


def test_the_write_ahead_log_stays_short_and_nobody_commits_during_a_checkpoint(
    tmp_path, monkeypatch
):
    file, link, attempts = tmp_path / "store.db", tmp_path / "link.db", []
    connect = sqlite.Datastore.connect

    def write_meanwhile(statement):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(file, timeout=0)) as another:
                try:
                    another.execute("BEGIN IMMEDIATE")
                    attempts.append("let in")
                except sqlite3.OperationalError as error:
                    attempts.append(str(error))

    def traced(*arguments):
        connection = connect(*arguments)
        connection.set_trace_callback(write_meanwhile)
        return connection

    monkeypatch.setattr(sqlite.Datastore, "connect", traced)
    file.touch()
    link.symlink_to(file)  # SQLite keeps the log beside the file, and not beside the link
    with closing(open_store(str(link))) as store:
        assert run_sql(store, "PRAGMA wal_autocheckpoint") == [(0,)]
        for number in range(13):
            store.keep_setting(str(number), "x" * (sqlite.LONGEST_WAL // 4), replace=True)
        assert (tmp_path / "store.db-wal").stat().st_size == sqlite.LONGEST_WAL
    assert attempts == ["database is locked"] * 3
