"""How many commands a second each token may send."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable

from ...domain.core.words import counted
from ..engine.errors import TooFast
from ..engine.seats import hash_token

MOST_TOKENS = 50_000  # remembered at once; each is forgotten after a second's silence anyway
SECOND = 10**9


class RateLimit:
    """A second's worth may come at once. A `rate` of 0 is no limit."""

    def __init__(self, rate: int, clock: Callable[[], int] = time.monotonic_ns) -> None:
        self._rate, self._clock = rate, clock
        self._paid_up = OrderedDict[str, int]()  # when each token will have its full allowance back
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._paid_up)

    def count(self, token: str) -> None:
        """Count one command, or refuse it. One that is refused costs nothing."""
        if self._rate <= 0:
            return
        key = hash_token(token)
        with self._lock:
            now = self._clock()
            paid_up = max(self._paid_up.get(key, now), now) + SECOND // self._rate
            if paid_up > now + SECOND:
                detail = f"The rate limit is {counted(self._rate, 'command')} a second for a token."
                raise TooFast("rate_limit", detail, limit=self._rate)
            self._paid_up[key] = paid_up
            self._paid_up.move_to_end(key)
            while len(self) > MOST_TOKENS or next(iter(self._paid_up.values()), now) < now:
                self._paid_up.popitem(last=False)
