import runpy
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import psycopg
import pytest
from msgspec import UNSET, structs

import kiledger
from kiledger.adapters.library import projector
from kiledger.adapters.store.backup import back_up, restore
from tests.support import postgres
from tests.support.moves import Troupe
from tests.support.servers import wait_until

from .conftest import refusal

EXAMPLE = Path(__file__).parents[3] / "examples/rolls_table.py"
ROLLS = runpy.run_path(EXAMPLE)["ROLLS"]


def note_down(sql, campaign, entry):
    sql.rows("INSERT INTO seen VALUES (?, ?, ?)", campaign.id, entry.number, entry.text)


# With no key, so that an entry that came twice would be there twice.
COLUMNS = "campaign TEXT, entry INTEGER, text TEXT"
SEEN = kiledger.DurableProjection("seen", tables={"seen": COLUMNS}, evolve=note_down)


@pytest.fixture
def into(tmp_path):
    return str(tmp_path / "reports.db")


def query(location, statement):
    connect = psycopg.connect if "://" in location else sqlite3.connect
    with closing(connect(location)) as connection:
        return connection.execute(statement).fetchall()


def seen(location):
    return sorted(query(location, "SELECT * FROM seen"))


def every_entry(ledger, view=kiledger.Campaign.table_view):
    campaigns = (view(ledger.campaign(listed.id)) for listed in ledger.campaigns())
    return sorted((c.id, entry.number, entry.text) for c in campaigns for entry in c.entries())


class TestOnEitherStore:
    @pytest.fixture(params=postgres.KINDS)
    def kind(self, request):
        return request.param

    @pytest.fixture
    def settings(self, settings, kind, tmp_path):
        return replace(settings, store=postgres.new_location(kind, tmp_path))

    @pytest.fixture
    def into(self, kind, tmp_path):
        return postgres.new_location(kind, tmp_path, "reports.db")

    def test_a_killed_projection_misses_and_doubles_nothing(self, ledger, campaign, settings, into):
        script = f"""import os, signal, sys, kiledger
from kiledger.adapters.library import projector
projector.BATCH, store, into, lives = 4, *sys.argv[1:]
lives = iter(range(int(lives), -1, -1))
def evolve(sql, campaign, entry):
    sql.rows("INSERT INTO seen VALUES (?, ?, ?)", campaign.id, entry.number, entry.text)
    next(lives) or os.kill(os.getpid(), signal.SIGKILL)
seen = kiledger.DurableProjection("seen", tables={SEEN.tables!r}, evolve=evolve)
kiledger.open(store).keep_up(seen, into=into)"""
        campaign.fork().batch(["note one", "note two", "note three"])
        kept = []
        for lives in ("9", "7"):  # within the fork's copied history, and just short of a commit
            campaign.batch(["note more", "note yet more"])
            run = subprocess.run([sys.executable, "-c", script, settings.store, into, lives])
            assert run.returncode == -signal.SIGKILL
            kept.append(len(seen(into)))

        assert (kept, ledger.catch_up(SEEN, into=into)) == ([8, 12], 6)
        assert seen(into) == every_entry(ledger)

    def test_two_that_keep_up_at_once_share_the_work(self, ledger, campaign, into, monkeypatch):
        monkeypatch.setattr(projector, "BATCH", 2)
        ledger.catch_up(SEEN, into=into)
        with ThreadPoolExecutor() as pool, closing(ledger):
            running = [pool.submit(ledger.keep_up, SEEN, into=into) for _ in range(2)]
            for _ in range(5):
                campaign.batch(["note one", "note two", "note three"])
            ledger.import_campaign(campaign.export())
            wanted = every_entry(ledger)
            wait_until(lambda: len(seen(into)) >= len(wanted), "the projection to catch up")

        assert [each.result() for each in running] == [None, None]
        assert seen(into) == wanted

    def test_a_changed_projection_is_refused_until_it_is_rebuilt(self, ledger, campaign, into):
        campaign.send({"type": "note", "text": "The ferryman lies", "private": True})
        secret = replace(SEEN, view="storyteller", tables={"seen": COLUMNS, "old": "n INTEGER"})
        ledger.catch_up(secret, into=into)
        ledger.catch_up(ROLLS, into=into)
        assert seen(into) == every_entry(ledger, lambda whole: whole) != every_entry(ledger)

        for changed in (SEEN, replace(secret, view="table"), replace(secret, version=2)):
            assert refusal(ledger.catch_up, changed, into=into).code == "needs_rebuild"
        assert ledger.rebuild(SEEN, into=into) == 6
        assert seen(into) == every_entry(ledger)
        assert ledger.catch_up(ROLLS, into=into) == 0
        with pytest.raises((sqlite3.Error, psycopg.Error), match="old"):
            query(into, "SELECT * FROM old")

    def test_an_error_keeps_nothing_and_names_the_entry(self, ledger, campaign, into):
        def failing(statement):
            def evolve(sql, campaign, entry):
                note_down(sql, campaign, entry)
                sql.rows("SELECT * FROM seen WHERE text LIKE '%Mei%'")
                return entry.number == 3 and sql.rows(statement())

            return replace(SEEN, evolve=evolve)

        with pytest.raises(ZeroDivisionError, match=f"seen was at entry 3 of {campaign.id}"):
            ledger.keep_up(failing(lambda: 1 / 0), into=into)
        problem = refusal(ledger.keep_up, failing(lambda: "SELECT * FROM nowhere"), into=into)

        assert (problem.code, "nowhere" in problem.detail) == ("projection_failed", True)
        assert problem.__notes__ == [f"seen was at entry 3 of {campaign.id}."]
        assert (seen(into), ledger.catch_up(SEEN, into=into)) == ([], 5)

    def test_it_takes_over_neither_the_store_nor_anothers_table(
        self, ledger, campaign, settings, into
    ):
        ledger.catch_up(SEEN, into=into)

        assert refusal(ledger.rebuild, SEEN, into=settings.store).code == "wrong_store"
        assert "exists" in refusal(ledger.rebuild, replace(SEEN, name="other"), into=into).detail
        assert seen(into) == every_entry(ledger)

    def test_the_example_follows_a_roll_through_a_void_of_a_void(self, ledger, campaign, into):
        def after(line):
            number = campaign.send(line).number
            ledger.catch_up(ROLLS, into=into)
            return number, query(into, "SELECT name, result, outcome FROM rolls")

        roll, ungraded = after("challenge Mei fire dice 7 6")
        _, graded = after(f"grade {roll} 10")
        correction, corrected = after(f"correct {roll} missed break")
        void, uncorrected = after(f"void {correction}")

        assert ungraded == [("Mei", 15, None)]
        assert graded == uncorrected == [("Mei", 15, "flourish")]
        assert corrected == after(f"void {void}")[1] == [("Mei", 13, "success")]
        assert after(f"void {roll} dependents void")[1] == []


