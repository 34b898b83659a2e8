"""A reveal tells the secret that it was made for: all of it, and no other."""

import pytest

from kiledger.domain.common import reveal
from tests.support.exports import Forgery, verified

KI = "air 8 water 8 earth 8 fire 8"


def play(table, *lines):
    """Say each line, where `{0}` is the entry of the first. Gives the entries' numbers."""
    numbers = []
    for line in lines:
        numbers.append(table.say(line.format(*numbers))["number"])
    return numbers


def check_audit(*views):
    for view in views:
        found = view.call("verify_campaign", rules=True)
        assert (found["ok"], found["rules"]["earlier"]) == (True, []), found["text"]


WRAITH = "foe Wraith fire 12 hidden hidden defenses", "change defense Wraith fire 2"


def test_revealing_an_amended_foe_shows_it_and_not_its_defenses(seln, ana):
    amendment = "amend {0} foe Wraith fire 13 hidden hidden defenses"

    *_, told = play(seln, *WRAITH, amendment, "reveal {2}")

    assert ana.entry(told)["text"] == "Wraith steps into view."
    check_audit(seln, ana)


def test_revealing_an_amended_roll_tells_nothing_of_what_it_replaced(seln, ana):
    amendment = "amend {1} challenge Mei fire vs 13 hidden difficulty dice 4 4"

    *_, roll, told = play(seln, *WRAITH, amendment, "reveal {2}")

    assert ana.entry(told)["text"] == f"Revealed: Mei's 10 in entry {roll} was against 13. Failure."


def test_revealing_a_void_does_not_tell_what_it_restated(seln, ana):
    _, change, void, told = play(seln, *WRAITH, "void {1} because a slip", "reveal {2}")

    expected = f"Entry {void} is revealed. Entry {change} is voided (a slip)."
    assert ana.entry(told)["text"] == expected


@pytest.mark.parametrize("line", ["foe attack Wraith Mei earth", "next round", "end scene"])
def test_revealing_an_open_entry_names_no_hidden_foe(seln, ana, line):
    foe = "foe Wraith any 9 hidden attack 2d6"
    *_, last = play(seln, foe, "start encounter", "inflict Wraith Dazed for 1 round", line)

    assert seln.refused("reveal", entry=last)["code"] == "nothing_hidden"


def test_revealing_a_correction_keeps_another_rolls_difficulty(seln):
    rival = "challenge Tao fire against entry {0} penalty 3 hidden difficulty"
    *_, last = play(seln, "challenge Mei fire dice 3 3", rival, "correct {0} missed boost")

    assert seln.refused("reveal", entry=last)["code"] == "nothing_hidden"


def test_release_1_0s_account_is_listed_and_any_other_is_a_failure(seln, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(reveal, "_withheld", lambda _, entry: entry.events)
        *_, told = play(seln, *WRAITH, "void {1}", "reveal {2}")

    found = seln.call("verify_campaign", rules=True)

    assert (found["ok"], [f["entry"] for f in found["rules"]["earlier"]]) == (True, [told])
    forgery = Forgery(seln.call("export_campaign"))
    forgery.events("entry_revealed")[-1][1]["account"] = "Something else."
    assert not verified(forgery.signed(), rules=True)["ok"]
