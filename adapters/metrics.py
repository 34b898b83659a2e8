"""Prometheus metrics. No label holds a campaign, a member or a token."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from ..services.engine.ports import Write

if TYPE_CHECKING:
    from .nats.relay import Relay

SECONDS = 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        requests = Counter(
            "kiledger_requests_total",
            "Requests answered.",
            ["transport", "route", "status"],
            registry=registry,
        )
        durations = Histogram(
            "kiledger_request_duration_seconds",
            "From a request's arrival to the start of its answer.",
            ["transport", "route"],
            buckets=SECONDS,
            registry=registry,
        )
        self._requests, self._durations = cache(requests.labels), cache(durations.labels)
        self._entries = Counter(
            "kiledger_entries_written_total", "Entries that this process wrote.", registry=registry
        )
        self.streams = Gauge(
            "kiledger_open_streams", "Open streams of server-sent events.", registry=registry
        )

    def answered(self, transport: str, route: str, status: int, seconds: float) -> None:
        self._requests(transport, route, status).inc()
        self._durations(transport, route).observe(seconds)

    def written(self, writes: Sequence[Write]) -> None:
        self._entries.inc(len(writes))

    def track_relays(self, relays: Sequence["Relay"]) -> None:
        lag = Gauge(
            "kiledger_relay_lag_seconds",
            "For how long a NATS stream has been behind the log.",
            ["stream"],
            registry=self.registry,
        )
        damaged = Gauge(
            "kiledger_relay_damaged_entries",
            "Entries that this process has passed over as damaged.",
            ["stream"],
            registry=self.registry,
        )
        missing = Gauge(
            "kiledger_relay_missing_games",
            "Games that this process lacks, and whose campaigns it does not relay.",
            ["stream"],
            registry=self.registry,
        )
        for relay in relays:
            missing.labels(relay.stream).set_function(lambda r=relay: len(r.outbox.missing_games))
            lag.labels(relay.stream).set_function(lambda r=relay: r.lag)
            damaged.labels(relay.stream).set_function(lambda r=relay: len(r.outbox.damaged))
