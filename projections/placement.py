"""Where in the story an amendment or an insertion counts, as against when it was recorded."""

from typing import Annotated

from ..domain.core.entries import Entry, History, Placed
from ..domain.core.values import Value, doc


class Placement(Value):
    entry: Annotated[int, doc("The entry in whose place, or just after which, it counts")]
    session: int
    scene: int


def placement(entry: Entry, history: History) -> Placement | None:
    """None for an entry that counts where it was recorded."""
    if not (placed := entry.first(Placed)):
        return None
    there = history.entry(placed.place[0])
    if len(placed.place) == 1:
        return Placement(there.number, there.session, there.scene)
    # An entry that ends a Scene is dated by the old one, so ask the entry that came next.
    following = history.entry(there.number + 1)
    scene = following.scene if following.session == there.session else 0
    return Placement(there.number, there.session, scene)
