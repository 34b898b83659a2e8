"""What ends with a Scene: its combat, and the calls that still wait."""

from ..common.calls import CallClosed
from ..core.events import Events
from .table import Play
from .turns import end_combat


def end_scene(play: Play) -> Events:
    yield from end_combat(play)
    yield from (CallClosed(call.call, "lapsed") for call in play.table.open_calls())
