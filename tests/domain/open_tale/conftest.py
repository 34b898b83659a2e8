import pytest

from tests.domain.kit import player_of
from tests.support.table import Table


@pytest.fixture
def open_tale(gateway):
    """A running Session, with Bram (Health 17, Defense 11), Cora, and a Rat (13 and 7)."""
    table = Table.create(gateway, "open-tale")
    attributes = {"strength": 4, "dexterity": 2, "vitality": 3, "volition": 2}
    table.do("create_character", name="Bram", attributes=attributes)
    attributes = {"magicy": 5, "dexterity": 3, "perception": 4, "motion": 3}
    table.do("create_character", name="Cora", attributes=attributes)
    table.do("create_character", name="Rat", npc=True)
    table.do("start_session")
    return table


@pytest.fixture
def ana(open_tale):
    return player_of(open_tale, "Bram")
