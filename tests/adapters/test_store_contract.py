"""What the `Store` port promises, on each database."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from kiledger.adapters.store import open_store
from kiledger.adapters.store.audit_index import BLOCK
from kiledger.adapters.store.database import WrongStore
from kiledger.services.engine.errors import Unavailable
from kiledger.services.engine.ports import (
    Clash,
    Listing,
    Person,
    Receipt,
    Snapshot,
    StoredEntry,
    StreamEvent,
    Write,
)
from kiledger.services.engine.snapshots import EVERY, BadSnapshot
from tests.support import postgres
from tests.support.postgres import run_sql

location = postgres.location


@pytest.fixture
def store(location):
    with closing(open_store(location)) as store:
        yield store


def entry(number):
    return StoredEntry(number, f"hash{number}", '{"é":"氣%s?"}'.encode(), b'{"n":%d}' % number)


def write(number, campaign="a", streams=(), **beside):
    if number == 1:
        beside.setdefault("listing", Listing(campaign, campaign, "seln"))
    return Write(campaign, entry(number), streams, **beside)


def test_an_empty_store_has_nothing(store):
    assert (store.listings(), store.listing("a"), store.last("a")) == ([], None, 0)
    assert (store.entries("a", 0, 9), store.stream("a", "mei", 0, 9)) == ([], [])
    assert (store.people("a"), store.seed("a"), store.receipt("a", "m", "k")) == ([], None, None)
    assert (store.log(0, 9), store.log_end(), store.position("a", 1)) == ([], 0, None)
    assert (store.snapshot("a", None, 9), store.setting("x")) == (None, None)


def test_all_that_a_write_holds_is_there_after_reopening(store, location):
    event = StreamEvent("mei", 1, 1, "ki_locked", b'{"x":1}')
    listing, ana = Listing("a", "氣 100%?'", "seln"), Person("m1", "Ana", "@ana", "h")
    receipt = Receipt("m1", "key'?%s", "asked", 1, 1)
    store.append([write(1, streams=[event], listing=listing, people=[ana], seed="00ff")])
    store.append([write(2, receipt=receipt), write(3)])

    with closing(open_store(location, create=False)) as again:
        assert again.entries("a", 0, 9) == [entry(1), entry(2), entry(3)]
        assert (again.entries("a", 1, 1), again.last("a")) == ([entry(2)], 3)
        assert again.stream("a", "mei", 0, 9) == [event]
        assert (again.listing("a"), again.people("a"), again.seed("a")) == (listing, [ana], "00ff")
        assert again.receipt("a", "m1", receipt.key) == receipt
        assert again.receipt("a", "m2", receipt.key) is None


def test_a_clash_keeps_nothing_of_any_write(store):
    receipt = Receipt("m1", "k", "asked", 1, 1)
    store.append([write(1, receipt=receipt, seed="old")])

    for clashing in (write(1), write(2, receipt=receipt, seed="new")):
        with pytest.raises(Clash):
            store.append([write(1, "b", listing=Listing("b", "B", "seln")), clashing])

    assert (store.last("a"), store.seed("a")) == (1, "old")
    assert (store.last("b"), store.listing("b")) == (0, None)


def test_a_failure_beside_the_events_keeps_no_event(store):
    with pytest.raises(AttributeError):
        store.append([write(1, people=[object()])])
    assert store.last("a") == 0


def test_a_later_write_replaces_a_token_and_a_seed(store):
    store.append([write(1, people=[Person("m1", "Ana", None, "old")], seed="old")])
    store.append([write(2, people=[Person("m1", "Ana", None, None)], seed="new")])
    assert (store.people("a"), store.seed("a")) == ([Person("m1", "Ana")], "new")


def test_the_log_has_what_was_played_in_order_and_no_copies(store):
    event = StreamEvent("mei", 1, 1, "ki_locked", b"{}")
    store.append([write(1, "b", [event]), write(1, "copy", copied=True), write(1), write(2, "b")])

    log = store.log(0, 9)

    assert [(row.campaign, row.entry.number) for row in log] == [("b", 1), ("a", 1), ("b", 2)]
    assert store.log(log[0].position, 1) == [log[1]]
    assert store.position("a", 1) == log[1].position < log[2].position <= store.log_end()


def test_a_reader_of_the_log_misses_nothing_while_many_write(store, location):
    def play(campaign):
        with closing(open_store(location)) as own:
            for number in range(1, 21):
                own.append([write(number, campaign)])

    heard = []
    with ThreadPoolExecutor() as threads:
        writers = [threads.submit(play, campaign) for campaign in "abcd"]
        while not all(writer.done() for writer in writers):
            heard += store.log(heard[-1].position if heard else 0, 100)
    heard += store.log(heard[-1].position if heard else 0, 100)

    assert len(heard) == 80
    assert heard == store.log(0, 100)


def test_campaigns_are_listed_by_name_once_they_are_whole(store):
    store.append([write(1, id, listing=Listing(id, id.upper(), "seln", id != "a")) for id in "cab"])
    assert [listing.id for listing in store.listings()] == ["b", "c"]
    store.append([write(2, listing=Listing("a", "A", "seln"))])
    assert [listing.id for listing in store.listings()] == ["a", "b", "c"]


def test_only_an_unlisted_campaign_is_discarded_and_no_position_is_used_again(store):
    event, snapshot = StreamEvent("mei", 1, 1, "t", b"{}"), Snapshot("mei", 1, b"s")
    for id in ("a-1", "a0", "a"):
        listing = Listing(id, id, "seln", listed=id != "a")
        store.append([write(1, id, [event], listing=listing, snapshots=[snapshot])])
    end = store.log_end()

    store.discard("a")
    store.discard("a-1")
    store.append([write(2, "a-1")])

    assert (store.listing("a"), store.last("a"), store.stream("a", "mei", 0, 9)) == (None, 0, [])
    assert store.snapshot("a", "mei", 9) is None
    assert store.stream("a-1", "mei", 0, 9) == store.stream("a0", "mei", 0, 9) == [event]
    assert [row.entry for row in store.log(end, 9)] == [entry(2)]


def test_the_latest_snapshot_up_to_a_version_is_found_until_it_is_forgotten(store):
    early, late, own = Snapshot("mei", 2, b"a"), Snapshot("mei", 5, b"b"), Snapshot(None, 5, b"c")
    store.append([write(1)])
    store.keep_snapshots("a", [early, late._replace(data=b"stale"), own])
    store.keep_snapshots("a", [late])
    assert [store.snapshot("a", "mei", upto) for upto in (1, 4, 5)] == [None, early, late]
    assert store.snapshot("a", None, 9) == own

    store.forget_snapshots("a", but=[("mei", 2)])

    assert (store.snapshot("a", "mei", 9), store.snapshot("a", None, 9)) == (early, None)


def test_postings_add_up_across_writes_and_blocks(store):
    far, checkpoint = 1 << 2 * BLOCK + 5, [Snapshot(None, 1, b"")]
    many = {f"about:{n}": 1 << n for n in range(1200)}
    store.append([write(1, snapshots=checkpoint, postings={"x": 0b010, "y": far, **many})])
    store.append([write(2, snapshots=checkpoint, postings={"x": 0b100 | far})])

    assert store.postings("a", ["x", "y", "z"]) == {"x": 0b110 | far, "y": far}
    assert store.postings("a", many) == many
    assert store.postings("a", []) == {}


def test_a_terms_earlier_blocks_are_merged_and_can_still_be_added_to(store):
    entries = [block * BLOCK + 7 for block in (1, 2, 3, 5, 6)] + [2 * BLOCK, 3, 6 * BLOCK + 8]
    for count, entry in enumerate(entries, 1):
        store.append([write(count, snapshots=[Snapshot(None, 1, b"")], postings={"x": 1 << entry})])

        assert store.postings("a", "x") == {"x": sum(1 << n for n in entries[:count])}
        assert len(store._rows("SELECT block FROM postings WHERE term = 'x'")) <= 2


def test_merging_does_not_hide_damage(store):
    for block in range(4):
        postings = {"x": 2 << block * BLOCK}
        store.append([write(block + 1, snapshots=[Snapshot(None, 1, b"")], postings=postings)])
        with store.database.writing() as sql:
            sql.rows("UPDATE postings SET bits = ? WHERE term = 'x' AND block = 1", b"\x03")

    with pytest.raises(BadSnapshot):
        store.postings("a", "x")


def test_the_index_is_replaced_unless_a_later_checkpoint_has_been_written(store):
    store.append([write(number) for number in range(1, EVERY + 1)])
    store.replace_postings("a", {"x": 2}, EVERY)
    store.replace_postings("a", {"y": 2}, EVERY)
    with pytest.raises(Clash):
        store.replace_postings("a", {"z": 2}, 0)
    assert store.postings("a", "xyz") == {"y": 2}


def test_a_setting_is_replaced_only_when_that_is_asked_for(store):
    store.keep_setting("x", "first", replace=False)
    store.keep_setting("x", "second", replace=False)
    assert store.setting("x") == "first"
    store.keep_setting("x", "third", replace=True)
    assert store.setting("x") == "third"


def test_a_closed_store_is_unavailable(store):
    store.close()
    with pytest.raises(Unavailable):
        store.last("a")


def test_many_first_starts_at_once_make_one_store(location):
    def start(number):
        with closing(open_store(location)) as store:
            store.append([write(1, f"c{number}")])
            return store.setting("format")

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(start, range(6))) == ["1"] * 6


def test_a_store_is_made_only_when_that_is_asked_for(location):
    for _ in range(2):
        with pytest.raises(WrongStore, match="There is no store at"):
            open_store(location, create=False)


def test_a_store_from_a_later_release_is_refused_untouched(store, location):
    run_sql(store, "UPDATE settings SET value = '2' WHERE name = 'format'")
    run_sql(store, "DROP TABLE seeds")

    with pytest.raises(WrongStore, match=r"is in format 2, .* reads format 1\. Upgrade"):
        open_store(location)

    assert run_sql(store, "SELECT * FROM settings") == [("format", "2")]
    with pytest.raises(Unavailable, match="seeds"):
        store.seed("a")


def test_another_program_s_database_is_refused(store, location):
    run_sql(store, "ALTER TABLE settings RENAME COLUMN value TO colour")
    with pytest.raises(WrongStore, match="not one of kiledger's"):
        open_store(location)
