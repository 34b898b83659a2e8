"""Sending commands: entries, keys, expectations, batches and bad input."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from kiledger.adapters.wiring import open_gateway
from kiledger.domain.core.refusals import Refusal
from kiledger.services.engine.ports import Clash
from tests.support.table import event

FIRE = {"character": "Mei", "element": "fire"}
ROLL = {"type": "challenge", **FIRE, "difficulty": 9}


@pytest.fixture
def elsewhere(seln, settings):
    """The same place, through another process's ledger on the same store."""
    gateway = open_gateway(settings)
    with closing(gateway.ledger.store):
        yield replace(seln, gateway=gateway)


def code(call, *args, **kwargs):
    with pytest.raises(Refusal) as refusal:
        call(*args, **kwargs)
    return refusal.value.code


def test_a_command_is_stored_with_ids_for_names_and_its_defaults_filled_in(seln):
    command = seln.do("boost", character="  mE", element="fire")["command"]

    assert (command["character"], command["steps"]) == ("mei", 1)


def test_a_repeated_key_gives_the_first_answer_even_on_another_process(seln, elsewhere):
    elsewhere.state()
    first = seln.call("send_command", ROLL, key="k")
    seln.do("void", entry=first["number"])
    last = seln.last

    assert seln.call("send_command", ROLL, key="k") == first
    assert elsewhere.call("send_command", dict(reversed(ROLL.items())), key="k") == first
    assert seln.last == last


def test_a_retry_is_answered_although_the_command_would_now_be_refused(seln):
    spend = {"type": "spend_charge", **FIRE}

    assert seln.call("send_command", spend, key="k", expect=4) == seln.call(
        "send_command", spend, key="k", expect=4
    )


def test_a_key_belongs_to_one_member_and_one_command(seln, ana):
    note = {"type": "note", "text": "Hello"}
    first = seln.call("send_command", note, key="k")

    assert ana.call("send_command", note, key="k")["number"] == first["number"] + 1
    assert code(seln.call, "send_command", ROLL, key="k") == "key_reused"


def test_a_write_whose_acknowledgement_was_lost_is_not_made_twice(seln, monkeypatch):
    store = seln.gateway.ledger.store

    def append_and_clash(writes):
        monkeypatch.undo()
        store.append(writes)
        raise Clash

    monkeypatch.setattr(store, "append", append_and_clash)

    assert seln.call("send_command", ROLL)["number"] == seln.last == 5


def test_of_two_racing_commands_that_expect_the_same_entry_one_wins(seln, elsewhere):
    def send(table):
        try:
            return table.call("send_command", ROLL, expect=4)["number"]
        except Refusal as refusal:
            return refusal.code

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(send, [seln, elsewhere] * 3), key=str) == [5, *["stale"] * 5]


def test_a_process_that_is_behind_neither_refuses_nor_accepts_on_what_it_last_saw(seln, elsewhere):
    elsewhere.state()
    seln.do("grant_bonus_ki", **FIRE)
    assert (
        len(event(elsewhere.do("challenge", **FIRE, bonus_ki=True), "challenge_rolled")["pool"])
        == 3
    )

    assert code(seln.do, "challenge", **FIRE, bonus_ki=True) == "no_bonus_ki"


def test_a_read_includes_what_another_process_has_acknowledged(seln, elsewhere):
    elsewhere.state()

    entry = seln.do("boost", **FIRE)

    assert elsewhere.state()["entry"] == entry["number"]
    assert elsewhere.entries(event="boost_applied") == [entry]


def test_a_batch_is_kept_all_or_none_and_names_the_command_at_fault(seln):
    spend = {"type": "spend_charge", **FIRE}

    with pytest.raises(Refusal) as refusal:
        seln.call("send_batch", [{"type": "boost", **FIRE}, spend, spend])

    assert (refusal.value.code, refusal.value.extras["index"], seln.last) == ("no_charge", 2, 4)


def test_a_batch_can_mend_its_own_entries_across_checkpoints(seln):
    rolls = [ROLL | {"dice": [3, 4]}] * 150
    mending = [
        {"type": "correct_roll", "entry": 5, "mistake": "missed_break"},
        {"type": "void", "entry": 70},
    ]

    entries = seln.call("send_batch", {"commands": rolls + mending}, key="k")["entries"]

    assert [entry["number"] for entry in entries] == list(range(5, 157))
    assert (seln.entry(5)["mended_by"], seln.entry(70)["voided_by"]) == ([155], 156)
    assert seln.call("send_batch", {"commands": rolls + mending}, key="k")["entries"] == entries


def test_the_server_does_not_roll_in_a_batch(seln):
    assert code(seln.call, "send_batch", [ROLL]) == "typed_dice_only"


@pytest.mark.parametrize(
    ("command", "status", "detail"),
    [
        (
            {"type": "boost", "character": "Mei", "element": "fier"},
            400,
            "element cannot be fier: it is one of air, earth, fire, water.",
        ),
        ({"type": "bost"}, 400, "Seln Alora has no command bost. Did you mean boost?"),
        ({"type": "admit_member", "role": "storyteller"}, 400, "has no command admit_member."),
        ({"type": "boost", **FIRE, "step": 2}, 400, "There is no field step. Did you mean steps?"),
        ({"type": "boost", "character": "Mei"}, 400, "element is missing."),
        ({"type": "boost", "element": "fire"}, 400, "boost needs a character."),
        (ROLL | {"difficulty": "15"}, 400, "difficulty must be a whole number, not text."),
        (ROLL | {"difficulty": 0}, 400, "difficulty must be at least 1."),
        (ROLL | {"label": ""}, 400, "label cannot be empty."),
        (ROLL | {"without": ["x"] * 21}, 400, "without must have at most 20 items."),
        (
            ROLL | {"bonuses": [{"valu": 1}]},
            400,
            "no field valu in item 1 of bonuses. Did you mean value?",
        ),
        ({"type": "note", "text": "\x1b[2J"}, 400, "text holds a character that cannot be shown"),
        (ROLL | {"label": "Leap\n"}, 400, "label holds a character that cannot be shown"),
        (ROLL | {"character": "Mai"}, 404, "There is no character called Mai. Did you mean Mei?"),
        (ROLL | {"dice": [7, 1]}, 422, "A d6 cannot show 7"),
        ({"type": "grade", "entry": 99, "difficulty": 1}, 404, "There is no entry 99."),
    ],
)
def test_bad_input_names_its_cause_and_records_nothing(seln, command, status, detail):
    fields = dict(command)
    problem = seln.refused(fields.pop("type"), **fields)

    assert detail in problem["detail"]
    assert problem["status"] == status
