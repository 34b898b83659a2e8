"""The record of a tabletop campaign: rules, history, corrections and replay.

Start from `kiledger.open`. Each name is imported when it is first used, so that a program which
needs only one corner of the package, as the command line does, starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from . import _moved

_moved.install()

_HOMES = {
    "AuditEntry": ".projections.audit",
    "Campaign": ".adapters.library.campaign",
    "DurableProjection": ".adapters.library.durable",
    "Ledger": ".adapters.library.ledger",
    "Moment": ".adapters.library.durable",
    "Problem": ".adapters.api.problems",
    "Projection": ".projections.fold",
    "Sql": ".adapters.store.database",
    "State": ".adapters.api.replies",
    "open": ".adapters.library.ledger",
}

__all__ = [
    "AuditEntry",
    "Campaign",
    "DurableProjection",
    "Ledger",
    "Moment",
    "Problem",
    "Projection",
    "Sql",
    "State",
    "open",
]

if TYPE_CHECKING:
    from .adapters.api.problems import Problem
    from .adapters.api.replies import State
    from .adapters.library.campaign import Campaign
    from .adapters.library.durable import DurableProjection, Moment
    from .adapters.library.ledger import Ledger, open
    from .adapters.store.database import Sql
    from .projections.audit import AuditEntry
    from .projections.fold import Projection
else:  # out of a type checker's sight, or it would take any misspelt name for a real one

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)

    def __dir__() -> list[str]:
        return [*globals(), *_HOMES]
