"""What a release stored opens, whole, in every later one. The samples are never made again."""

import json
import shutil
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path

import msgspec
import pytest

from kiledger.adapters.wiring import open_gateway
from kiledger.domain.core.refusals import Refusal
from kiledger.services.archiving.export import Export
from kiledger.services.archiving.verify import verify_export
from kiledger.services.engine.codec import Private, codec_of, encode
from kiledger.services.engine.ports import StoredEntry
from kiledger.services.engine.rebuild import rebuild
from tests.support.table import ADMIN, SeededWorld, Table

from .freeze import NOTE, SAMPLES, answers

HERE = Path(__file__).parent


@dataclass
class Sample:
    folder: Path
    system: str
    export: bytes
    facts: dict


@pytest.fixture(
    params=sorted(HERE.glob("format-*/*.jsonl")), ids=lambda p: f"{p.parent.name}-{p.stem}"
)
def sample(request):
    path = request.param
    facts = json.loads(path.with_suffix(".json").read_text())
    return Sample(path.parent, path.stem, path.read_bytes(), facts)


@pytest.fixture
def seats(sample, settings, tmp_path):
    """The Storyteller and the player, at a copy of the store."""
    store = shutil.copy(sample.folder / "store.db", tmp_path / "released.db")
    gateway = open_gateway(replace(settings, store=str(store)), world=SeededWorld("later"))
    with closing(gateway.ledger.store):
        id, tokens = sample.facts["id"], sample.facts["tokens"]
        yield {role: Table(gateway, id, token) for role, token in tokens.items()}


def as_released(now, then):
    """`now` without the fields that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_released(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_released, now, then))
    return now


def check_sheets(seats, facts):
    for role, then in facts["states"].items():
        assert as_released(seats[role].state(), then) == then
    assert as_released(seats["storyteller"].state(at=30), facts["at_30"]) == facts["at_30"]
    assert [entry["number"] for entry in seats["player"].entries(by="Ana")] == facts["by_ana"]
    for table in seats.values():
        joined = [e["number"] for e in table.entries() if "joins as a player" in e["text"]]
        assert [entry["number"] for entry in table.entries(q="joined player")] == joined != []
    if "answers" in facts:
        assert answers(seats["storyteller"], seats["player"]) == facts["answers"]


def play_on(table, facts):
    """It ends the Session too, so that its dice can be checked against their seed."""
    before = table.call("verify_campaign")
    table.call("send_command", facts["next_roll"])
    table.do("end_session")
    after = table.call("verify_campaign", head=facts["states"]["storyteller"]["hash"])
    assert before["failure"] is after["failure"] is None
    assert after["unchecked"]["seed_in_use"] == 0
    assert after["checked"]["dice"] > before["checked"]["dice"] + before["unchecked"]["seed_in_use"]


def test_this_release_and_its_format_have_samples():
    assert (SAMPLES / "store.db").is_file(), "run python -m tests.releases.freeze"


@pytest.mark.parametrize(
    "path", sorted(HERE.glob("format-*/erased.txt")), ids=lambda p: p.parent.name
)
def test_an_erased_campaign_stays_erased(path, settings, tmp_path):
    store = shutil.copy(path.with_name("store.db"), tmp_path / "released.db")
    gateway = open_gateway(replace(settings, store=str(store)))

    with closing(gateway.ledger.store), pytest.raises(Refusal, match="erased"):
        Table(gateway, path.read_text().strip(), ADMIN).state()


def test_the_store_opens_as_it_was_left_and_play_goes_on(sample, seats):
    table = seats["storyteller"]
    check_sheets(seats, sample.facts)
    assert table.call("send_command", NOTE, key="frozen")["number"] == table.last
    assert table.last == sample.facts["states"]["storyteller"]["entry"]
    play_on(table, sample.facts)


def test_its_events_alone_give_the_same_sheets(sample, seats, settings, tmp_path):
    ledger = seats["storyteller"].gateway.ledger
    rebuild(ledger.journal(sample.facts["id"]))
    afresh = open_gateway(replace(settings, store=str(tmp_path / "released.db")))

    with closing(afresh.ledger.store):
        check_sheets({r: replace(seat, gateway=afresh) for r, seat in seats.items()}, sample.facts)


def test_the_export_verifies_imports_and_is_played_on(sample, gateway):
    then = sample.facts["states"]["storyteller"]
    assert verify_export(Export([sample.export]), then["hash"]).ok

    opened = Table(gateway, "", ADMIN).call("import_campaign", upload=BytesIO(sample.export))

    table = Table(gateway, opened["id"], opened["token"])
    assert as_released(table.state(at=then["entry"]), then) == then | {"id": table.id}
    play_on(table, sample.facts)


def test_every_command_and_event_that_it_could_store_is_still_read(sample):
    codec = codec_of(sample.system)
    lines = (sample.folder / "pinned" / f"{sample.system}.txt").read_bytes().splitlines()
    public = json.loads(sample.export.splitlines()[1])["public"].encode()

    def command(data):
        private = encode(Private("", msgspec.Raw(data)))
        return codec.whole(StoredEntry(1, "", public, private)).command

    assert lines
    for sort, type, data in (line.split(b" ", 2) for line in lines):
        assert (codec.event if sort == b"event" else command)(data).type() == type.decode()


def test_each_of_its_entries_can_be_voided_and_brought_back(sample, seats):
    table, tried = seats["storyteller"], 0
    sheets = table.state()["characters"]

    for entry in table.entries()[1::3]:
        with suppress(Refusal):
            void = table.do("void", entry=entry["number"], dependents="void")
            tried += 1
            table.call("send_command", {"type": "void", "entry": void["number"]})
        assert table.state()["characters"] == sheets, entry

    assert tried > 10
    assert table.call("verify_campaign")["ok"]


def test_it_passes_an_audit_of_the_rules(sample):
    found = verify_export(Export([sample.export]), rules=True)

    assert (found.failure, found.rules.decided) == (None, found.checked.entries)
