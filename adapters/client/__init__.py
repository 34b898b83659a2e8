"""A typed async client of the HTTP API. Start from `connect` or `Client`."""

from ...projections.audit import AuditEntry
from ..api.problems import Problem
from ..api.replies import State, UnknownCommand, UnknownEvent
from .campaign import Campaign
from .client import Client, connect
from .wire import Patience, Unreachable

__all__ = [
    "AuditEntry",
    "Campaign",
    "Client",
    "Patience",
    "Problem",
    "State",
    "UnknownCommand",
    "UnknownEvent",
    "Unreachable",
    "connect",
]