def test_its_tables_can_be_in_another_schema_of_the_stores_database(tmp_path):
    store = postgres.new_location("postgresql", tmp_path)
    with psycopg.connect(store) as connection:
        connection.execute("CREATE SCHEMA reports")
    into = f"{store}{'&' if '?' in store else '?'}options=-csearch_path%3Dreports"
    with kiledger.open(store) as ledger:
        ledger.create_campaign("Beside")
        ledger.catch_up(SEEN, into=into)

        assert query(store, "SELECT * FROM reports.seen") == every_entry(ledger)


def test_a_restored_store_is_noticed_though_its_log_has_grown_again(
    ledger, campaign, settings, into, tmp_path
):
    back_up(settings.store, tmp_path / "backup")
    campaign.send("note lost")
    ledger.catch_up(SEEN, into=into)
    restore(str(tmp_path / "backup"), str(tmp_path / "restored.db"), lambda store: None)

    with kiledger.open(tmp_path / "restored.db") as restored:
        for _ in range(3):
            assert refusal(restored.catch_up, SEEN, into=into).code == "needs_rebuild"
            restored.campaign().send("note found")
        restored.rebuild(SEEN, into=into)
        assert seen(into) == every_entry(restored)


def test_evolve_knows_of_nothing_later_than_its_entry(ledger, campaign, into):
    campaign.batch(["boost Mei fire", "void 6"])
    found = []

    def look(sql, campaign, entry):
        if entry.number >= 6:
            fire = campaign.sheet("Mei").elements["fire"].strength
            found.append((campaign.state().entry, fire, campaign.entry(6).voided_by))
            assert entry.voided_by is None

    ledger.catch_up(replace(SEEN, evolve=look), into=into)

    assert found == [(6, 10, None), (7, 8, 7)]


