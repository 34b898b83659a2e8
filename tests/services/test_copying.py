import codecs
import random
import sqlite3
from contextlib import closing

import pytest

from kiledger.domain.core.refusals import Forbidden, Missing, Refusal
from kiledger.services.archiving import copying
from kiledger.services.engine import hashing
from kiledger.services.engine.errors import Unauthenticated, Unavailable
from tests.support.exports import Forgery, forked, imported
from tests.support.table import Table, event, types

FIRE = {"character": "Mei", "element": "fire", "difficulty": 9}


@pytest.fixture
def export(seln, ana):
    seln.do("note", text="Zoë’s 🎲\u2028and\nso on")
    seln.do("challenge", **FIRE)
    return seln.call("export_campaign")


@pytest.fixture
def rows(settings):
    def count():
        with closing(sqlite3.connect(settings.store)) as database:
            events = "events WHERE topic != 'discarded'"  # a marker keeps the log's positions
            tables = ("campaigns", events, "snapshots", "members", "postings", "seeds")
            return [database.execute(f"SELECT COUNT(*) FROM {t}").fetchone() for t in tables]

    return count


def test_an_export_holds_no_token_or_seed_and_a_players_no_account_or_secret(seln, ana):
    bot = seln.admit("Bo", "bot", external_id="chat:77")
    seln.do("note", text="The ferryman lies", private=True)
    his, loaded = seln.call("export_campaign").decode(), seln.loaded

    assert not any(
        t in his for t in (loaded.seed, seln.token, ana.token, *loaded.directory.by_token)
    )
    for secret in ("chat:77", "ferryman"):
        assert secret in his
        assert not any(
            secret.encode() in m.call("export_campaign") for m in (ana, bot, seln.shared)
        )


def test_only_the_first_storyteller_has_a_token_for_a_copy(gateway, seln, ana, export):
    for copy in (imported(gateway, export), forked(seln)):
        members = copy.call("list_members")["members"]
        assert [(m["name"], m["active"]) for m in members] == [
            ("Storyteller", True),
            ("Ana", False),
        ]
        for token in (seln.token, ana.token):
            with pytest.raises(Unauthenticated):
                Table(gateway, copy.id, token).state()

        hers = Table(gateway, copy.id, copy.call("reissue_token", path={"member": "Ana"})["token"])

        assert hers.do("challenge", character="Mei", element="fire")["by"] == "Ana"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode() + b"\r\n",
        lambda text: text.rstrip().encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        lambda text: text.encode("utf-16-le"),
        lambda text: text.encode().decode("cp437").encode("utf-16"),  # as PowerShell's > does
    ],
)
def test_an_export_reads_however_it_was_saved(gateway, seln, export, save):
    saved = save(export.decode())
    trickle = (saved[i : i + 1] if i < 9 else saved[9:] for i in range(10))

    opened = copying.import_export(gateway.ledger, trickle, None)

    assert Table(gateway, opened.id, opened.token).entries()[:-1] == seln.entries()


def test_a_refused_import_says_why_and_leaves_nothing(gateway, ana, export, rows):
    before = rows()
    for data, code in [
        (b"", "not_an_export"),
        (b"entry,time\n1,noon\n", "not_an_export"),
        (b"[" * 100_000, "not_an_export"),
        (export.replace(b'"version":1', b'"version":2', 1), "later_format"),
        (export.replace(b'"seln"', b'"chess"', 1), "malformed"),
        (ana.call("export_campaign"), "table_export"),
        (export[:-200], "unsound_export"),
        (export + export, "unsound_export"),
    ]:
        with pytest.raises(Refusal) as refusal:
            imported(gateway, data)
        assert (refusal.value.code, rows()) == (code, before)


def test_mangled_bytes_are_only_ever_refused(gateway, export):
    rng = random.Random(0)
    for _ in range(150):
        start = rng.randrange(len(export) - 2)
        mangled = export[:start] + rng.randbytes(rng.randint(2, 9)) + export[start + 1 :]
        with pytest.raises(Refusal):
            imported(gateway, mangled)


