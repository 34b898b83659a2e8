"""The reason for a command that has no field for one. It is kept as an event of the entry."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from ..core.commands import Command
from ..core.events import Event
from ..core.names import Names
from ..core.state import Campaign
from ..core.words import sentence


class Explained(NamedTuple):
    command: Command
    reason: str | None = None


class ReasonGiven(Event, tag="reason_given"):
    """Permanent, since no rule makes it, and so deciding the command again would lose it."""

    permanent = True

    reason: str
    secret: bool

    def for_table(self) -> Self | None:
        return None if self.secret else self

    def narrate(self, names: Names) -> str:
        return f"Reason: {sentence(self.reason)}"


def hides_something(campaign: Campaign[Any, Any], events: Iterable[Event]) -> bool:
    """Whether the table is shown less than all of some play, which a reason could then tell."""
    seen = campaign.conceal()
    hidden = {*campaign.characters, *campaign.table.things()}
    hidden -= {*seen.characters, *seen.table.things()}
    return any(e.for_table() != e or hidden & {e.subject(), *e.involves()} for e in events)