@pytest.mark.parametrize("view", ["table", "storyteller"])
def test_each_entry_comes_as_the_audit_showed_it_when_it_was_new(gateway, ledger, into, view):
    Troupe(gateway, "seln", seed=5).play(60)
    pairs = []

    def compare(sql, campaign, entry):
        pairs.append((entry, structs.replace(campaign.entry(entry.number), changes=UNSET)))

    ledger.catch_up(replace(SEEN, evolve=compare, view=view), into=into)

    assert any(given.type == "void" for given, _ in pairs)
    assert [given for given, _ in pairs] == [audited for _, audited in pairs]


@pytest.mark.parametrize("mistake", [{"view": "gm"}, {"name": "My rolls"}, {"tables": {"a;b": ""}}])
def test_a_mistaken_definition_is_refused_at_once(mistake):
    with pytest.raises(ValueError, match=r"gm|My rolls|a;b"):
        replace(SEEN, **mistake)


REVISITING = {"void", "reveal", "grade", "correct_roll"}


def standing(campaign):
    return sorted(
        (campaign.id, entry.number, index, roll.character, roll.result, roll.outcome)
        for entry in campaign.entries()
        for index, roll in enumerate(entry.rolls)
        if not entry.voided_by
    )


def check_rolls_against_the_audit(gateway, ledger, folder, system, seed, rounds):
    troupe = Troupe(gateway, system, seed)
    troupe.weights |= {
        type: 25 if type == "grade" else 10 for type in REVISITING if type in troupe.weights
    }
    whole = ledger.campaign(troupe.table.id)
    select = "SELECT campaign, entry, roll, character_id, result, outcome FROM rolls"
    for _ in range(rounds):
        troupe.play(20)
        for view, campaign in (("table", whole.table_view()), ("storyteller", whole)):
            ledger.catch_up(replace(ROLLS, view=view), into=folder / view)
            assert sorted(query(str(folder / view), select)) == standing(campaign)
    assert standing(whole)
    return list(whole.entries())


def test_the_example_agrees_with_the_audit_in_random_play(gateway, ledger, tmp_path):
    entries = check_rolls_against_the_audit(gateway, ledger, tmp_path, "seln", seed=4, rounds=8)

    assert {entry.type for entry in entries} >= REVISITING
    assert any(entry.type == "void" and entry.voided_by for entry in entries)


def test_the_example_runs_as_a_program(campaign, settings, into):
    campaign.send("challenge Mei fire dice 7 6")

    def rows():
        tables = Path(into).exists() and query(into, "SELECT name FROM sqlite_master")
        return tables and ("rolls",) in tables and query(into, "SELECT result FROM rolls")

    with subprocess.Popen([sys.executable, EXAMPLE, settings.store, into]) as program:
        try:
            wait_until(rows, "the roll to be projected")
        finally:
            program.terminate()

    assert rows() == [(15,)]


def unsee(sql, campaign):
    sql.rows("DELETE FROM seen WHERE campaign = ?", campaign)


@pytest.mark.parametrize("kind", postgres.KINDS)
@pytest.mark.parametrize(("erase", "again"), [(unsee, 1), (None, 6)])
def test_an_erased_campaign_leaves_a_projection(ledger, campaign, tmp_path, kind, erase, again):
    projection, into = replace(SEEN, erase=erase), postgres.new_location(kind, tmp_path, "r.db")
    doomed = campaign.fork()  # the last that it had got to
    ledger.catch_up(projection, into=into)

    doomed.erase(confirm=doomed.id)
    campaign.send("note It goes on")

    assert ledger.catch_up(projection, into=into) == again
    assert seen(into) == every_entry(ledger)
    assert query(into, "SELECT campaign FROM kiledger_progress") == [(campaign.id,)]
    assert ledger.catch_up(projection, into=into) == 0


def test_an_erasure_in_the_middle_of_a_batch_stops_no_projection(ledger, campaign, into):
    doomed = campaign.fork()

    def evolve(sql, moment, entry):
        if moment.id == doomed.id and entry.number == 2:
            ledger.erase_campaign(doomed.id)
            moment.state()
        note_down(sql, moment, entry)

    ledger.catch_up(replace(SEEN, evolve=evolve, erase=unsee), into=into)

    assert seen(into) == every_entry(ledger)
