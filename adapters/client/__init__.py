"""A typed async client of the HTTP API.

async with connect("http://localhost:8000/#campaign=ID&token=TOKEN") as campaign:
    print((await campaign.say("challenge Mei fire vs 10")).text)
    async for entry in campaign.follow():
        print(entry.text)
"""

from ...projections.audit import AuditEntry
from ..api.problems import Problem
from .campaign import Campaign
from .client import Client, connect
from .replies import State, UnknownCommand, UnknownEvent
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
