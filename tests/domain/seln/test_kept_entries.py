"""A kept entry keeps its dice and outcome. Its Turn, and what expires, follow the mended past."""

import pytest

from kiledger.domain.core.refusals import Refusal
from tests.support.table import Table


@pytest.fixture
def table(gateway):
    """Session 1 starts in entry 5, and the next entry is number 6."""
    table = Table.create(gateway)
    cast = [f"create {name} air 8 water 8 earth 8 fire 8" for name in ("Mei", "Tao")]
    table.call("send_batch", [*cast, "foe Imp any 5 hits 9 attack 2d6", "start session"])
    return table


def play(table, *lines):
    for line in lines:
        table.say(line)


def rounds_left(table, who="Mei"):
    bearer = table.state()["foes"][0] if who == "Imp" else table.sheet(who)
    return {name: held.get("rounds") for name, held in bearer["conditions"].items()}


@pytest.mark.parametrize(
    ("who", "roll"),
    [
        ("Mei", "challenge Mei fire vs 5 dice 3 3"),
        ("Mei", "attack Mei Imp fire dice 3 3"),
        ("Imp", "foe attack Imp Mei fire dice 6 6"),
    ],
)
@pytest.mark.parametrize(
    ("was", "now", "left"),
    [("until next turn", "for 3 rounds", {"Dazed": 3}), ("for 3 rounds", "until next turn", {})],
)
def test_a_kept_roll_ends_only_what_now_lasts_until_its_turn(table, who, roll, was, now, left):
    play(table, "start encounter", f"inflict {who} Dazed {was}", "break Mei fire", roll)
    play(table, "void 8 dependents keep", f"amend 7 inflict {who} Dazed {now}")

    assert rounds_left(table, who) == left
    assert len(table.state()["encounter"]["acted"]) == 1


def test_a_kept_roll_takes_a_turn_in_an_encounter_that_now_goes_on(table):
    play(table, "start encounter", "end encounter", "inflict Mei Dazed until next turn")
    play(table, "boost Mei fire", "challenge Mei fire vs 5 dice 3 3", "void 9 dependents keep")
    play(table, "void 7")

    assert rounds_left(table) == {}


@pytest.mark.parametrize("who", ["Mei", "Imp"])
def test_a_kept_round_counts_down_what_is_there_now(table, who):
    play(table, f"inflict {who} Blinded for 3 rounds", "start encounter", "next round")
    play(table, "void 7 dependents keep", f"amend 6 inflict {who} Blinded for 5 rounds")
    assert rounds_left(table, who) == {"Blinded": 4}

    play(table, "void 10", "void 6")
    assert rounds_left(table, who) == {}


@pytest.mark.parametrize(
    ("end", "start"), [("turn Mei", 7), ("end encounter", 7), ("end scene", 5), ("end session", 5)]
)
@pytest.mark.parametrize(
    ("was", "now", "left"), [("until next turn", "", {"Dazed": None}), ("", "until next turn", {})]
)
def test_a_kept_ending_ends_what_is_timed_now(table, end, start, was, now, left):
    play(table, f"inflict Mei Dazed {was}", "start encounter", end)
    play(table, f"void {start} dependents keep", f"amend 6 inflict Mei Dazed {now}")

    assert rounds_left(table) == left


def test_a_kept_downtime_eases_the_severity_that_is_there_now(table):
    play(table, "inflict Mei Cut 2", "retire Tao", "void 7", "downtime 3 seasons convalescing Tao")
    play(table, "void 8 dependents keep", "amend 6 inflict Mei Cut 10")

    assert table.sheet("Mei")["conditions"]["Cut"]["severity"] == 7


@pytest.mark.parametrize(
    ("first", "second", "meant"),
    [
        ("inflict Mei Poison", "cure Mei Poison", "inflict Mei Poisoned"),
        ("inflict Imp Poison", "cure Imp Poison", "inflict Imp Poisoned"),
        ("inflict Mei Poison 2", "treat Mei Poison 2", "inflict Mei Poisoned 2"),
        ("give Mei Spear", "drop Mei Spear", "give Mei Axe"),
        ("give Mei Spear", "pass Mei Spear to Tao", "give Tao Spear"),
        ("give Mei Potion 2", "pass Mei Potion to Tao 2", "give Mei Potion"),
    ],
)
def test_what_would_act_on_nothing_cannot_be_kept(table, first, second, meant):
    play(table, first, second)

    with pytest.raises(Refusal, match="Entry 7 cannot be kept"):
        table.say(f"amend 6 dependents keep {meant}")


def test_a_kept_drop_unsyncs_nothing_else(table):
    play(table, "give Mei Spear +2", "give Mei Axe +1", "sync Mei earth Spear", "drop Mei Spear")
    play(table, "insert 8 dependents keep retire Mei", "amend 8 sync Mei earth Axe")

    assert table.sheet("Mei")["elements"]["earth"]["chakra"][0]["synced"]["name"] == "Axe"


