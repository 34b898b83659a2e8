"""Commands behind private buttons. They are too long for a button's id, so they wait in memory."""

import secrets
from collections.abc import Mapping
from typing import NamedTuple

from ..cli.views.text import Json
from .components import Button

MOST_OFFERS = 1000


class Offer(NamedTuple):
    command: Json
    expect: int | None


class Offers:
    def __init__(self) -> None:
        self._waiting: dict[str, list[Offer]] = {}

    def either(self, choices: Mapping[str, Json], expect: int | None = None) -> list[Button]:
        """A button for each command, by its label. One of them can be taken, once."""
        id = secrets.token_hex(8)
        self._waiting[id] = [Offer(command, expect) for command in choices.values()]
        if len(self._waiting) > MOST_OFFERS:
            del self._waiting[next(iter(self._waiting))]
        return [Button(label, "offer", f"{id}.{n}") for n, label in enumerate(choices)]

    def take(self, argument: str) -> Offer | None:
        id, _, choice = argument.partition(".")
        offers = self._waiting.pop(id, None)
        return offers[int(choice)] if offers else None
