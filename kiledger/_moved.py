"""Keeps programs that were written against an earlier release working.

To move a module or rename a public name, add a line to one of the two tables. Nothing in the
project itself uses an old name.
"""

import re
import sys
from collections.abc import Callable, Sequence
from functools import partial, wraps
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from operator import attrgetter
from types import ModuleType
from typing import Any

RETIRED = "_retired"  # the module that keeps what has no successor, under its old name

# From a released path to today's, both under `kiledger.`.
MODULES = {
    "adapters.api.lanes": "adapters.api.worker_pools",
    "adapters.api.table": "adapters.api.registry",
    "adapters.cli.commands.play": "adapters.cli.commands.sending",
    "adapters.cli.desk": "adapters.cli.backend",
    "adapters.client.place": "adapters.client.requester",
    "adapters.client.replies": "adapters.api.replies",
    "adapters.nats.link": "adapters.nats.bridge",
    "adapters.store.postgres_link": "adapters.store.postgres_connection",
    "adapters.store.postings": "adapters.store.audit_index",
    "domain.access": "domain.core.access",
    "domain.changes": "domain.core.changes",
    "domain.commands": "domain.core.commands",
    "domain.demands": RETIRED,
    "domain.dice": "domain.core.dice",
    "domain.entries": "domain.core.entries",
    "domain.events": "domain.core.events",
    "domain.fields": "domain.core.fields",
    "domain.game": "domain.core.game",
    "domain.names": "domain.core.names",
    "domain.odds": "domain.core.odds",
    "domain.play": "domain.core.play",
    "domain.references": "domain.core.references",
    "domain.refusals": "domain.core.refusals",
    "domain.rerun": "domain.core.rerun",
    "domain.state": "domain.core.state",
    "domain.values": "domain.core.values",
    "domain.words": "domain.core.words",
    "projections.trace": RETIRED,
    "services.audit": "services.auditing.audit",
    "services.book": "services.engine.loaded_campaign",
    "services.codec": "services.engine.codec",
    "services.copying": "services.archiving.copying",
    "services.errors": "services.engine.errors",
    "services.export": "services.archiving.export",
    "services.history": "services.engine.history",
    "services.journal": "services.engine.journal",
    "services.ledger": "services.engine.ledger",
    "services.members": "services.playing.members",
    "services.notes": "services.shorthand.notes",
    "services.pace": "services.playing.rate_limit",
    "services.party": "services.shorthand.roster_csv",
    "services.play": "services.playing.handlers",
    "services.points": "services.auditing.points",
    "services.ports": "services.engine.ports",
    "services.proofs": "services.archiving.proofs",
    "services.reading": "services.engine.decoding",
    "services.rebuild": "services.engine.rebuild",
    "services.recap": "services.auditing.recap",
    "services.recording": "services.engine.recording",
    "services.replay": "services.auditing.replay",
    "services.restoring": "services.archiving.restoring",
    "services.seats": "services.engine.seats",
    "services.sessions": "services.auditing.sessions",
    "services.snapshots": "services.engine.snapshots",
    "services.statistics": "services.auditing.statistics",
    "services.tracing": "services.auditing.tracing",
    "services.trust": "services.engine.hashing",
    "services.verify": "services.archiving.verify",
    "services.what_if": "services.auditing.what_if",
}

