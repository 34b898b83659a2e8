"""Bringing a hidden Opposition into view."""

from collections.abc import Iterable

from msgspec.structs import replace

from ..core.entries import Record
from ..core.events import Events, Open, TableEvent
from ..core.names import Names
from ..core.refusals import Refusal
from ..core.words import listed
from .oppositions import OnOpposition, OppositionCreated
from .table import Opposition, Play, Table


class OppositionRevealed(TableEvent[Table], Open, tag="opposition_revealed"):
    permanent = True

    opposition: str
    resistances: tuple[str, ...]

    def evolve(self, table: Table) -> Table:
        opposition = table.oppositions.get(self.opposition)
        return table.with_opposition(replace(opposition, hidden=False)) if opposition else table

    def involves(self) -> Iterable[str]:
        return (self.opposition,)

    def narrate(self, names: Names) -> str:
        return f"{names[self.opposition]} comes into view, with {listed(self.resistances)}."


def _show(table: Table, opposition: Opposition) -> OppositionRevealed:
    table.free_name(opposition.name, hidden=False)
    return OppositionRevealed(opposition.id, tuple(opposition.resistances))


def reveal(play: Play, record: Record) -> Events:
    created = record.entry.first(OppositionCreated)
    if created and (opposition := play.table.opposition(created.sheet.id)).hidden:
        yield _show(play.table, opposition)


class RevealOpposition(OnOpposition, tag="reveal_opposition"):
    """Show the table a hidden Opposition."""

    voidable = False
    example = "reveal opposition Vault"

    def decide(self, play: Play) -> Events:
        opposition = play.table.opposition(self.opposition)
        if not opposition.hidden:
            raise Refusal("nothing_hidden", f"{opposition.name} is not hidden.")
        yield _show(play.table, opposition)