@pytest.mark.parametrize(
    ("mending", "news"),
    [
        ("insert 6 attack Tao Ogre fire dice 5 5", "It would have brought the fall of Ogre."),
        ("amend 6 foe Ogre any 8 hits 1", "It would have brought the fall of Ogre."),
        ("amend 6 foe Ogre any 14 hits 2", "It would have come out otherwise: 10 failure."),
    ],
)
def test_a_roll_kept_with_another_pool_still_depends_on_its_foe(table, mending, news):
    play(table, "foe Ogre any 8 hits 2", "boost Mei fire", "attack Mei Ogre fire dice 5 5")
    play(table, "void 7 dependents keep", "insert 6 damage Mei 1")

    with pytest.raises(Refusal) as refused:
        table.say(mending)

    why = f"The pool would have been 2d8. {news}"
    assert refused.value.extras["dependents"] == [{"entry": 8, "text": why}]
    play(table, f"{mending} dependents keep", "insert 6 damage Tao 1")


BOOSTED = "note First", "boost Mei fire", "challenge Mei fire vs 12 dice 5 5"
CHAINED = (
    "chain Vault links Wall earth vs 8, Gate fire vs 8 after Wall",
    "take link Mei Wall dice 5 5",
    "take link Tao Gate dice 5 5",
)


@pytest.mark.parametrize(
    ("lines", "mending", "news"),
    [
        (BOOSTED, "insert 6 aid Tao Mei fire waive", "12 success"),
        (CHAINED, "insert 6 worsen Vault 5 links Gate", "10 failure"),
        (CHAINED, f"amend 6 {CHAINED[0].replace('fire vs 8', 'fire vs 15')}, Roof", "10 failure"),
    ],
)
def test_a_kept_refusal_hides_no_later_change(table, lines, mending, news):
    play(table, *lines, "void 7 dependents keep")

    with pytest.raises(Refusal) as refused:
        table.say(mending)

    [dependent] = refused.value.extras["dependents"]
    assert (dependent["entry"], news in dependent["text"]) == (8, True)


def test_a_kept_roll_is_not_named_for_a_return_to_how_it_was_played(table):
    play(table, "foe Ogre any 8 hits 2", "boost Mei fire", "attack Mei Ogre fire dice 5 5")
    play(table, "void 7 dependents keep", "amend 6 dependents keep foe Ogre any 9 hits 2")

    table.say("amend 10 foe Ogre any 8 hits 2")

    assert table.state()["foes"][1]["defenses"] == {"any": 8}


def test_leaving_a_link_is_not_kept_once_another_fills_it(table):
    play(table, "chain V links Watch participation, Wall", "take link Mei Watch", "leave link Mei")

    with pytest.raises(Refusal, match="Someone else fills the link Watch"):
        table.say("amend 7 dependents keep take link Tao Watch")


def test_a_kept_attack_is_corrected_by_its_defense_and_not_by_its_breaks(table):
    play(table, "break Mei fire 2", "foe attack Imp Mei fire dice 3 4", "void 6 dependents keep")

    with pytest.raises(Refusal, match="wrong difficulty, with the right Defense"):
        table.say("correct 7 incorrect break 2")
    assert "Defense 8. A miss" in table.say("correct 7 wrong difficulty 8")["text"]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("was", "now", "falls"), [(3, 2, True), (2, 3, False)])
def test_a_kept_attack_is_judged_on_its_foe_as_every_mending_has_left_it(
    table, order, was, now, falls
):
    play(table, f"foe Ogre any 8 hits {was}", "boost Mei fire", "attack Mei Ogre fire dice 5 5")
    play(table, *("void 7 dependents keep", f"amend 6 foe Ogre any 8 hits {now}")[::order])

    hit = table.say("insert 6 dependents keep attack Tao Ogre fire dice 5 5")

    assert ("Entry 8 stays as played" in hit["text"]) == falls


@pytest.mark.parametrize(
    ("lines", "mending", "named"),
    [
        (
            "foe Ogre any 8; attack Mei Ogre fire dice 5 5;"
            "insert 6 dependents keep wound Mei fire 30; amend 8 wound Mei fire 40",
            "amend 6 foe Ogre any 15",
            7,
        ),
        (
            "challenge Tao air vs 5 dice 2 2; correct 6 wrong dice 5 5; boost Mei fire;"
            "challenge Mei fire against 6 dice 3 3; void 8 dependents keep",
            "void 7",
            9,
        ),
        (
            "foe Ogre any 8 hits 3; boost Mei fire; attack Mei Ogre fire dice 5 5;"
            "insert 7 dependents keep attack Mei Ogre fire dice 5 5",
            "amend 6 foe Ogre any 8 hits 2",
            8,
        ),
        (
            "chain V links A earth vs 8; boost Mei earth; take link Mei A dice 5 5;"
            "void 7 dependents keep",
            "amend 6 chain V links A water vs 18",
            8,
        ),
    ],
)
def test_however_a_roll_came_to_be_kept_it_depends_on_what_it_was_against(
    table, lines, mending, named
):
    play(table, *lines.split(";"))

    with pytest.raises(Refusal) as refused:
        table.say(mending)

    assert [each["entry"] for each in refused.value.extras["dependents"]] == [named]


def test_a_kept_answer_closes_the_call_that_was_amended(table):
    play(table, "call Mei fire vs 8", "answer Mei dice 5 5", "call Tao air vs 9")

    play(table, "amend 6 dependents keep call Mei fire vs 14")
    play(table, "amend 9 dependents keep call Mei fire vs 15")

    assert [call["call"] for call in table.state()["calls"]] == [8]
