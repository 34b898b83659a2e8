import pytest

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
    """Vane's player."""
    player = alyria.admit("Ana")
    alyria.do("hand_over", character="Vane", player="Ana")
    return player
