import pytest

from tests.support.table import Table


@pytest.fixture
def gm(gateway):
    """A running Session, with Ira, Jun, and a Warden whose tiers are hidden."""
    table = Table.create(gateway, "echelon")
    skills = {"Brawn": {"tier": 3, "bonus": 1}, "Wits": {"tier": 2}}
    table.do("create_character", name="Ira", skills=skills)
    table.do("create_character", name="Jun", skills={"Craft": {"tier": 1}})
    skills = {"Vigilance": {"tier": 4, "bonus": 2}}
    table.do("create_character", name="Warden", skills=skills, hidden_tiers=True)
    table.do("start_session")
    return table


def _player(gm, name, character):
    player = gm.admit(name)
    gm.do("hand_over", character=character, player=name)
    return player


@pytest.fixture
def ana(gm):
    return _player(gm, "Ana", "Ira")


@pytest.fixture
def ben(gm):
    return _player(gm, "Ben", "Jun")


@pytest.fixture
def gate(gm):
    """The number of Ira's Challenge to open a gate with Brawn, not yet rolled."""
    entry = gm.do("declare_challenge", character="Ira", goal="Open the gate", skill="Brawn")
    gm.do("set_difficulty", challenge=entry["number"], tier=4, name="the gate")
    return entry["number"]
