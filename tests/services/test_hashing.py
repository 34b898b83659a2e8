import hmac
from collections import Counter

from kiledger.services.engine import hashing
from tests.support.table import event

FIRE = {"character": "Mei", "element": "fire"}


def test_every_face_has_the_same_number_of_draws_and_the_rest_are_drawn_again(monkeypatch):
    def digest(key, message, name):
        entry, _, attempt = message.split(b":")
        return int(entry).to_bytes(2) if attempt == b"0" else asked_again.append(1) or b"\0\0"

    monkeypatch.setattr(hmac, "digest", digest)
    asked_again = []

    faces = Counter(hashing.seeded_face("00", draw, 0, 10) for draw in range(65536))

    assert len(asked_again) == 6
    assert faces == Counter(dict.fromkeys(range(1, 11), 6553)) + Counter({1: 6})


def test_a_sessions_end_reveals_the_seed_that_was_committed_before_its_rolls(seln):
    committed = event(seln.entry(1), "seed_committed")["commitment"]
    roll = seln.do("challenge", **FIRE)

    ended = seln.do("end_session")

    seed = event(ended, "seed_revealed")["seed"]
    assert (
        hashing.seed_commitment(seed) == committed != event(ended, "seed_committed")["commitment"]
    )
    dice = [hashing.seeded_face(seed, roll["number"], index, 6) for index in range(2)]
    assert event(roll, "challenge_rolled")["dice"] == dice


def test_no_reply_and_no_entry_holds_the_seed_in_use(seln):
    seln.do("challenge", **FIRE)
    loaded = seln.loaded

    assert (
        loaded.seed
        not in f"{seln.entries()}{seln.state()}{list(loaded.journal.stored(0))}{loaded!r}"
    )
