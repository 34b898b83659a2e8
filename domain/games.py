"""The games that the ledger knows. Each is loaded when a campaign first needs it."""

from importlib import import_module

from .core.game import Game
from .core.refusals import Malformed, suggest

SYSTEMS = {
    "seln": ".seln",
    "blows": ".blows",
    "echelon": ".echelon",
    "open-tale": ".open_tale",
    "alyria": ".alyria",
}


def game_of(system: str) -> Game:
    if system not in SYSTEMS:
        choices = f" The systems are {', '.join(SYSTEMS)}."
        raise Malformed(f"There is no system {system}.{suggest(system, SYSTEMS) or choices}")
    return import_module(SYSTEMS[system], __package__).GAME
