"""Calls lapse with the Scene, and trumps come back with the Session."""

from msgspec.structs import replace

from ..core.events import CharacterEvent, Events, Open
from ..core.names import Names
from .calls import CallClosed
from .state import Character
from .table import Play


class TrumpRenewed(CharacterEvent[Character], Open, tag="trump_renewed"):
    def evolve(self, character: Character) -> Character:
        return replace(character, trump_spent=False)

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} can trump again."


def end_scene(play: Play) -> Events:
    for character in play.characters():
        if character.call:
            yield CallClosed(character.id, character.call.call, "lapsed")


def start_session(play: Play) -> Events:
    yield from (TrumpRenewed(each.id) for each in play.characters() if each.trump_spent)