@pytest.mark.parametrize(
    ("number", "part", "change"),
    [
        (8, "event", {"character": "nobody"}),
        (8, "event", {"call": 2**60}),
        (8, "event", {"roll": -1}),
        (8, "event", {"version": 2}),
        (8, "entry", {"by": "member_99"}),
        (8, "entry", {"time": "tomorrow"}),
        (8, "entry", {"time": "2026-13-45T00:00:00Z"}),
        (8, "entry", {"time": "1999-01-01T00:00:00Z"}),
        (8, "entry", {"names": {"\0": "Mei"}}),
        (3, "event", {"character": "t.o/*"}),
        (7, "event", {"note": "x" * 400_000}),
    ],
)
def test_a_sound_chain_of_entries_that_make_no_sense_is_refused(
    gateway, export, number, part, change
):
    forgery = Forgery(export)
    entry = forgery.public[number]
    (entry if part == "entry" else entry["events"][0]).update(change)

    with pytest.raises(Refusal) as refusal:
        imported(gateway, forgery.signed())

    assert (refusal.value.code, refusal.value.extras) == ("unsound_export", {"entry": number})


def test_entries_with_line_breaks_or_members_that_were_never_admitted_are_refused(gateway, export):
    forgery = Forgery(export)
    with pytest.raises(Refusal, match="not compact JSON"):
        imported(gateway, forgery.signed(indent=1))
    forgery.header["members"][1]["role"] = "storyteller"
    with pytest.raises(Refusal, match="other members"):
        imported(gateway, forgery.signed())


@pytest.mark.parametrize("commits", [1, 2, 3])
def test_a_copy_is_unseen_until_whole_and_gone_if_it_breaks_off(
    gateway, export, rows, monkeypatch, commits
):
    before, written = rows(), []
    monkeypatch.setattr(copying, "BATCH", 3)

    def break_off(writes):
        written.append(writes[0].campaign)
        with pytest.raises(Missing):
            gateway.ledger.load(written[0])
        if len(written) == commits:
            raise Unavailable("The disk is full.")

    gateway.ledger.listeners.append(break_off)
    with pytest.raises(Unavailable):
        imported(gateway, export)

    assert rows() == before


def test_copied_history_is_not_relayed(gateway, seln, export):
    store = gateway.ledger.store
    end = store.log_end()

    copies = imported(gateway, export), forked(seln, at=5)

    logged = [(each.campaign, each.entry.number) for each in store.log(end, 100)]
    assert logged == [(copy.id, copy.last) for copy in copies]


def test_a_fork_goes_its_own_way_from_a_named_point(seln, ana):
    seln.do("bookmark", title="Before the duel")
    seln.do("retire_character", character="Tao")
    last = seln.last

    fork = forked(seln, at="bookmark:Before the duel")
    fork.do("challenge", **FIRE | {"character": "Tao"})

    assert (fork.state()["name"], seln.last) == ("Test (fork)", last)
    with pytest.raises(Forbidden):
        forked(ana)
    with pytest.raises(Missing):
        forked(seln, at=99)


def test_whoever_forks_keeps_their_seat_if_they_had_one_then(seln):
    other = seln.admit("Sam", "storyteller")

    assert forked(other).call("who_am_i")["name"] == "Sam"
    assert forked(other, at=2).call("who_am_i")["name"] == "Storyteller"


def test_a_fork_neither_reveals_nor_uses_its_parents_seed(seln):
    seln.do("challenge", **FIRE)
    seed, fork = seln.loaded.seed, forked(seln)
    assert types(fork.entry(fork.last)) == ["forked", "seed_committed"]

    fork.do("challenge", **FIRE)
    revealed = event(fork.do("end_session"), "seed_revealed")["seed"]

    assert revealed != seed == seln.loaded.seed
    assert seed.encode() not in fork.call("export_campaign")
    found = fork.call("verify_campaign")
    assert (found["checked"]["dice"], found["unchecked"]["seed_left_behind"]) == (2, 2)


@pytest.mark.parametrize("seed", range(3))
def test_a_revealed_seed_never_rolls_again(gateway, seln, seed):
    rng, tables, revealed = random.Random(seed), [seln], set()
    for step in rng.sample(["end", "end and void", "import", "fork"] * 3, 12):
        table = rng.choice(tables)
        if step == "import":
            tables.append(table := imported(gateway, table.call("export_campaign")))
        elif step == "fork":
            tables.append(table := forked(table, at=rng.randint(4, table.last)))
        else:
            ended = table.do("end_session")
            revealed.add(event(ended, "seed_revealed")["seed"])
            if step == "end and void":
                table.do("void", entry=ended["number"])
        if not table.state()["running"]:
            table.do("start_session")

        in_use, rolled = table.loaded.seed, table.do("challenge", **FIRE)

        faces = [hashing.seeded_face(in_use, rolled["number"], index, 6) for index in (0, 1)]
        assert rolled["throws"][0]["dice"] == faces
        assert len({each.loaded.seed for each in tables} - revealed) == len(tables)
    assert all(table.call("verify_campaign")["ok"] for table in tables)
