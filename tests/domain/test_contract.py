"""The five games keep the contract of `kiledger/testing/contract.py`, as a plugin does."""

from pathlib import Path

import pytest

from kiledger.testing import Contract
from kiledger.testing.twins import check_secrets
from tests.support.moves import moves_of

PINNED = Path(__file__).with_name("pinned")


class OwnGame(Contract):
    def __init_subclass__(cls, system):
        cls.system, cls.moves, cls.pinned = system, moves_of(system), PINNED / f"{system}.txt"


class TestSeln(OwnGame, system="seln"):
    pins_shared = True

    @pytest.mark.parametrize("seed", [2, 3])
    def test_secrets_stay_secret_in_more_play(self, seed):
        check_secrets(self.system, self.moves, seed)


class TestBlows(OwnGame, system="blows"): ...


class TestEchelon(OwnGame, system="echelon"): ...


class TestOpenTale(OwnGame, system="open-tale"): ...


class TestAlyria(OwnGame, system="alyria"): ...
