"""The services' main paths give the same answers on either store."""

from contextlib import closing
from dataclasses import replace

from kiledger.adapters.wiring import Settings, open_gateway
from kiledger.services.engine.ledger import Ledger
from tests.support.moves import Troupe
from tests.support.postgres import KINDS, new_location
from tests.support.table import ADMIN, SeededWorld, Table


def answers(location):
    gateway = open_gateway(Settings(location, admin_token=ADMIN, rate_limit=0), world=SeededWorld())
    with closing(gateway.ledger.store) as store:
        troupe = Troupe(gateway, "seln", seed=3)
        played, table = troupe.play(140), troupe.table
        table.call("revoke_token", path={"member": table.admit("Bo").call("who_am_i")["name"]})
        fork = table.call("fork_campaign", {"at": 100})
        gateway.ledger = Ledger(store)  # so that all is read from the store, and none from memory
        found = [played, [logged[1:] for logged in store.log(0, 999)]]
        for seat in (table, troupe.ana, Table(gateway, fork["id"], fork["token"])):
            found += [seat.state(), seat.state(at=70), seat.entries(include="changes")]
            found += [seat.entries(by="Ana", order="desc"), seat.entries(outcome="failure")]
            found += [seat.call(route) for route in ("list_members", "export_campaign")]
            assert seat.call("verify_campaign")["ok"]
        return [*found, table.trace(90), replace(table, token=ADMIN).call("list_campaigns")]


def test_the_same_play_gives_the_same_answers_on_either_store(tmp_path):
    on_sqlite, on_postgresql = (answers(new_location(kind, tmp_path)) for kind in KINDS)
    assert on_sqlite == on_postgresql
