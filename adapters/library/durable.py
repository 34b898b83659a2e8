"""A projection into SQL tables, which follows every campaign in a store."""

import re
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from ...projections.audit import AuditEntry
from ..api.replies import State
from ..store.database import Sql
from .campaign import Campaign


class Moment:
    """A campaign as it stood just after one of its entries, in the projection's view."""

    def __init__(self, campaign: Campaign, number: int) -> None:
        self.id, self.name, self.system = campaign.id, campaign.name, campaign.system
        self._campaign, self._number = campaign, number

    def entry(self, number: int) -> AuditEntry:
        """An earlier entry, with the grades, corrections, reveals and voids that it has had."""
        return self._campaign.entry(number, at=self._number)

    def sheet(self, character: str) -> Any:
        return self._campaign.sheet(character, at=self._number)

    def state(self) -> State:
        return self._campaign.state(at=self._number)


@dataclass(frozen=True)
class DurableProjection:
    """SQL tables that are kept up to date from every campaign's entries.

    `tables` maps each table's name to its columns, as `CREATE TABLE` takes them.

    `evolve` changes them for one entry, as it was when recorded. Raise `version` when you change
    what it does: tables that an earlier version filled are then refused until they are rebuilt.

    `erase` removes the rows of a campaign that has been erased, given its id. Without it, the
    tables are then emptied and filled again from the campaigns that remain.
    """

    name: str
    _: KW_ONLY
    tables: Mapping[str, str]
    evolve: Callable[[Sql, Moment, AuditEntry], object]
    view: Literal["table", "storyteller"] = "table"
    version: int = 1
    erase: Callable[[Sql, str], object] | None = None

    def __post_init__(self) -> None:
        if self.view not in ("table", "storyteller"):
            raise ValueError(f'view is "table" or "storyteller", not {self.view!r}.')
        for name in (self.name, *self.tables):
            if not re.fullmatch("[a-z][a-z0-9_]*", name):
                raise ValueError(f"{name!r} is no name: use a to z, then digits and _ too.")
