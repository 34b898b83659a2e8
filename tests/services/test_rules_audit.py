"""`verify --rules` catches what a chain of hashes that was made anew cannot show."""

import pytest

from kiledger.domain.games import SYSTEMS
from kiledger.domain.seln import charge, consequences, foes
from kiledger.domain.seln.ki_mistakes import CorrectRoll
from tests.support.exports import Forgery, verified
from tests.support.moves import Troupe
from tests.support.shell import Shell


def forged(table, type, **changes):
    """An export with the last event of a type changed, and that event's entry."""
    forgery = Forgery(table.call("export_campaign"))
    number, event = forgery.events(type)[-1]
    event |= changes
    return forgery.signed(), number


def audited(table):
    return table.call("verify_campaign", rules=True)


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"outcome": "flourish"}, "It records 2d6, 6, flourish, where the rules give 2d6, 6, fail"),
        ({"result": 12, "bonus": 8}, "It records 2d6, 12, failure, where"),
        ({"label": "Another"}, "Its challenge_rolled is not what the rules give."),
    ],
)
def test_a_forged_roll_passes_the_hashes_and_not_the_rules(seln, changes, told):
    seln.say("challenge Mei fire vs 10 dice 2 2")
    export, number = forged(seln, "challenge_rolled", **changes)

    found = verified(export, rules=True)

    assert verified(export)["ok"]
    assert (found["ok"], found["failure"]["entry"]) == (False, number)
    assert told in found["text"]


def test_every_entry_that_breaks_the_rules_is_listed(seln):
    for line in ("boost Mei fire", "challenge Mei fire dice 8 8", "damage Tao 1"):
        seln.say(line)
    forgery = Forgery(seln.call("export_campaign"))
    forgery.events("boost_applied")[0][1]["element"] = "air"

    broken = verified(forgery.signed(), rules=True)["rules"]["broken"]

    assert [finding["entry"] for finding in broken] == [5, 6]
    assert broken[1]["text"] == "The rules refuse it: The pool would have been 2d6."


def test_typed_dice_must_be_those_of_the_command(seln):
    seln.say("challenge Mei fire dice 1 1")
    forgery = Forgery(seln.call("export_campaign"))
    forgery.private[5]["command"]["dice"] = [6, 6]

    assert "not those that its command gave" in verified(forgery.signed(), rules=True)["text"]


def test_a_void_that_gives_more_than_it_should_is_caught(seln):
    seln.say("damage Mei 1")
    seln.say("undo")
    change = {"path": ["counters", "aura"], "before": 4, "after": 50}
    export, number = forged(seln, "restated", changes=[change])

    assert verified(export, rules=True)["failure"]["entry"] == number


def test_the_table_cannot_be_told_another_story_than_the_storyteller(seln):
    seln.say("challenge Mei fire vs 10 hidden difficulty dice 2 2")
    export, _ = forged(seln, "challenge_rolled", outcome="success")

    assert "The table was told something else" in verified(export, rules=True)["text"]


def test_the_tables_view_checks_the_sums_and_says_what_it_cannot(seln, ana):
    seln.say("challenge Mei fire vs 10 hidden difficulty dice 2 2")
    seln.say("challenge Mei fire vs 10 dice 2 2")

    found = audited(ana)

    assert [found["rules"][name] for name in ("decided", "rejudged", "unchecked")] == [0, 1, 1]
    assert "takes the Storyteller's view" in found["caveats"][1]
    assert not verified(forged(ana, "challenge_rolled", result=12)[0], rules=True)["ok"]


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_table_catches_a_forged_result_in_every_game(gateway, system):
    troupe = Troupe(gateway, system, 0)
    played = (troupe.ana.entry(troupe.step()["number"]) for _ in range(200))
    seen = next(e for e in played if e["throws"] and any(roll["outcome"] for roll in e["rolls"]))
    forgery = Forgery(troupe.ana.call("export_campaign"))
    roll = next(e for e in forgery.public[seen["number"]]["events"] if "outcome" in e)
    for figure in roll.keys() & {"result", "score", "successes"}:
        roll[figure] += 1
    if "totals" in roll:
        roll["totals"]["targets"] += 1

    assert verified(forgery.signed(), rules=True)["failure"]["entry"] == seen["number"]


def test_a_correction_by_release_1_0s_ruling_is_listed_and_is_no_failure(seln, monkeypatch):
    seln.say("challenge Mei fire vs 9 dice 5 5")
    seln.say("spend Mei fire")
    with monkeypatch.context() as earlier:
        earlier.setattr(
            consequences,
            "_recharge",
            lambda play, _, id, element, roll: charge.flourish(play.character(id), element, roll),
        )
        number = seln.say("correct 5 missed boost")["number"]

    found = audited(seln)

    assert found["ok"]
    assert [finding["entry"] for finding in found["rules"]["earlier"]] == [number]
    export, _ = forged(seln, "flourish_charge_gained", character="tao")
    assert not verified(export, rules=True)["ok"]


def test_release_1_0s_void_of_a_hit_and_its_players_mending_are_listed(seln, ana, monkeypatch):
    seln.say("foe Ogre any 5 hits 2")
    first, _ = (seln.say("attack Tao Ogre earth dice 2 2 2")["number"] for _ in range(2))
    seln.say("end scene")
    roll = ana.say("challenge fire dice 1 1")["number"]
    seln.say(f"correct {roll} missed break")
    with monkeypatch.context() as earlier:
        earlier.setattr(foes.FoeHit, "upshot", lambda *_: None)
        earlier.setattr(CorrectRoll, "permit", lambda *_: None)
        made = ana.say(f"correct {roll} wrong dice dice 6 6"), seln.say(f"void {first}")

    found = audited(seln)

    assert found["ok"]
    assert [f["entry"] for f in found["rules"]["earlier"]] == [entry["number"] for entry in made]


def test_the_command_line_names_the_entries_and_exits_with_1(seln, tmp_path):
    seln.say("damage Mei 1")
    (file := tmp_path / "forged.jsonl").write_bytes(forged(seln, "damage_taken", from_aura=0)[0])

    plain, strict = (Shell({}).run(f"verify {file} {flag}") for flag in ("", "--rules"))

    assert (plain.exit_code, strict.exit_code) == (0, 1)
    assert "- Entry 5: Its damage_taken is not what the rules give." in strict.stdout
