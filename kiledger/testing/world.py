"""A clock and randomness that are the same in every run."""

import hashlib
import random
from datetime import UTC, datetime, timedelta

from ..services.engine.ports import World

START = datetime(2026, 3, 1, 19, tzinfo=UTC)


class SeededWorld(World):
    """The same seeds, ids and times in every run. Each command takes a minute."""

    def __init__(self, seed: int | str = 0) -> None:
        self._seed, self._counts, self._dice = seed, dict[str, int](), random.Random(seed)

    def _next(self, what: str) -> str:
        self._counts[what] = self._counts.get(what, 0) + 1
        return hashlib.sha256(f"{self._seed}/{what}/{self._counts[what]}".encode()).hexdigest()

    def now(self) -> datetime:
        self._next("minute")
        return START + timedelta(minutes=self._counts["minute"])

    def seed(self) -> str:
        return self._next("seed")

    def salt(self) -> str:
        return self._next("salt")[:32]

    def token(self) -> str:
        return f"kil_{self._next('token')[:32]}"

    def suffix(self) -> str:
        return self._next("suffix")[:6]

    def face(self, sides: int) -> int:
        return self._dice.randint(1, sides)
