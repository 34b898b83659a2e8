import time

import pytest

from kiledger.services.auditing import search_index


@pytest.fixture
def in_tokyo():
    """There, the seeded evening of 1 March is the morning of the 2nd."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "JST-9")
        time.tzset()
        yield
    time.tzset()


def test_one_command_finds_a_roll_in_a_campaign_never_searched(kiledger, seln, monkeypatch):
    monkeypatch.setattr(search_index, "STEP", 64)
    seln.say('challenge Tao earth vs 9 dice 4 4 4 to "climb the cliff"')
    seln.call("send_batch", ["note Tao sees the cliff"] * 130)

    heading, row = kiledger("log --search 'when Tao climbed the cliff'").splitlines()

    assert heading.startswith("Session 1, Scene 1")
    assert row.startswith("    5  Tao challenges Earth (climb the cliff)")
    assert row.endswith("(Storyteller)")
    assert kiledger("log --rolled") == f"{heading}\n{row}\n"
    assert "--search goes with --csv" in kiledger.fails("export --search cliff")


def test_a_search_that_finds_nothing_shows_the_closest(kiledger, seln):
    seln.say('challenge Tao earth vs 9 dice 4 4 4 to "climb the cliff"')

    told, _, row = kiledger("log --search 'Tao scaled the cliff'").splitlines()

    assert told == "No entry has all of those words. The closest:"
    assert row.startswith("    5  Tao challenges Earth (climb the cliff)")
    assert kiledger("log --search 'dragon hoard'") == "No entry matches.\n"


def test_headings_and_dates_are_in_the_readers_time_zone(kiledger, in_tokyo):
    assert "Session 1, Scene 1  Mon 2026-03-02 04:04 JST" in kiledger("log --since 2026-03-02")
    assert kiledger("log --until 2026-03-01") == "No entry matches.\n"
    assert len(kiledger.json("log --until '2026-03-02 04:02'")["entries"]) == 2
    assert "soon is not a date" in kiledger.fails("log --since soon")
