"""The characters' streams are a copy of the journal, and are made again from it."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from kiledger.adapters.nats.outbox import Outbox, Position
from kiledger.services.engine import snapshots
from kiledger.services.engine.errors import Damaged
from kiledger.services.engine.rebuild import rebuild
from tests.faults.load import ROLL
from tests.faults.test_damage import restarted
from tests.support import postgres
from tests.support.postgres import run_sql
from tests.support.shell import Shell

location, settings = postgres.location, postgres.settings

ROW = "originator_id = ? AND originator_version = ?"
COLUMNS = "originator_id, originator_version, topic, state"
BOOST = {"type": "boost", "character": "Mei", "element": "water"}
BREAK = BOOST | {"type": "break"}


@pytest.fixture
def store(gateway):
    return gateway.ledger.store


@pytest.fixture
def table(seln, monkeypatch):
    """Mei's stream has versions 1 to 3 before the checkpoint, and 4 to 6 in entries 9 to 11."""
    monkeypatch.setattr(snapshots, "EVERY", 8)
    note = {"type": "note", "text": "x"}
    roll = ROLL | {"element": "fire", "dice": [5, 4]}
    seln.call("send_batch", [BOOST, BREAK, note, note, BOOST, roll, BREAK])
    assert seln.loaded.campaign.versions["mei"] == 6
    return seln


@pytest.fixture
def kiledger(location):
    return Shell({"KILEDGER_STORE": location})


def rows(store):
    return run_sql(store, f"SELECT {COLUMNS} FROM events WHERE originator_id <> '' ORDER BY 1, 2")


def lose(table, version, stream="/mei"):
    run_sql(
        table.loaded.journal.store, f"DELETE FROM events WHERE {ROW}", table.id + stream, version
    )


def change(table, version, old, new):
    store, key = table.loaded.journal.store, (f"{table.id}/mei", version)
    [(state,)] = run_sql(store, f"SELECT state FROM events WHERE {ROW}", *key)
    assert old in state
    run_sql(store, f"UPDATE events SET state = ? WHERE {ROW}", state.replace(old, new), *key)


def stray(table, version, character="mei"):
    store = table.loaded.journal.store
    [row] = run_sql(store, f"SELECT topic, state FROM events WHERE {ROW}", f"{table.id}/mei", 2)
    insert = f"INSERT INTO events ({COLUMNS}) VALUES (?, ?, ?, ?)"
    run_sql(store, insert, f"{table.id}/{character}", version, *row)


def test_the_read_that_meets_a_bad_row_repairs_it_and_is_answered(table, store):
    reads = {
        "sheet": (5, lambda: restarted(table).sheet("Mei")),
        "export": (6, lambda: restarted(table).call("export_campaign")),
        "past state": (2, lambda: table.state(at=6)),
        "entry then": (3, lambda: table.entries(at=7, include="changes")),
        "trace": (2, lambda: table.trace(10)),
    }
    harms = (
        lambda version: lose(table, version),
        lambda version: change(table, version, b"{", b"\xff"),
        lambda version: change(table, version, b"\n", b"x\n"),
    )
    sound = rows(store)
    for name, (version, read) in reads.items():
        answer = read()
        for harm in harms:
            harm(version)
            assert (read(), rows(store)) == (answer, sound), name


def test_no_sheet_is_made_from_a_row_that_was_changed_and_can_still_be_read(table, store):
    sheet = table.sheet("Mei")
    change(table, 6, b"water", b"earth")
    assert restarted(table).sheet("Mei") == sheet

    change(table, 3, b"water", b"earth")
    run_sql(store, "DELETE FROM snapshots WHERE originator_id = ?", f"{table.id}/mei")
    assert restarted(table).sheet("Mei") == sheet


