"""A mended past must not turn a typed name to another thing."""

import pytest

from tests.services.test_amend import aura, played, refusal
from tests.support.table import Table

MEI = "create Mei air 8 water 8 earth 8 fire 8"
# The game, its opening, a line that makes a thing called {}, and one that names Ash.
NAMING = [
    ("seln", [MEI], "give Mei {}", "drop Mei Ash"),
    ("seln", [MEI], "give Mei {}", "drop Mei Ashs"),
    ("seln", [MEI], "give Mei {}", "equip Mei earth Ash"),
    ("seln", [MEI], "inflict Mei {}", "cure Mei Ash"),
    ("seln", [MEI], "inflict Mei {} 5", "treat Mei Ash 5"),
    ("seln", [MEI], "boon Mei {} +1", "remove boon Mei Ash"),
    ("seln", ["foe Ogre any 5"], "inflict on foe Ogre {}", "cure foe Ogre Ash"),
    ("seln", [], "prepare foe {} any 5", "summon Ash"),
    ("seln", [], "prepare foe {} any 5", "discard Ash"),
    ("seln", [], "prepare chain {} links Wall", "start chain Ash"),
    ("seln", [], "chain {} links Wall", "end chain Ash"),
    ("open-tale", [], "mark Bram {} 5", "remove mark Bram Ash"),
    ("alyria", [], "add descriptor Vane {}", "remove descriptor Vane Ash"),
    ("echelon", [], "skill Ira {} 3", "remove skill Ira Ash"),
]


def dependents(table, line):
    return {each["entry"]: each["text"] for each in refusal(table, line).extras["dependents"]}


@pytest.mark.parametrize(("system", "opening", "make", "use"), NAMING)
def test_an_entry_depends_on_what_its_name_meant_and_on_no_other(
    gateway, system, opening, make, use
):
    table = Table.create(gateway, system)
    create = table.loaded.codec.commands["create_character"].example
    played(table, "start session", *opening or [create])
    other = '"Ashs of Dawn"'
    ash, dawn, used = played(table, make.format("Ash"), make.format(other), use)

    why = "It would have meant Ashs of Dawn instead of Ash."
    assert dependents(table, f"void {ash}") == {used: why}
    table.say(f"void {dawn}")


def test_a_strike_depends_on_the_resistance_that_it_named(gateway):
    table = Table.create(gateway, "blows")
    lines = "create Ash hold 4", "start session", "opposition Vault with Trap 9"
    *_, vault, strike = played(table, *lines, "strike Ash Vault Trap mean")

    assert dependents(table, f"amend {vault} opposition Vault with Trapdoor 9") == {
        strike: "It would have meant Trapdoor instead of Trap."
    }


def test_filling_a_link_depends_on_the_link_that_it_named(seln):
    lines = "chain Vault links Wall", "add link Stair time", "add link Stairwell time"
    _, stair, _, filled = played(seln, *lines, "fill Mei Stair")

    assert list(dependents(seln, f"void {stair}")) == [filled]


def test_a_kept_entry_leaves_the_other_thing_alone_through_later_voids(seln):
    lines = "note First", "boon Mei Luck +1", 'boon Mei "Luck of Dawn" +1', "remove boon Mei Luck"
    played(seln, *lines, "void {1} dependents keep", "void {0}")

    assert list(seln.loaded.campaign.characters["mei"].boons) == ["Luck of Dawn"]


def test_an_adjustment_depends_on_the_value_that_it_found(seln):
    first, adjusted = played(seln, "inflict Mei Poison 5", "adjust Mei severity 2")

    assert list(dependents(seln, f"amend {first} inflict Mei Curse 5")) == [adjusted]


def test_starting_a_chain_does_not_depend_on_its_plans_links(seln):
    lines = "prepare chain Vault links Wall, Gate after Wall", "start chain Vault"
    played(seln, *lines, "amend {0} prepare chain Vault links Moat, Gate after Moat")


def test_like_restraints_on_a_foe_do_not_swap_names(seln):
    lines = "foe Ogre any 5", "restrain Ogre earth result 6", "restrain Ogre earth result 9"
    foe, first, second = played(seln, *lines)

    assert list(dependents(seln, f"void {first}")) == [second]

    seln.say(f"insert {foe} dependents keep restrain Ogre earth result 7")
    (ogre,) = seln.loaded.campaign.table.foes.values()
    assert sorted(held.difficulty for held in ogre.conditions.values()) == [6, 7, 9]


@pytest.fixture
def summoned(seln):
    """The entry that brought Bandits 2 and 3, whom a void has made Bandits 1 and 2."""
    lines = "prepare foe Bandit any 5 hits 3", "summon Bandit", "summon 2 Bandits"
    return played(seln, *lines, "note Next", "void {1}")[2]


ATTACK = {"type": "attack", "character": "Tao", "foe": "Bandit 2", "element": "fire"}
LINE = 'attack Tao "Bandit 2" fire dice 4 4 4'


@pytest.mark.parametrize("how", ["insert", "amend", "json"])
def test_a_command_put_into_the_past_goes_by_its_mended_names(seln, summoned, how):
    if how == "json":
        seln.do("insert", after=summoned, command={**ATTACK, "dice": [4, 4, 4]})
    else:
        seln.say(f"{how} {summoned + (how == 'amend')} {LINE}")

    foes = seln.loaded.campaign.table.foes.values()
    assert {foe.name: foe.taken for foe in foes} == {"Bandit 1": 0, "Bandit 2": 1}


@pytest.mark.parametrize("insert", [LINE, {**ATTACK, "dice": [4, 4, 4]}])
def test_a_what_if_goes_by_the_mended_names(seln, summoned, insert):
    reply = seln.what_if(insert=insert, after=summoned)

    assert "Bandit 2 takes a hit" in reply["inserted"]


def test_an_amended_insertion_has_the_names_from_before_it(seln):
    played(seln, "note First", "insert {0} rename Mei Lin", "amend {1} damage Mei 1")

    assert aura(seln) == [4, 5]
