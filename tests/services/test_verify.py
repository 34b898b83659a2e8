import sqlite3
from contextlib import closing

import pytest

from kiledger.domain.core.refusals import Malformed, Refusal
from kiledger.services.archiving import verify
from tests.support.exports import Forgery, verified

FIRE = {"character": "Mei", "element": "fire", "difficulty": 9}


@pytest.fixture
def played(seln, ana):
    """Entry 7 is a server roll at a hidden Difficulty, 8 reveals it, and 9 ends the Session."""
    seln.do("reveal", entry=seln.do("challenge", **FIRE, secrecy="hidden_difficulty")["number"])
    assert seln.do("end_session")["number"] == 9
    return seln


@pytest.fixture
def forgery(played, ana):
    return Forgery(ana.call("export_campaign"))


def failure(forgery):
    return verified(forgery.signed())["failure"]["text"]


def test_it_says_what_it_checked_and_what_it_could_not(played, ana):
    played.do("start_session")
    played.do("challenge", **FIRE, secrecy="hidden_outcome")
    typed = played.do("challenge", **FIRE, dice=[1, 2])["number"]
    played.do("settle_mistake", entry=typed, fault="player", size="small")
    played.do("note", text="The ferryman lies", private=True)

    his, hers = played.call("verify_campaign"), ana.call("verify_campaign")

    assert his["checked"] == hers["checked"] == {"entries": 14, "dice": 2, "seeds": 1, "secrets": 1}
    shared = {"seed_in_use": 2, "seed_left_behind": 0, "typed_dice": 2, "secrets": 1}
    assert his["unchecked"] == shared | {"secret_dice": 1, "sealed": 0}
    assert hers["unchecked"] == shared | {"secret_dice": 0, "sealed": 1}
    assert hers["caveats"][0].startswith("2 server dice from the seed in use")


def test_a_die_forged_in_its_throw_and_its_event_fails_against_the_seed(forgery):
    roll = forgery.public[7]
    face = roll["throws"][0]["dice"][1] % 6 + 1
    roll["throws"][0]["dice"][1] = roll["events"][0]["dice"][1] = face

    assert failure(forgery).startswith(f"Entry 7 fails: a d6 shows {face} where its seed gives")


def test_an_event_cannot_show_other_dice_than_were_thrown(forgery):
    dice = forgery.public[7]["events"][0]["dice"]
    dice[0] = dice[0] % 6 + 1

    assert failure(forgery) == "Entry 7 fails: challenge_rolled shows dice that were not thrown."


@pytest.mark.parametrize("excuse", [{"dice_from": "table"}, {"secret": True}, {"pool": [0, 6]}])
def test_a_server_roll_cannot_be_excused_from_its_seed(forgery, excuse):
    forgery.public[7]["throws"][0] |= excuse

    assert failure(forgery).startswith("Entry 7 fails")


@pytest.mark.parametrize("seed", ["00" * 32, "not hex"])
def test_another_seed_than_the_one_committed_to_fails(forgery, seed):
    forgery.events("seed_revealed")[0][1]["seed"] = seed

    assert failure(forgery).startswith("Entry 9 fails: the seed that it reveals is not the one")


def test_a_seed_cannot_be_dropped_unrevealed(forgery):
    forgery.public[9]["events"].remove(forgery.events("seed_revealed")[0][1])

    assert failure(forgery) == "Entry 9 fails: it drops the seed in use without revealing it."


def test_a_revealed_seed_cannot_be_committed_to_again(forgery):
    (_, first), (_, second) = forgery.events("seed_committed")
    second["commitment"] = first["commitment"]

    assert failure(forgery) == "Entry 9 fails: it commits to a seed that was used before."


@pytest.mark.parametrize(
    ("type", "change"),
    [
        ("secret_revealed", {"value": 12}),
        ("secret_revealed", {"of": 6}),
        ("secret_revealed", {"salt": ""}),
        ("roll_revealed", {"difficulty": 12}),
    ],
)
def test_a_forged_reveal_fails(forgery, type, change):
    forgery.events(type)[0][1].update(change)

    assert failure(forgery).startswith("Entry 8 fails")


