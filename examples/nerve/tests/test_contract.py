from pathlib import Path

import moves

from kiledger.testing import Contract


class TestNerve(Contract):
    system = "nerve"
    moves = moves
    pinned = Path(__file__).with_name("pinned.txt")
    seeds = 1  # random campaigns for each test: more find more, and take longer
