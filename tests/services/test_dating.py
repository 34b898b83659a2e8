"""A clock that is far out is warned of, since no entry is dated before the one that it follows."""

from datetime import datetime, timedelta


def test_a_clock_far_ahead_is_warned_of_then_and_after_it_is_set(seln, gateway, caplog):
    def note_at(time):
        gateway.ledger.world.now = lambda: time
        return seln.call("say", {"text": "note Hello"})

    start = datetime.fromisoformat(seln.entry(4)["time"])
    assert "notice" not in note_at(start + timedelta(days=365))
    assert "notice" not in note_at(start + timedelta(days=365, minutes=-5))
    assert not caplog.records

    ahead, after = note_at(start + timedelta(days=4365)), note_at(start + timedelta(days=366))

    assert "4,000 days after the entry before it" in ahead["notice"]
    assert f"dated {ahead['time']}, like the entry before it" in after["notice"]
    assert [record.message for record in caplog.records] == [ahead["notice"], after["notice"]]
    assert "notice" not in seln.entry(ahead["number"])
