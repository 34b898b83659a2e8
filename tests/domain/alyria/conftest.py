import pytest

from tests.domain.kit import player_of
from tests.support.table import Table

from .kit import CRUEL, FATHERLY


@pytest.fixture
def alyria(gateway):
    """A running Session, as its Narrator, with Vane (Force 4) and the NPC Brute (Force 5)."""
    table = Table.create(gateway, "alyria")
    descriptors = ["Muscular", "Armed", "Lame", "Old"]
    table.do(
        "create_character", name="Vane", characteristics=[CRUEL, FATHERLY], descriptors=descriptors
    )
    savage = {"name": "Savage", "good_for": ["force"], "bad_for": ["insight"]}
    table.do(
        "create_character", name="Brute", npc=True, characteristics=[savage], descriptors=["Claws"]
    )
    table.do("start_session")
    return table


@pytest.fixture
def ana(alyria):
    return player_of(alyria, "Vane")
