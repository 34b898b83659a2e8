"""Opening a hidden DC."""

from collections.abc import Iterable

from msgspec.structs import replace

from ..common.calls import versions_of
from ..common.reveal import open_secrets
from ..core.entries import Record
from ..core.events import Events, Open, TableEvent
from ..core.names import Names
from .calls import ChallengeCalled
from .outcomes import written_dc
from .rolls import ChallengeRolled
from .table import Play, Table


class DcRevealed(TableEvent[Table], Open, tag="dc_revealed"):
    """`of` is the entry that set the DC: a call, or a challenge rolled at once."""

    permanent = True

    of: int
    dc: int

    def evolve(self, table: Table) -> Table:
        call = table.calls.get(self.of)
        return table.with_call(replace(call, hidden_dc=False)) if call else table

    def concerns(self) -> Iterable[int]:
        return (self.of,)

    def narrate(self, names: Names) -> str:
        return f"Revealed: entry {self.of} set {written_dc(self.dc)}."


def reveal(play: Play, record: Record) -> Events:
    """A call and its answers share one DC, so any of them opens it."""
    roll = record.entry.first(ChallengeRolled)
    call = record.entry.number if record.entry.first(ChallengeCalled) else roll and roll.call
    for setting in versions_of(play, call) if call else [record]:
        called = setting.entry.first(ChallengeCalled)
        terms = called.call if called else roll
        if terms and terms.hidden_dc and terms.dc and not setting.last(DcRevealed):
            yield DcRevealed(setting.entry.number, terms.dc)
            yield from open_secrets(play, setting)
