"""What holds of exports, copies and reports in every game, over seeded random play."""

import csv
import io
import json
import random
import re
import subprocess
import sys
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from kiledger.adapters.wiring import Settings, open_gateway
from kiledger.domain.core.refusals import Refusal
from kiledger.domain.games import SYSTEMS
from tests.support.exports import Forgery, forked, imported, verified
from tests.support.moves import Troupe
from tests.support.table import ADMIN, SeededWorld

FORMAT = Path(__file__).parents[2] / "docs" / "format.md"


@pytest.fixture(scope="module", params=SYSTEMS)
def troupe(request, tmp_path_factory):
    """A campaign past its first checkpoint, with its seeds and what secrets it can revealed."""
    settings = Settings(str(tmp_path_factory.mktemp("played") / "store.db"), admin_token=ADMIN)
    gateway = open_gateway(settings, world=SeededWorld(1))
    with closing(gateway.ledger.store):
        troupe = Troupe(gateway, request.param, 1)
        troupe.play(70)
        while not seeded(troupe.ana.entries()):
            troupe.play(10)
        for entry in troupe.table.entries():
            if entry["commitments"]:
                troupe.send(troupe.table, {"type": "reveal", "entry": entry["number"]})
        troupe.send(troupe.table, {"type": "end_session"})
        yield troupe


@pytest.fixture(scope="module")
def exports(troupe):
    """The Storyteller's and a player's."""
    return troupe.table.call("export_campaign"), troupe.ana.call("export_campaign")


def seeded(entries):
    """The entries in which the table saw the server roll."""
    return [e for e in entries if any(t["dice_from"] == "server" for t in e["throws"])]


def fails(export):
    try:
        return not verified(export)["ok"]
    except Refusal:
        return True


def test_honest_play_verifies_in_every_view(troupe, exports):
    thrown = [t for e in troupe.ana.entries() for t in e["throws"] if t["dice_from"] == "server"]

    for member, export in zip((troupe.table, troupe.ana), exports, strict=True):
        found = member.call("verify_campaign")
        assert found["ok"], found["text"]
        assert found["checked"]["dice"] == sum(len(throw["dice"]) for throw in thrown)
        assert (found["checked"]["entries"], found["hash"]) == (member.last, member.loaded.hash)
        assert verified(export) == found


def test_export_then_import_keeps_every_entry_hash_and_sheet(troupe, exports, gateway):
    original, copy = troupe.table, imported(gateway, exports[0])

    assert copy.entries(before=copy.last) == original.entries()
    for at in range(1, copy.last, 7):
        for mine, theirs in ((copy, original), (copy.shared, original.shared)):
            assert mine.state(at) == theirs.state(at) | {"id": copy.id}
    assert copy.state()["characters"] == original.state()["characters"]
    assert copy.entries(character="Mei") == original.entries(character="Mei")
    assert copy.call("export_campaign").splitlines()[1:-2] == exports[0].splitlines()[1:-1]
    assert copy.call("verify_campaign", head=original.loaded.hash)["head"] == original.last


@pytest.mark.parametrize("at", [1, 63, 64])
def test_a_fork_is_the_campaign_as_it_stood(troupe, at):
    fork = forked(troupe.table, at=at, name="Test")

    assert fork.last == at + 1
    assert fork.state(at) == troupe.table.state(at) | {"id": fork.id}
    assert fork.call("verify_campaign")["ok"]


def test_changing_dropping_or_moving_any_line_or_cutting_the_tail_fails(troupe):
    # Short, so that every line can be tried.
    short, rng = forked(troupe.table, at=12), random.Random(0)
    for export in (short.call("export_campaign"), short.shared.call("export_campaign")):
        lines = export.splitlines(keepends=True)
        assert not fails(export)
        for i, line in enumerate(lines):
            above, below, at = lines[:i], lines[i + 1 :], rng.randrange(len(line) - 1)
            changed = line[:at] + bytes([line[at] ^ 1]) + line[at + 1 :]
            ways = [[changed, *below], below, [line, line, *below], [], [line[:at]]]
            ways += [[below[0], line, *below[1:]]] if below else []
            assert all(fails(b"".join(above + rest)) for rest in ways), i


def test_a_forged_die_fails_though_the_chain_is_made_to_fit(troupe, exports):
    entries = seeded(troupe.ana.entries())
    assert verified(Forgery(exports[1]).signed())["ok"]

    for entry in random.Random(0).sample(entries, min(3, len(entries))):
        forgery = Forgery(exports[1])
        throws = forgery.public[entry["number"]]["throws"]
        throw = next(throw for throw in throws if throw["dice_from"] == "server")
        throw["dice"][0] = throw["dice"][0] % throw["pool"][0] + 1

        assert verified(forgery.signed())["failure"]["entry"] == entry["number"]


