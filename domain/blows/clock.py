"""What leaves the table when a Scene ends."""

from ..core.events import Events
from ..core.state import oldest_first
from .oppositions import OppositionDismissed
from .table import Play


def end_scene(play: Play) -> Events:
    """An Opposition leaves if it has nothing left, not even a beaten Resistance to heal."""
    for opposition in oldest_first(play.table.oppositions):
        if all(r.status in ("overcome", "destroyed") for r in opposition.resistances.values()):
            yield OppositionDismissed(opposition=opposition.id, secret=opposition.hidden)
