"""The base classes for facts of the ledger, which no void changes, and for the service's own
commands.
"""

from typing import Any

from msgspec.structs import replace

from ..core.commands import Access, Command
from ..core.events import Open
from ..core.state import Campaign


class Fact(Open):
    """An event that changes only the ledger's facts."""

    permanent = True

    def alter(self, campaign: Campaign[Any, Any]) -> dict[str, Any]:
        """The facts that it changes."""
        return {}

    def apply(self, campaign: Campaign[Any, Any]) -> Campaign[Any, Any]:
        return replace(campaign, facts=replace(campaign.facts, **self.alter(campaign)))


class InternalCommand(Command):
    """A command that the service writes on someone's behalf."""

    access = Access.LEDGER
    voidable = False
