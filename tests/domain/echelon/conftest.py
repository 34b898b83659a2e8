import pytest

from tests.domain.kit import player_of
from tests.support.table import Table


@pytest.fixture
def echelon(gateway):
    """A running Session, with Ira, Jun, and a Warden whose tiers are hidden."""
    table = Table.create(gateway, "echelon")
    skills = {"Brawn": {"tier": 3, "bonus": 1}, "Wits": {"tier": 2}}
    table.do("create_character", name="Ira", skills=skills)
    table.do("create_character", name="Jun", skills={"Craft": {"tier": 1}})
    skills = {"Vigilance": {"tier": 4, "bonus": 2}}
    table.do("create_character", name="Warden", skills=skills, hidden_tiers=True)
    table.do("start_session")
    return table


@pytest.fixture
def ana(echelon):
    return player_of(echelon, "Ira")


@pytest.fixture
def ben(echelon):
    return player_of(echelon, "Jun", "Ben")


@pytest.fixture
def gate(echelon):
    """The number of Ira's Challenge to open a gate with Brawn, not yet rolled."""
    entry = echelon.do("declare_challenge", character="Ira", goal="Open the gate", skill="Brawn")
    echelon.do("set_difficulty", challenge=entry["number"], tier=4, name="the gate")
    return entry["number"]
