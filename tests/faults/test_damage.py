"""What is derived is made again when it is damaged. What is not is reported, by entry."""

import random
from dataclasses import replace

import pytest

from kiledger.adapters.api.gateway import Gateway
from kiledger.services.engine.history import KEPT_FINDS
from kiledger.services.engine.ledger import Ledger
from kiledger.services.engine.rebuild import rebuild
from kiledger.services.engine.snapshots import BadSnapshot
from tests.faults.load import ROLL, SOAK, ask
from tests.support import postgres
from tests.support.postgres import run_sql
from tests.support.processes import Server, kiledger
from tests.support.table import Table

location, settings = postgres.location, postgres.settings

READS = ("", "?at=70", "/entries?outcome=failure", "/entries?character=Tao", "/entries/9")
DERIVED = (
    "SELECT * FROM snapshots ORDER BY 1, 2",
    "SELECT * FROM postings WHERE term NOT LIKE ? AND campaign NOT LIKE ? ORDER BY 1, 2, 3",
)


@pytest.fixture
def store(gateway):
    return gateway.ledger.store


@pytest.fixture
def table(seln):
    """A campaign that is past its second checkpoint."""
    play(seln, 140)
    return seln


def play(table, entries):
    rolls = [ROLL | {"dice": [1 + n % 9, 3]} for n in range(entries - 1)]
    table.call("send_batch", [*rolls, {"type": "boost", "character": "Tao", "element": "air"}])


def derived(store):
    return run_sql(store, DERIVED[0]), run_sql(store, DERIVED[1], "#%", "%/search")


def restarted(table):
    return replace(table, gateway=Gateway(Ledger(table.gateway.ledger.store), table.gateway.admin))


def flipped(data, rng):
    bits = int.from_bytes(data) ^ 1 << rng.randrange(8 * len(data))
    return bits.to_bytes(len(data))


def damage_entry(store, stream, version):
    where = "originator_id = ? AND originator_version = ?"
    [(state,)] = run_sql(store, f"SELECT state FROM events WHERE {where}", stream, version)
    state = state.replace(b'"dice":[', b'"dice":[9')
    run_sql(store, f"UPDATE events SET state = ? WHERE {where}", state, stream, version)


def test_any_damage_to_any_row_of_the_index_is_noticed(table, store):
    rng, rows = random.Random(1), run_sql(store, "SELECT * FROM postings ORDER BY 2")
    terms = [term for _, term, _, _ in rows if term[0] != "#"] + [f"none:{n}" for n in range(50)]
    where = "WHERE campaign = ? AND term = ?"
    sound = store.postings(table.id, terms)
    for row in rows:
        harms = [
            ("DELETE FROM postings",),
            ("UPDATE postings SET block = 2000000000",),
            ("UPDATE postings SET bits = ?", b""),
            *(("UPDATE postings SET bits = ?", flipped(row[3], rng)) for _ in range(1 + 20 * SOAK)),
        ]
        for statement, *values in harms:
            run_sql(store, f"{statement} {where}", *values, *row[:2])
            with pytest.raises(BadSnapshot):
                store.postings(table.id, terms)
            run_sql(store, f"DELETE FROM postings {where}", *row[:2])
            run_sql(store, "INSERT INTO postings VALUES (?, ?, ?, ?)", *row)
    assert store.postings(table.id, terms) == sound != {}


@pytest.mark.parametrize("rows", ["term = 'outcome:failure'", "TRUE"])
def test_lost_rows_of_the_index_are_noticed_after_play_has_written_over_them(table, store, rows):
    failures = table.entries(outcome="failure")
    run_sql(store, f"DELETE FROM postings WHERE {rows}")
    play(table, 64)
    assert table.entries(outcome="failure", before=failures[-1]["number"] + 1) == failures


def test_a_running_server_rebuilds_damaged_snapshots_and_index(table, store, location, tmp_path):
    sound = derived(store)
    harms = (
        ("UPDATE snapshots SET state = ?", b"{}"),
        ("DELETE FROM snapshots",),
        ("UPDATE postings SET bits = ? WHERE term = 'outcome:failure'", b"\xff"),
        ("DELETE FROM postings WHERE term = 'character:tao'",),
        ("DELETE FROM postings",),
    )
    answers = [table.state(), table.state(at=70)]
    run_sql(store, *harms[0])
    with Server(location, tmp_path) as server:
        before = [ask(server.wait(), table, path).json() for path in READS]
        assert before[:2] == answers
        for harm in harms:
            run_sql(store, *harm)
            table.do("note", text="The server keeps what it last read, until it has read more")
            for session in range(KEPT_FINDS):
                ask(server, table, f"/entries?session={session}&limit=1")
            after = [ask(server, table, path).json() for path in READS]
            assert after == [table.state(), *before[1:]]
            assert derived(store) == sound
    assert server.log.read_text().count("rebuilding") == 1 + len(harms)


def test_a_snapshot_filed_under_the_wrong_version_is_noticed(table, store):
    for _ in range(2):
        table.do("boost", character="Mei", element="water")
    sheet, latest = table.sheet("Mei"), table.loaded.campaign.versions["mei"]
    wrong = store.snapshot(table.id, "mei", latest)._replace(version=latest)
    store.keep_snapshots(table.id, [wrong])
    assert restarted(table).sheet("Mei") == sheet


def test_a_rebuild_leaves_the_campaign_readable_and_playable_throughout(table, store):
    def meanwhile(done, total):
        assert store.snapshot(table.id, None, 128).version == 128
        if done == 64:
            play(table, 64)

    assert rebuild(table.loaded.journal, meanwhile) == table.last
    during = derived(store)
    rebuild(table.loaded.journal)
    assert derived(store) == during


def test_a_damaged_event_is_reported_by_entry_and_others_go_on(table, store, location, tmp_path):
    old, sound = Table.create(table.gateway, name="Old"), Table.create(table.gateway, name="Zed")
    old.call("send_batch", [{"type": "note", "text": "x"}] * 70)
    gone = "DELETE FROM events WHERE originator_id = ? AND originator_version = 9"
    run_sql(store, gone, old.id)
    damage_entry(store, table.id, 135)
    note = {"type": "note", "text": "Play goes on."}

    with Server(location, tmp_path) as server:
        server.wait()
        for campaign, path, body, number in (
            (table, "", None, 135),
            (table, "/commands", note, 135),
            (old, "/entries", None, 9),
        ):
            problem = ask(server, campaign, path, body).json()
            assert (problem["status"], problem["code"]) == (500, "damaged")
            assert f"Entry {number} of campaign {campaign.id}" in problem["detail"]
        assert ask(server, old, "/verification").json()["failure"]["entry"] == 9
        assert ask(server, old, "/commands", note).status_code == 201
        assert ask(server, sound, "/commands", note).status_code == 201
        assert server.is_ready()

    rebuilt = kiledger("rebuild", "--store", location)
    assert (rebuilt.returncode, rebuilt.stdout) == (1, "Zed: rebuilt from 2 entries.\n")
    assert "Entry 9 " in rebuilt.stderr
    assert "Entry 135 " in rebuilt.stderr
    assert (
        restarted(old).call("send_command", note)["number"] == 73
    )  # the failed rebuild took nothing away