def test_dice_shown_without_their_throws_fail(troupe, exports):
    entry = next(e for e in seeded(troupe.ana.entries()) if e["type"] != "correct_roll")
    forgery = Forgery(exports[1])
    del forgery.public[entry["number"]]["throws"]

    assert verified(forgery.signed())["failure"]["entry"] == entry["number"]


def test_the_script_in_the_docs_checks_an_export_by_itself(exports, tmp_path):
    script = re.search(r"```python\n(import hashlib.*?)```", FORMAT.read_text("utf-8"), re.S)[1]

    def run(export):
        (tmp_path / "export").write_bytes(export)
        command = [sys.executable, "-I", "-S", "-c", script, tmp_path / "export"]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    for export in exports:
        found = verified(export)
        figures = "{entries} entries, {dice} dice and {secrets} secrets".format(**found["checked"])
        assert run(export).stdout == f"{figures} hold, up to {found['hash']}\n"
    forgery = Forgery(exports[1])
    throws = (t for entry in forgery.public.values() for t in entry.get("throws", ()))
    next(throw for throw in throws if throw["dice_from"] == "server")["dice"][0] += 1
    assert "bad die" in run(forgery.signed()).stderr


ODD = [None, True, -1, 0, 7, 2**62, "", "x/%\0", "member_9", "mei", [], [[]], [10**9], {}, {"a": 1}]


def spoil(value, rng):
    """Change one value somewhere in a document."""
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if value[key] and isinstance(value[key], dict | list) and rng.random() < 0.9:
        spoil(value[key], rng)
    elif rng.random() < 0.2:
        del value[key]
    else:
        value[key] = rng.choice([odd for odd in ODD if type(odd) is type(value[key])] * 3 + ODD)


def test_a_spoilt_import_is_refused_or_makes_a_campaign_that_reads(troupe, gateway):
    export, rng, kept = forked(troupe.table, at=20).call("export_campaign"), random.Random(0), 0
    for _ in range(20):
        forgery = Forgery(export)
        parts = [forgery.header, *forgery.public.values(), *forgery.public.values()]
        part = rng.choice([*parts, *forgery.private.values()])
        spoil(part["events"] if part.get("events") and rng.random() < 0.6 else part, rng)
        with suppress(Refusal):
            copy = imported(gateway, forgery.signed())
            kept += 1
            for view in (copy, copy.shared):
                assert len(view.entries(include="changes")) == view.state()["entry"]
                assert view.call("verify_campaign")["ok"]
                assert view.call("get_statistics")["text"]

    assert len(gateway.ledger.store.listings()) == kept < 12


def test_statistics_count_every_die_and_every_outcome_that_stands(troupe):
    for member in (troupe.table, troupe.ana):
        entries, found = member.entries(), member.call("get_statistics")
        thrown = Counter(
            (throw.get("character"), throw["dice_from"], *die)
            for entry in entries
            for throw in entry["throws"]
            for die in zip(throw["pool"], throw["dice"], strict=True)
        )
        outcomes = [r for e in entries if not e["voided_by"] for r in e["rolls"] if r["outcome"]]

        assert thrown == {
            (sample["character"], die["dice_from"], die["sides"], face): times
            for sample in found["characters"]
            for die in sample["dice"]
            for face, times in enumerate(die["faces"], 1)
            if times
        }
        assert found["rolls"] + found["without_odds"] == len(outcomes)
        assert sum(o["expected"] for o in found["outcomes"]) == pytest.approx(found["rolls"])


def test_the_recap_and_the_spreadsheet_tell_what_the_audit_trail_does(troupe):
    entries = troupe.ana.entries()
    rows = csv.DictReader(io.StringIO(troupe.ana.call("export_csv").decode("utf-8-sig")))
    assert [(int(r["entry"]), r["hash"]) for r in rows] == [
        (e["number"], e["hash"]) for e in entries
    ]

    rolls = [entry for entry in entries if entry["rolls"] and not entry["voided_by"]]
    sessions = {entry["session"] for entry in rolls}
    recaps = b"\n".join(troupe.ana.call("get_recap", session=n) for n in sessions).decode()
    shown = "".join(c.content for token in MarkdownIt().parse(recaps) for c in token.children or ())
    assert rolls
    # A recap tells what an amendment played, and not how that came to be recorded.
    told = [
        re.split(r" (?:Entry \d+ is voided|This is recorded late)", e["text"])[0] for e in rolls
    ]
    assert [text for text in told if " ".join(text.split()) not in shown] == []


def test_a_players_export_is_the_public_bytes_as_stored(troupe, exports):
    stored = troupe.table.loaded.journal.stored(0)
    lines = map(json.loads, exports[1].splitlines()[1:-1])

    for line, entry in zip(lines, stored, strict=True):
        assert line.keys() == {"number", "hash", "public", "private_digest"}
        assert line["public"].encode() == entry.public
