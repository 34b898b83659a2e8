"""Over random play, every way of arriving at a state agrees, at every entry."""

import tempfile

import pytest
from hypothesis import settings as hypothesis
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from kiledger.adapters.wiring import Settings, open_gateway
from kiledger.domain.games import SYSTEMS
from kiledger.services.engine import snapshots
from kiledger.services.engine.history import Past
from kiledger.services.engine.ledger import Ledger
from kiledger.services.engine.loaded_campaign import LoadedCampaign
from kiledger.services.engine.rebuild import rebuild, replay
from tests.support.moves import Troupe
from tests.support.table import ADMIN, SeededWorld


class Campaign(RuleBasedStateMachine):
    def __init__(self, system):
        super().__init__()
        self.system, self.folder = system, tempfile.TemporaryDirectory()
        settings = Settings(f"{self.folder.name}/db", admin_token=ADMIN, rate_limit=0)
        self.gateway = open_gateway(settings, world=SeededWorld())
        self.live = {}

    @initialize(seed=st.integers(0, 999))
    def begin(self, seed):
        self.troupe = Troupe(self.gateway, self.system, seed)

    @rule(count=st.integers(1, 6))
    def play(self, count):
        for _ in range(count):
            number = self.troupe.step()["number"]
            self.live[number] = self.troupe.table.loaded.campaign

    @rule()
    def restart(self):
        self.gateway.ledger = Ledger(self.gateway.ledger.store, self.gateway.ledger.world)

    @rule()
    def rebuild(self):
        rebuild(self.troupe.table.loaded.journal)

    @invariant()
    def a_fresh_load_is_the_live_state(self):
        loaded = self.troupe.table.loaded
        assert LoadedCampaign.load(loaded.journal).campaign == loaded.campaign

    def teardown(self):
        try:
            for number, live in self.live.items():
                loaded = self.troupe.table.loaded
                assert replay(loaded.journal, number) == live
                assert Past(loaded, sees_all=True).campaign_at(number) == live
        finally:
            self.gateway.ledger.store.close()
            self.folder.cleanup()


@pytest.mark.parametrize("system", SYSTEMS)
def test_live_state_state_from_nothing_and_state_from_a_snapshot_agree(system, monkeypatch):
    monkeypatch.setattr(snapshots, "EVERY", 8)
    examples = 10 if system == "seln" else 3
    limits = hypothesis(max_examples=examples, stateful_step_count=30)

    run_state_machine_as_test(lambda: Campaign(system), settings=limits)
