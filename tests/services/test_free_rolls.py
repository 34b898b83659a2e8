"""The free roll, as it is typed at a table of each game."""

import pytest

from kiledger.domain.core.refusals import Refusal
from kiledger.domain.games import SYSTEMS
from kiledger.services.shorthand import grammar_of
from tests.support.exports import Forgery, verified
from tests.support.table import Table, holds

# What other dice tools take, and how it is recorded here: the notation, and any label.
TAKEN = {
    "d20": "1d20",
    "1d20+5": "1d20+5",
    "1d20 + 5": "1d20+5",
    "1D20 -1": "1d20-1",
    "1d20 + -1": "1d20-1",
    "2d6 + 1d4 + 3": "2d6+1d4+3",
    "2 d 6": "2d6",
    "d%": "1d100",
    "1d100": "1d100",
    "4d6kh3": "4d6kh3",
    "4d6 kh3": "4d6kh3",
    "4d6k3": "4d6kh3",
    "4d6dl1": "4d6kh3",
    "4d6d1": "4d6kh3",
    "3d8dh1": "3d8kl2",
    "2d20kh": "2d20kh1",
    "2d20kl1+3": "2d20kl1+3",
    "(2d6+3)*2": "2d6x2+6",
    "2xd6": "1d6x2",
    "3d6 x 10 gold": "3d6x10 gold",
    "1d20+5 # Stealth, 2nd try": "1d20+5 Stealth, 2nd try",
    "1d20+5 #stealth": "1d20+5 stealth",
    "1d8+2d6 sneak attack": "1d8+2d6 sneak attack",
    "1d20+5 to hit": "1d20+5 hit",
    "d20 for initiative": "1d20 initiative",
    "2d6 [fire]": "2d6 fire",
    '1d20 "with advantage"': "1d20 with advantage",
}
REFUSED = {
    "Exploding": ("3d6!", "3d6 !", "3d6!!", "d6!p", "3d6e6", "1d6x", "3d6 exploding"),
    "Rerolls": ("2d6r1", "2d6ro<2", "4d6rr1"),
    "Success counts": ("5d10>7", "5d10 >= 8", "6d6cs>4", "10d10 t7", "1d20+5 vs 15", "d20 dc 15"),
    "Fudge": ("4dF", "4df+1"),
    "Advantage is written": ("1d20 adv", "1d20+5 with disadvantage"),
    "Keep and drop are written": ("4d6 drop lowest", "4d6-L", "2d20 take the higher"),
    "Repeated": ("6 4d6kh3", "6#4d6kh3", "1d6 twice"),
    "braces": ("{1d20,1d20}kh1",),
    "label inside": ("2d6[fire]+1d4[cold]",),
    "Inline": ("[[1d20]]",),
    "Division": ("1d6/2",),
    "Functions": ("floor(1d6/2)",),
    "minimum": ("4d6mi2",),
    "Sorting": ("8d6s",),
    "from a sheet": ("1d20+@str", "1d20 + dex"),
    "Arithmetic": ("1d20 plus five",),
    "looks like a bonus": ("1d20 to hit +5",),
    "before the #": ("1d20 # secret", "1d20 # dice 7"),
}

pytestmark = pytest.mark.parametrize("system", SYSTEMS)


@pytest.fixture
def table(gateway, system):
    """A running Session, with a character called Kit."""
    table = Table.create(gateway, system)
    table.say(grammar_of(system).help("create").example)
    table.do("rename_character", character=table.state()["characters"][0]["id"], name="Kit")
    table.do("start_session")
    return table


def rolled(table, line):
    return table.say(line)["events"][0]


def test_everyday_notation_is_recorded_as_it_was_meant(table):
    rolls = {text: rolled(table, f"/r {text}") for text in TAKEN}

    assert {t: f"{r['expression']} {r['label'] or ''}".strip() for t, r in rolls.items()} == TAKEN


def test_what_is_left_out_is_refused_by_name(table):
    before = table.last
    for name, texts in REFUSED.items():
        for text in texts:
            with pytest.raises(Refusal, match=name):
                table.say(f"roll {text}")
    assert table.last == before


def test_typed_faces_are_all_recorded_and_only_the_kept_ones_count(table):
    told = table.say("roll 4d6kh3 Kit might dice 6 1 4 4")["text"]

    assert told == "Kit rolls (might): 4d6kh3 (6, 1, 4, 4) = 14."
    assert rolled(table, "roll 2d% dice 07 00")["dice"] == [7, 100]


def test_a_player_rolls_for_their_own_character_and_not_in_secret(table):
    ana = table.admit("Ana")
    table.do("hand_over", character="Kit", player="Ana")

    for line in ("roll d6 dice 2", "roll Kit d6 dice 2", "Kit rolls d6 dice 2"):
        assert ana.say(line)["text"] == "Kit rolls: 1d6 (2) = 2."
    assert ana.preview("free_roll", expression="2d2kh")["results"] == {"1": "1/4", "2": "3/4"}
    with pytest.raises(Refusal, match="Storyteller"):
        ana.say("roll d6 secret")


@pytest.mark.parametrize("line", ["roll secret d20 weather", "roll d20 weather gm only"])
def test_a_secret_roll_is_sealed_until_it_is_revealed(table, line):
    ana, number = table.admit("Ana"), table.say(line)["number"]
    assert "weather" not in str(ana.entries())

    table.do("reveal", entry=number)

    assert "weather" in str(ana.entries())


def test_a_free_roll_verifies_and_a_forged_result_does_not(table):
    roll = table.say("roll 4d6kh3+1 # might")
    table.say("roll d20")
    table.say("undo")
    table.do("end_session")
    assert table.call("verify_campaign", rules=True)["ok"]

    forgery = Forgery(table.call("export_campaign"))
    _, event = forgery.events(roll["events"][0]["type"])[0]
    event["result"] += 1

    found = verified(forgery.signed(), rules=True)
    assert holds({"ok": False, "failure": {"entry": roll["number"]}}, found)
