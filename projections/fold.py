"""The form of a view that is built up entry by entry: a start, and an `evolve`."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass
from typing import Generic, TypeVar

from .audit import AuditEntry

S = TypeVar("S")
E = TypeVar("E")


@dataclass(frozen=True)
class Fold(Generic[S, E]):
    """`evolve` takes the state so far and the next entry, and returns the state after it.

    Each run starts from its own copy of `initial`, so `evolve` may change the state in place.
    """

    initial: S
    evolve: Callable[[S, E], S]

    def fold(self, entries: Iterable[E]) -> S:
        state = self.start()
        for entry in entries:
            state = self.step(state, entry)
        return state

    def start(self) -> S:
        return deepcopy(self.initial)

    def step(self, state: S, entry: E) -> S:
        after = self.evolve(state, entry)
        if after is None and isinstance(self.initial, dict | list | set):
            raise TypeError("evolve returned None: it has to return the state, changed or not.")
        return after


class Projection(Fold[S, AuditEntry]):
    """A fold of entries as the audit shows them, which `campaign.project` runs."""
