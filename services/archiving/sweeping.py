"""Removing what a fork, an import or an erasure left, if it was killed or the disk was full."""

from ..engine.ports import Store


class Sweeper:
    """Removes any unfinished copy that has not grown between two sweeps.

    Another process may still be making it. If so, its next write fails, and it can be sent again.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self.unfinished: dict[str, int] = {}  # each one's length at the last sweep

    def sweep(self) -> list[str]:
        """Remove dead copies, finish any scrub, and give the ids of the copies removed."""
        before, store = self.unfinished, self._store
        self.unfinished = {id: store.last(id) for id in store.unlisted()}
        dead = [id for id, length in self.unfinished.items() if before.get(id) == length]
        for id in dead:
            store.discard(id)
        store.scrub()
        return dead
