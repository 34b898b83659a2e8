"""How many commands, previews and copies each token may ask for."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import Literal, NamedTuple

from ...domain.core.words import counted
from ..engine.errors import TooFast
from ..engine.seats import hash_token

MOST_TOKENS = 50_000  # remembered at once; each is forgotten when its allowance is whole again
MOST_COPIES = 60  # forks and imports in a minute
SECOND = 10**9

Counted = Literal["command", "preview", "copy"]


class _Allowance(NamedTuple):
    most: int
    period: int  # nanoseconds
    words: str


class RateLimit:
    """A token bucket for each caller and kind of request. A `rate` of 0 is no limit."""

    def __init__(self, rate: int, clock: Callable[[], int] = time.monotonic_ns) -> None:
        copies = min(rate, MOST_COPIES)
        self._allowances: dict[Counted, _Allowance] = {
            "command": _Allowance(rate, SECOND, f"{counted(rate, 'command')} a second"),
            "preview": _Allowance(rate, SECOND, f"{counted(rate, 'preview')} a second"),
            "copy": _Allowance(copies, 60 * SECOND, f"{copies} a minute of forks and imports"),
        }
        self._refilled_at = OrderedDict[tuple[str, Counted], int]()  # when each is full again
        self._clock, self._lock = clock, threading.Lock()

    def __len__(self) -> int:
        return len(self._refilled_at)

    def count(self, token: str, kind: Counted = "command") -> None:
        """Count one request, or refuse it. One that is refused costs nothing."""
        most, period, words = self._allowances[kind]
        if most <= 0:
            return
        key = hash_token(token), kind
        with self._lock:
            now = self._clock()
            refilled_at = max(self._refilled_at.get(key, now), now) + period // most
            if refilled_at > now + period:
                raise TooFast("rate_limit", f"The rate limit is {words} for a token.", limit=most)
            self._refilled_at[key] = refilled_at
            self._refilled_at.move_to_end(key)
            while len(self) > MOST_TOKENS or next(iter(self._refilled_at.values()), now) < now:
                self._refilled_at.popitem(last=False)
