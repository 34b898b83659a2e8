"""What a random move is chosen from."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from .table import Json

T = TypeVar("T")

NAMES = ("Mei", "Tao", "Lin", "O'Rin", "Dan", "Daniel", "Ash", "Yue", "Bo", "Ilse", "Kato", "Nell")


@dataclass
class Moment:
    """Only what the table knows, so that two campaigns with other secrets get the same moves.

    Draw a secret with `secretly`, and nothing else with it.
    """

    rng: random.Random
    secrets: random.Random
    seen: Json  # the campaign, in the table's view
    entries: list[Json]  # the latest, in the table's view
    unseen: list[str]  # the ids of hidden characters
    unseen_things: list[str]  # and of hidden foes and the like

    def pick(self, *options: T) -> T:
        return self.rng.choice(options)

    def number(self, least: int, most: int) -> int:
        return self.rng.randint(least, most)

    def chance(self, of: float) -> bool:
        return self.rng.random() < of

    def maybe(self, of: float, /, **fields: object) -> Json:
        """These fields, some of the time."""
        return fields if self.chance(of) else {}

    def secretly(self, *options: T) -> T:
        return self.secrets.choice(options)

    def name(self) -> str:
        return self.pick(*NAMES)

    def sheet(self) -> Json:
        """A character whom the table knows, mostly one who is still in play."""
        sheets: list[Json] = self.seen["characters"]
        return self.pick(
            *([sheet for sheet in sheets if not sheet["retired"]] or sheets or [Json()])
        )

    def who(self) -> str:
        """A character's id; now and then a hidden one's."""
        if self.unseen and self.chance(0.15):
            return self.pick(*self.unseen)
        return self.sheet().get("id", "nobody")

    def entry(self, *events: str) -> int:
        """A recent entry's number: one with one of these events, if there is any."""
        having = [e for e in self.entries if any(x["type"] in events for x in e["events"])]
        return self.pick(*(having[-3:] or self.entries))["number"]


# How often a command is made, and what gives its fields.
Move = tuple[float, Callable[[Moment], Json]]
