"""No Challenge outlasts its Scene."""

from ..core.events import Events
from .endings import ChallengeClosed
from .table import Play


def end_scene(play: Play) -> Events:
    for challenge in play.table.in_order():
        yield ChallengeClosed(challenge.challenge, "unnarrated" if challenge.roll else "lapsed")
