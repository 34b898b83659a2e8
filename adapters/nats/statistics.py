"""The errors and times that the service reports at `$SRV.STATS`.

`nats.micro` sees only a request's hand-off to a task, so by itself it counts no error, and no time.
"""

from collections import Counter

from nats.micro.service import EndpointStats

from .subjects import REQUESTS


class Statistics:
    """Tallies by route."""

    def __init__(self) -> None:
        self._errors, self._nanoseconds = Counter[str](), Counter[str]()
        self._last_error: dict[str, str] = {}

    def answered(self, route: str, seconds: float, error: str | None) -> None:
        self._nanoseconds[route] += int(seconds * 1e9)
        if error:
            self._errors[route] += 1
            self._last_error[route] = error

    def correct(self, endpoint: EndpointStats) -> None:
        """The service's `stats_handler`, which is given each endpoint's figures before they go."""
        route = REQUESTS[endpoint.name]
        endpoint.num_errors, endpoint.last_error = self._errors[route], self._last_error.get(route)
        endpoint.processing_time = self._nanoseconds[route]
        endpoint.average_processing_time = endpoint.processing_time // (endpoint.num_requests or 1)
