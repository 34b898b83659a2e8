"""The change maps that reads keep, in both kinds of store."""

from concurrent.futures import ThreadPoolExecutor

from kiledger.services.engine.rebuild import rebuild
from tests.support import postgres

location, settings = postgres.location, postgres.settings


def test_several_may_make_a_map_at_once_and_a_rebuild_drops_it(seln):
    def aura(_=None):
        changes = seln.call("get_history", value="Mei aura")["changes"]
        return [change["after"] for change in changes]

    def kept():
        return seln.gateway.ledger.store.snapshot(seln.id, "mei/changes/sheet/all", 1)

    seln.call("send_batch", ["damage Mei 1", *["note Time passes"] * 64, "damage Mei 2"])

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(aura, range(4))) == [[2, 4, 5]] * 4
    assert kept()
    rebuild(seln.loaded.journal)
    assert not kept()
    assert aura() == [2, 4, 5]
