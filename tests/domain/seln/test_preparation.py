import pytest

from kiledger.domain.core.refusals import Refusal


def names(place):
    return [foe["name"] for foe in place.state()["foes"]]


def test_all_preparation_is_sealed_until_it_is_put_on_the_table(seln, ana):
    seln.say("end session")
    first = seln.last + 1
    seln.say("prepare foe Bandit any 9")
    seln.say("prepare chain Vault links Wall earth vs 10")
    seln.say("add link Lock air vs 12 after Wall")
    seln.say("prepare call Mei earth vs 11 hidden difficulty to shift the boulder")
    plans = ("bestiary", "prepared_chains", "prepared_calls")
    assert [len(seln.state()[key]) for key in plans] == [1, 1, 1]
    assert [ana.state()[key] for key in plans] == [[], [], []]
    assert {entry["type"] for entry in ana.entries(after=first - 1)} == {"sealed"}

    seln.call("send_batch", ["start session", "start chain Vault", "post boulder"])

    assert [link["name"] for link in ana.state()["chains"][0]["links"]] == ["Wall", "Lock"]
    assert len(ana.entry(seln.last)["commitments"]) == 1
    assert "Earth (shift the boulder)" in ana.say("answer dice 6 6")["text"]
    assert [len(seln.state()[key]) for key in plans] == [1, 0, 0]


def test_copies_are_numbered_on_from_those_on_the_table(seln):
    seln.say("prepare foe Bandit any 9")
    seln.say("summon Bandit")
    assert names(seln) == ["Bandit"]
    seln.say("dismiss Bandit")

    seln.say("summon 10 Bandits")
    seln.say("summon Bandit")

    assert names(seln) == [f"Bandit {number}" for number in range(1, 12)]


def test_preparing_again_updates_and_discarding_removes(seln):
    seln.call("send_batch", ["prepare foe Bandit any 9", "prepare foe bandit any 12 hits 2"])
    assert [(foe["name"], foe["hits"]) for foe in seln.state()["bestiary"]] == [("bandit", 2)]

    seln.say("discard Bandit")

    assert seln.refused("summon_foe", foe="Bandit")["code"] == "unknown_prepared_foe"


def test_hidden_copies_come_into_view_one_by_one_or_together(seln, ana):
    seln.say("prepare foe Bandit any 9")
    ambush = seln.say("summon Bandit 3 hidden")["number"]
    assert (ana.entry(ambush)["sealed"], names(ana)) == (True, [])

    seln.say("reveal Bandit B")
    seln.say("dismiss Bandit A")
    seln.say("summon Bandit 2")  # which take no name that a hidden one has
    assert names(ana) == ["Bandit B", "Bandit 1", "Bandit 2"]
    seln.say(f"reveal {ambush}")
    assert names(ana) == ["Bandit B", "Bandit C", "Bandit 1", "Bandit 2"]


def test_a_number_that_ends_a_foes_name_is_not_taken_for_a_count(seln):
    seln.say('prepare foe "Unit 7" any 9')

    assert '"Unit 7"' in seln.refused("summon_foe", foe="Unit", count=7)["detail"]
    assert seln.say('summon "Unit 7"')["text"].count("appears") == 1


def test_a_void_that_renumbers_copies_leaves_what_happened_to_them(seln):
    seln.say("prepare foe Bandit any 9")
    first = seln.say("summon Bandit 2")["number"]
    seln.call("send_batch", ["summon Bandit 2", "attack Tao Bandit 4 fire dice 8 8 8"])

    seln.do("void", entry=first)

    assert [foe["defeated"] for foe in seln.state()["foes"]] == [False, True]


@pytest.mark.parametrize("links", ["Pit to Vault", "to Vault Pit", "Vault, Pit", "Vault Door"])
def test_a_link_with_the_name_of_its_chain_in_it_has_to_say_its_chain(seln, links):
    seln.say("chain Vault links Wall")

    with pytest.raises(Refusal, match="end the line with: chain Vault"):
        seln.say(f"add link {links}")
    assert links.split(",")[0] in seln.say(f"add link {links} chain Vault")["text"]
