"""A game whose state has changed shape gets new snapshots, and no other game does."""

from kiledger.domain.games import game_of
from kiledger.services.engine.ledger import Ledger
from kiledger.services.engine.snapshots import EVERY
from tests.support.table import Table


def test_a_higher_shape_remakes_the_snapshots_of_that_game_alone(gateway, monkeypatch, caplog):
    tables = [Table.create(gateway, system) for system in ("blows", "alyria")]
    for table in tables:
        table.call("send_batch", ["note Rain"] * EVERY)
    before = [table.state() for table in tables]

    monkeypatch.setitem(vars(game_of("blows")), "shape", 2)
    for _ in range(2):
        gateway.ledger = Ledger(gateway.ledger.store)  # nothing cached
        assert [table.state() for table in tables] == before

    assert [record.campaign for record in caplog.records] == [tables[0].id]
