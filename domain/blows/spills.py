"""The variation with doubles: the point that a double 6 takes from another Resistance."""

from collections.abc import Iterable

from msgspec.structs import replace

from ..core.commands import Access, Command
from ..core.events import CharacterEvent, Events, Open
from ..core.names import Names
from ..core.refusals import Refusal
from ..core.values import CharacterRef
from .resistances import ResistanceName, take_points
from .state import Character, Spill
from .table import Play


class SpillEarned(CharacterEvent[Character], Open, tag="spill_earned"):
    roll: int
    opposition: str

    def evolve(self, character: Character) -> Character:
        return replace(character, spill=Spill(self.roll, self.opposition))

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} may spill 1 damage onto another Resistance."


class SpillDealt(CharacterEvent[Character], Open, tag="spill_dealt"):
    roll: int
    opposition: str
    resistance: str

    def evolve(self, character: Character) -> Character:
        return replace(character, spill=None)

    def involves(self) -> Iterable[str]:
        return (self.opposition,)

    def concerns(self) -> Iterable[int]:
        return (self.roll,)

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]}'s double 6 spills onto {self.resistance}."


def deal_spill(play: Play, character: str, spill: Spill, name: str) -> Events:
    yield SpillDealt(character, spill.roll, spill.opposition, name)
    yield from take_points(play, spill.opposition, name, 1)


class DealSpill(Command, tag="spill"):
    """After a double 6, and before striking again, name the other Resistance that loses a point."""

    access = Access.OWNER
    positional = "character resistance"
    example = "spill Ash Traps"

    character: CharacterRef
    resistance: ResistanceName

    def decide(self, play: Play) -> Events:
        character = play.character(self.character)
        if character.spill is None:
            raise Refusal("no_spill", f"{character.name} has no double 6 to spill.")
        name = play.table.opposition(character.spill.opposition).target(self.resistance)
        yield from deal_spill(play, character.id, character.spill, name)