def test_a_hidden_difficulty_that_was_openly_corrected_may_differ_from_its_commitment(seln, ana):
    number = seln.do("challenge", **FIRE, secrecy="hidden_difficulty")["number"]
    seln.do("correct_roll", entry=number, mistake="wrong_difficulty", value=12)
    seln.do("reveal", entry=number)

    assert ana.call("verify_campaign")["ok"]


def test_the_storytellers_part_cannot_hold_other_secrets_or_dice(played):
    secrets, dice = (Forgery(played.call("export_campaign")) for _ in range(2))
    secrets.private[7]["secrets"][0]["value"] = 12
    dice.private[7] |= {"throws": [], "events": []}

    assert failure(secrets) == "Entry 7 fails: its secrets are not the ones that it commits to."
    assert failure(dice) == "Entry 7 fails: the table was shown other dice than the Storyteller."


def test_what_waits_for_a_reveal_is_checked_from_a_file_too(played, monkeypatch):
    in_memory = played.call("verify_campaign")
    monkeypatch.setattr(verify, "IN_MEMORY", 1)

    assert played.call("verify_campaign") == in_memory


def test_only_a_noted_hash_shows_a_record_that_was_written_anew(played, forgery):
    noted = {number: played.entry(number)["hash"] for number in (4, 5)}
    forgery.public[5]["time"] = forgery.public[4]["time"]

    assert verified(forgery.signed())["ok"]
    assert verified(forgery.signed(), noted[4])["head"] == 4
    assert "no entry has the hash" in verified(forgery.signed(), noted[5])["failure"]["text"]


def test_a_noted_hash_may_be_cut_to_sixteen_digits(played):
    hash = played.entry(7)["hash"]

    assert played.call("verify_campaign", head=f" {hash[:16].upper()}…")["head"] == 7
    for head in (hash[:15], "", "z" * 64):
        with pytest.raises(Malformed, match="16 digits"):
            played.call("verify_campaign", head=head)


@pytest.mark.parametrize(("old", "new"), [(b'"Ana"', b'"Eve"'), (b'"player"', b'"bot"')])
def test_a_change_to_the_first_line_fails(played, old, new):
    found = verified(played.call("export_campaign").replace(old, new, 1))

    assert (found["ok"], found["failure"]["entry"]) == (False, None)


def test_a_line_without_end_is_not_read_for_ever(played):
    def endless():
        yield played.call("export_campaign").splitlines(keepends=True)[0]
        while True:
            yield b"x" * 1_000_000

    assert verify.verify_export(verify.Export(endless())).failure.entry == 1


def test_a_later_format_is_refused_as_such():
    with pytest.raises(Refusal, match=r"format version 2.*upgrade kiledger"):
        verified(b'{"format": "kiledger-export", "version": 2, "more": "than we know"}\n')


MISSPELT = "CAST(replace(state, 'Tao', 'Tau') AS BLOB)"


@pytest.mark.parametrize(
    ("statement", "entry"),
    [
        (f"UPDATE events SET state = {MISSPELT} WHERE originator_id = :id", 3),
        ("UPDATE events SET state = CAST(state AS TEXT) WHERE originator_id = :id", 1),
        ("UPDATE events SET state = 7 WHERE originator_id = :id AND originator_version = 4", 4),
        ("DELETE FROM events WHERE originator_id = :id AND originator_version = 5", 5),
        (f"UPDATE events SET state = {MISSPELT} WHERE originator_id = :tao", 3),
        ("DELETE FROM events WHERE originator_id = :mei AND originator_version = 2", 6),
        ("UPDATE events SET state = x'ff' WHERE originator_id = :mei", 2),
        (
            "INSERT INTO events (originator_id, originator_version, topic, state)"
            " SELECT originator_id, 2, topic, state FROM events WHERE originator_id = :tao",
            3,
        ),
    ],
)
def test_on_the_store_it_names_the_entry_that_was_meddled_with(played, settings, statement, entry):
    streams = {"id": played.id, "mei": f"{played.id}/mei", "tao": f"{played.id}/tao"}
    with closing(sqlite3.connect(settings.store)) as database, database:
        assert database.execute(statement, streams).rowcount

    assert played.call("verify_campaign")["failure"]["entry"] == entry
