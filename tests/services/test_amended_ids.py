"""An amendment keeps the ids of what it replaces, and no entry is kept whose effect is lost."""

import pytest

from tests.services.test_amend import played, refusal

KI = "air 8 water 8 earth 8 fire 8"
VAULT = "chain Vault links Wall earth vs 8"


def foes(table):
    return {foe.id: (foe.name, foe.taken) for foe in table.loaded.campaign.table.foes.values()}


def test_a_renamed_chain_keeps_its_play_through_later_voids(seln):
    lines = "note First", VAULT, "take link Mei Wall dice 5 4"
    tower = "amend {1} dependents keep chain Tower links Wall earth vs 12"
    played(seln, *lines, tower, "void {0}")

    (chain,) = seln.loaded.campaign.table.chains.values()
    assert (chain.name, chain.links[0].state) == ("Tower", "passed")


@pytest.mark.parametrize(
    ("first", "meant", "names"),
    [
        ("summon Bandit", "summon 2 Bandits", ["Bandit 1", "Bandit 2"]),
        ("summon 2 Bandits", "summon Bandit", ["Bandit"]),
        ("foe Bandat any 5 hits 2", "foe Bandit any 5 hits 2", ["Bandit"]),
        ('foe "Bandit 2" any 5 hits 2', "summon 2 Bandits", ["Bandit 1", "Bandit 2"]),
    ],
)
def test_an_amended_foe_keeps_its_id_and_its_hits(seln, first, meant, names):
    note, _, came = played(seln, "note First", "prepare foe Bandit any 5 hits 2", first)
    id, *_ = foes(seln)
    played(seln, f"attack Mei {id} fire dice 4 4", f"amend {came} {meant}", f"void {note}")

    assert foes(seln)[id] == (names[0], 1)
    assert sorted(name for name, _ in foes(seln).values()) == names


def test_an_amended_character_keeps_their_id_and_their_play(seln):
    lines = "note First", f"create Kia {KI}", "damage Kia 1"
    played(seln, *lines, f"amend {{1}} create Kai {KI}", "void {0}")

    kai = seln.loaded.campaign.characters["kia"]
    assert (kai.name, kai.counters["aura"]) == ("Kai", 4)


@pytest.mark.parametrize("meant", ["foe Ogre any 5 hidden", "summon 2 Ogres hidden"])
def test_what_is_amended_to_be_hidden_has_no_name_in_its_id(seln, meant):
    played(seln, "prepare foe Ogre any 5", "summon Ogre", f"amend {{1}} {meant}")

    assert all(id.startswith("unseen") for id in foes(seln))


def test_a_hidden_foe_keeps_its_id_among_more(seln):
    _, came = played(seln, "prepare foe Ogre any 5", "summon Ogre hidden")
    (id,) = foes(seln)

    seln.say(f"amend {came} summon 2 Ogres hidden")

    assert id in foes(seln)


@pytest.mark.parametrize(
    "mending", ["void {} dependents keep", "amend {} dependents keep chain Vault links Gate"]
)
@pytest.mark.parametrize(
    "line", ["take link Mei Wall dice 5 4", "worsen Vault 2 links Wall", "add link Pit after Wall"]
)
def test_play_on_a_link_that_is_gone_cannot_be_kept(seln, line, mending):
    chain, _ = played(seln, VAULT, line)

    assert refusal(seln, mending.format(chain)).code == "cannot_keep"


def test_a_link_whose_name_is_taken_cannot_be_kept(seln):
    chain, _ = played(seln, VAULT, "add link Pit time")

    assert refusal(seln, f"insert {chain} dependents keep add link Pit").code == "cannot_keep"


def test_easing_a_condition_that_is_gone_cannot_be_kept(seln):
    poison, _ = played(seln, "inflict Mei Poison 5", "treat Mei Poison 2")

    refused = refusal(seln, f"amend {poison} dependents keep inflict Mei Venom 5")
    assert refused.code == "cannot_keep"