# By today's module, from a released name to today's. An old name is written as `Thing`,
# `Class.member` or `function(argument)`.
NAMES = {
    "adapters.api.dispatcher": {
        "SHARE": "THREADS_PER_CAMPAIGN",
        "THINKERS": "SLOW_READERS",
        "Dispatcher.readers": "quick.threads",
        "TURN": "SWITCH_INTERVAL",
    },
    "adapters.api.gateway": {
        "Gateway.pace": "rate_limit",
        "Gateway.__init__(pace)": "rate_limit",
        "Gateway.open(book)": "load",
        "Gateway.authorize(book)": "load",
        "Gateway.admit": "authorize",
    },
    "adapters.api.worker_pools": {"Lanes": "WorkerPool"},
    "adapters.cli.backend": {
        "Desk": "Backend",
        "LocalDesk": "LocalBackend",
        "Place": "Target",
        "Backend.place": "target",
        "Backend.__init__(place)": "target",
        "LocalBackend.__init__(place)": "target",
    },
    "adapters.cli.commands.mend": {"suppose(desk)": "backend", "show_supposed(desk)": "backend"},
    "adapters.cli.commands.sending": {"preview_of(desk)": "backend"},
    "adapters.cli.following": {"follow(desk)": "backend"},
    "adapters.cli.lines": {"Scribe.__init__(desk)": "backend"},
    "adapters.cli.paging": {"entries(desk)": "backend", "latest(desk)": "backend"},
    "adapters.cli.points": {
        "point(desk)": "backend",
        "end_of(desk)": "backend",
        "start_of(desk)": "backend",
    },
    "adapters.cli.remote": {
        "RemoteDesk": "RemoteBackend",
        "RemoteBackend.__init__(place)": "target",
    },
    "adapters.cli.where": {"AdminDesk": "AdminBackend", "CampaignDesk": "CampaignBackend"},
    "adapters.client.requester": {"Place": "Requester"},
    "adapters.http.feeds": {
        "Feeds.hear": "notify",
        "Feeds.notify(news)": "latest",
        "Feeds.place": "reserve",
    },
    "adapters.http.listener": {
        "PARTING_PATIENCE": "SHUTDOWN_STALL_TIMEOUT",
        "PATIENCE": "STALL_TIMEOUT",
        "SWEEP": "SWEEP_INTERVAL",
    },
    "adapters.http.transport": {"explain": "problem_response"},
    "adapters.metrics": {"Metrics.follow": "track_relays"},
    "adapters.nats.bridge": {"Link": "NatsBridge", "PARTING": "DRAIN_TIMEOUT"},
    "adapters.nats.commands": {"AT_ONCE": "MOST_IN_FLIGHT"},
    "adapters.nats.outbox": {"Place": "Position"},
    "adapters.watch": {"News": "LatestEntries"},
    "adapters.store.sqlite": {"SqliteDatabase.write_ahead": "datastore.write_ahead"},
    "domain.common.facts": {"Housekeeping": "InternalCommand"},
    "services.archiving.export": {"Link": "ChainEntry", "Export.links": "entries"},
    "services.engine.history": {"Past.__init__(book)": "loaded"},
    "services.engine.ledger": {
        "OPEN_BOOKS": "LOADED_CAMPAIGNS",
        "Draft.__init__(shared)": RETIRED,
        "Draft.add(book)": "loaded",
        "Draft.book": "load",
        "Draft.books": "campaigns",
        "Draft.attempt": RETIRED,
        "Draft.take_time": RETIRED,
        "Ledger.write_together": RETIRED,
        "Slow": RETIRED,
        "Ledger.book": "load",
    },
    "services.engine.loaded_campaign": {
        "Book": "LoadedCampaign",
        "Roster": "Directory",
        "LoadedCampaign.roster": "directory",
    },
    "services.engine.rebuild": {"mending": "with_repair"},
    "services.engine.recording": {"keep_house": "record_internal"},
    "services.engine.seats": {
        "Seat.book": "loaded",
        "Seat.__init__(book)": "loaded",
        "Seat.at(book)": "loaded",
        "find_member(book)": "loaded",
        "seat(book)": "loaded",
    },
    "services.playing.rate_limit": {"Pace": "RateLimit"},
}


def install() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, inner = name.partition(".")
        if package != __package__:
            return None
        if inner in MODULES:
            return ModuleSpec(name, _Moved(f"{package}.{MODULES[inner]}"))  # pyright: ignore[reportArgumentType]
        if inner in NAMES and (spec := PathFinder.find_spec(name, path)):
            spec.loader = _Renamed(spec.loader, NAMES[inner])  # pyright: ignore[reportAttributeAccessIssue]
            return spec
        return None


class _Moved:
    """Loads an old path as the very module that is at the new one."""

    def __init__(self, today: str) -> None:
        self._today = today

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(self._today)


class _Renamed:
    """Loads a module as usual, and then gives it its old names too."""

    def __init__(self, loader: Any, names: dict[str, str]) -> None:
        self._loader, self._names = loader, names

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self._loader.exec_module(module)
        for old, new in self._names.items():
            match re.split(r"[.(]", old.removesuffix(")")):
                case [*owners, function, argument] if old.endswith(")"):
                    owner = getattr(module, *owners) if owners else module
                    setattr(owner, function, _accepting(getattr(owner, function), argument, new))
                case [kind, member]:
                    setattr(getattr(module, kind), member, _alias(member, new))
                case _ if new == RETIRED:
                    module.__getattr__ = self._retired_name  # pyright: ignore[reportAttributeAccessIssue]
                case _:
                    setattr(module, old, getattr(module, new))

    def _retired_name(self, name: str) -> Any:
        if self._names.get(name) != RETIRED:
            raise AttributeError(name)
        return _retired(name)


def _retired(name: str) -> Any:
    return getattr(import_module(f"{__package__}.{RETIRED}"), name)


def _alias(old: str, new: str) -> property:
    if new == RETIRED:
        return property(lambda self: partial(_retired(old), self))
    return property(attrgetter(new), lambda self, value: setattr(self, new, value))


def _accepting(function: Callable[..., Any], old: str, new: str) -> Callable[..., Any]:
    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        if old in keywords:
            value = keywords.pop(old)
            if new != RETIRED:
                keywords[new] = value
        return function(*arguments, **keywords)

    return call
