"""Bringing a hidden Opposition into view."""

from collections.abc import Iterable

from ..common.things import hidden_by, to_reveal
from ..core.entries import Record
from ..core.events import Events, Open, TableEvent
from ..core.names import Names
from ..core.words import listed
from .oppositions import OnOpposition
from .table import Opposition, Play, Table


class OppositionRevealed(TableEvent[Table], Open, tag="opposition_revealed"):
    permanent = True

    opposition: str
    resistances: tuple[str, ...]

    def evolve(self, table: Table) -> Table:
        return table.revealing(self.opposition)

    def involves(self) -> Iterable[str]:
        return (self.opposition,)

    def narrate(self, names: Names) -> str:
        return f"{names[self.opposition]} comes into view, with {listed(self.resistances)}."


def _shown(opposition: Opposition) -> OppositionRevealed:
    return OppositionRevealed(opposition.id, tuple(opposition.resistances))


def reveal(play: Play, record: Record) -> Events:
    if opposition := hidden_by(play.table, record):
        yield _shown(opposition)


class RevealOpposition(OnOpposition, tag="reveal_opposition"):
    """Show the table a hidden Opposition."""

    voidable = False
    borrows = ("reveal",)
    example = "reveal opposition Vault"

    def decide(self, play: Play) -> Events:
        yield _shown(to_reveal(play.table, self.opposition))
