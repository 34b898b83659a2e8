from pathlib import Path

import moves

from kiledger.testing import Contract


class TestNerve(Contract):
    system = "nerve"
    moves = moves
    pinned = Path(__file__).with_name("pinned.txt")
