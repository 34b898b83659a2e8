from nerve.rolls import NerveTested

from kiledger.testing import given

IDA = given("nerve", "create Ida nerve 4", "start session", players=["Ana"])


def test_a_face_above_her_nerve_costs_her_a_point():
    dared = IDA.when("dare Ida dice 5")

    dared.then(NerveTested("ida", 4, (6,), (5,), "table", "falters"))
    dared.then_sheet("Ida", nerve=3)


def test_she_holds_on_her_nerve_exactly():
    IDA.when("dare Ida dice 4").then_says("Ida holds: 1d6 (4) against Nerve 4.")


def test_only_her_own_player_dares_for_her():
    IDA.when("dare Ida", by="Ana").then_refused("forbidden")
    IDA.when("hand over Ida to Ana").when("dare Ida", by="Ana").then(NerveTested)