def test_rebuild_repairs_what_no_read_has_met_and_relays_nothing_again(table, store, kiledger):
    sound, log, relayed = rows(store), store.log(0, 99), Outbox(store, "table").read(Position())
    harms = {
        "1 lost row in mei's": lambda: lose(table, 1),
        "1 changed row in mei's": lambda: change(table, 3, b"water", b"earth"),
        "2 surplus rows in mei's": lambda: (stray(table, 0), stray(table, 40)),
        "1 surplus row in nobody's": lambda: stray(table, 1, "nobody"),
        "1 changed row in tao's": lambda: run_sql(
            store, "UPDATE events SET topic = 'x' WHERE originator_id = ?", f"{table.id}/tao"
        ),
    }
    for repaired, harm in harms.items():
        harm()
        end, verified = store.log_end(), kiledger.run("verify")
        assert verified.exit_code == 1
        assert "kiledger rebuild mends" in " ".join(verified.output.split())

        said = kiledger("rebuild").splitlines()

        assert said == ["Test: rebuilt from 11 entries.", f"Test: repaired {repaired} stream."]
        assert (rows(store), store.log(0, 99)) == (sound, log)
        assert store.log_end() >= end
    assert Outbox(store, "table").read(Position()) == relayed
    assert Outbox(store, "table").read(relayed.end).messages == []
    assert kiledger("rebuild") == "Test: rebuilt from 11 entries.\n"
    assert kiledger.json("verify")["ok"]


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    "harm",
    ["topic = CAST(x'ff' AS TEXT)", "state = CAST(x'ff' AS TEXT)", "originator_version = 'x'"],
)
def test_a_value_of_the_wrong_kind_in_sqlite_is_repaired(table, store, kiledger, harm):
    sound = rows(store)
    run_sql(store, f"UPDATE events SET {harm} WHERE {ROW}", f"{table.id}/mei", 2)

    assert "repaired 1 " in kiledger("rebuild")
    assert rows(store) == sound


@pytest.mark.parametrize("later", [1, 6])
def test_a_lost_last_row_is_put_back_after_play_has_gone_past_it(table, kiledger, later):
    lose(table, 6)
    table.call("send_batch", ([BOOST, BREAK] * 3)[:later])

    assert table.call("verify_campaign")["failure"]["entry"] == 11
    assert "repaired 1 lost row" in kiledger("rebuild")
    assert table.call("verify_campaign")["ok"]
    assert restarted(table).state() == table.state()


def test_a_surplus_row_does_not_block_the_write_that_needs_its_place(table):
    stray(table, 7)
    assert table.call("send_command", BOOST)["number"] == 12

    stray(table, 1, "bo")
    table.do("create_character", name="Bo", ki=dict.fromkeys(("air", "water", "earth", "fire"), 8))
    assert table.call("verify_campaign")["ok"]


def test_nothing_is_made_from_a_damaged_journal(table, store, kiledger, monkeypatch):
    monkeypatch.setattr("kiledger.services.engine.rebuild.ROWS_A_WRITE", 1)
    lose(table, 2)
    run_sql(store, f"UPDATE events SET state = ? WHERE {ROW}", b"a\n{}\n{}", table.id, 11)
    damaged = rows(store)

    assert "Entry 11 " in kiledger.fails("rebuild")
    with pytest.raises(Damaged, match=r"Entry 11 .* does not match its hash"):
        table.trace(10)
    assert rows(store) == damaged


def test_a_row_that_outlives_the_journals_last_entry_is_kept_as_evidence(table, store, kiledger):
    lose(table, 11, stream="")
    damaged = rows(store)

    for line in ("rebuild", "do note Too late"):
        assert "Entry 11 of campaign" in kiledger.fails(line)
    assert kiledger.run("verify").exit_code == 1
    assert rows(store) == damaged


def test_a_surplus_row_is_not_removed_once_a_true_one_has_its_place(table, store):
    stray(table, 7)
    found = store.rows_beyond(table.id, {"mei": 6, "tao": 1})
    table.call("send_command", BOOST)

    store.repair_streams(table.id, [], found)

    assert len(found) == 1
    assert table.call("verify_campaign")["ok"]


def test_repairs_take_nothing_from_play_that_goes_on_meanwhile(table):
    journal, flaws = table.loaded.journal, []
    rebuild(journal, lambda done, _: done == 8 and table.call("send_command", BOOST), flaws.append)
    assert (table.last, flaws) == (12, [])

    other = restarted(table)
    with ThreadPoolExecutor() as pool:
        played = pool.submit(lambda: [other.call("send_command", c) for c in [BREAK, BOOST] * 10])
        for _ in range(5):
            lose(table, 1)
            rebuild(journal, repaired=flaws.append)
    assert len(played.result()) == 20
    assert {(flaw.kind, flaw.row.version) for flaw in flaws} == {("lost", 1)}
    assert table.call("verify_campaign")["ok"]
