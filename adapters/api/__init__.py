"""The public API as one table of routes, which HTTP, NATS and the command line all serve."""

from . import archive, audit, campaigns, live, members, play, systems
from .routes import ROUTES

__all__ = ["ROUTES", "archive", "audit", "campaigns", "live", "members", "play", "systems"]
