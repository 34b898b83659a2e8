"""Run by release 1.0, with its own tests' helpers: plays every game, and prints what it saw."""

import json
import sys

from kiledger.adapters.wiring import Settings, open_gateway
from kiledger.domain.games import SYSTEMS
from tests.support.moves import Troupe
from tests.support.table import ADMIN

ENTRIES = 140  # past two checkpoints


def play(gateway, system):
    troupe = Troupe(gateway, system, seed=3)
    troupe.play(ENTRIES)
    table, places = troupe.table, {"storyteller": troupe.table, "player": troupe.ana}
    command = {"type": "create_character", **troupe._character(troupe.moment(), False)}
    keyed = table.call("send_command", command := command | {"name": "Latecomer"}, key="late")
    return {
        "id": table.id,
        "tokens": {role: place.token for role, place in places.items()},
        "states": {
            role: [place.state(at=number) for number in range(1, table.last + 1)]
            for role, place in places.items()
        },
        "entries": table.entries(),
        "export": table.call("export_campaign").decode(),
        "keyed": [command, keyed["number"]],
    }


gateway = open_gateway(Settings(store=sys.argv[1], admin_token=ADMIN, rate_limit=0))
json.dump({system: play(gateway, system) for system in SYSTEMS}, sys.stdout)
gateway.ledger.store.close()
