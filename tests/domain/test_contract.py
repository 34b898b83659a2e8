"""The five games keep the contract of `kiledger/testing/contract.py`, as a plugin does."""

from pathlib import Path

from kiledger.domain.echelon.rolls import ContestResolved
from kiledger.testing import Contract
from tests.faults.load import SOAK
from tests.support.moves import moves_of

PINNED = Path(__file__).with_name("pinned")


class OwnGame(Contract):
    seeds = 6 if SOAK else 1

    def __init_subclass__(cls, system):
        cls.system, cls.moves, cls.pinned = system, moves_of(system), PINNED / f"{system}.txt"


class TestSeln(OwnGame, system="seln"):
    pins_shared, seeds = True, 2 * OwnGame.seeds

    def declares(self, event):
        """A hidden link that opens is no secret any more."""
        links = getattr(event, "opened", ()) or getattr(event, "seen", ())
        return [link.name for link in links if link.hidden and link.state == "open"]


class TestBlows(OwnGame, system="blows"): ...


class TestEchelon(OwnGame, system="echelon"):
    def declares(self, event):
        return isinstance(event, ContestResolved) and [part.total for part in event.parts]


class TestOpenTale(OwnGame, system="open-tale"): ...


class TestAlyria(OwnGame, system="alyria"): ...
