"""Taking a durable projection along a store's log."""

import json
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any, NamedTuple

from eventsourcing.persistence import PersistenceError

from ...domain.core.entries import Record
from ...domain.core.refusals import Conflict, Refusal
from ...domain.core.values import plain
from ...projections.audit import AuditEntry, audit_entry
from ...services.engine.history import Past
from ...services.engine.ports import Erased
from ..api.problems import Problem, problem
from ..api.replies import Reader
from ..store.database import Sql, cause
from ..store.tracking import TrackedDatabase, Transaction, open_tracked
from .campaign import Campaign, join
from .connection import Connection
from .durable import DurableProjection, Moment

BATCH = 200  # entries in one transaction

# The log holds no entry that was forked or imported, so each campaign's progress is kept too.
_BOOKKEEPING = (
    "kiledger_projections (name TEXT PRIMARY KEY, definition TEXT NOT NULL)",
    "kiledger_progress (name TEXT, campaign TEXT, entry BIGINT NOT NULL, hash TEXT NOT NULL,"
    " PRIMARY KEY (name, campaign))",
)
_PROGRESS = "SELECT entry, hash FROM kiledger_progress WHERE name = ? AND campaign = ?"
_ALL_PROGRESS = "SELECT campaign, entry, hash FROM kiledger_progress WHERE name = ?"
_DROP_PROGRESS = "DELETE FROM kiledger_progress WHERE name = ? AND campaign = ?"
_KEEP_PROGRESS = (
    "INSERT INTO kiledger_progress VALUES (?, ?, ?, ?)"
    " ON CONFLICT (name, campaign) DO UPDATE SET entry = excluded.entry, hash = excluded.hash"
)
_OTHER_LOG = "was built from another store, or from this one before it was restored"


class _Step(NamedTuple):
    """An entry to project. `position` is the log position to track afterwards."""

    campaign: Campaign
    entry: AuditEntry
    position: int


@contextmanager
def projecting(
    connection: Connection, projection: DurableProjection, location: str
) -> Generator["Projector"]:
    try:
        with connection.using(), closing(open_tracked(location)) as database:
            yield Projector(connection, projection, database)
    except PersistenceError as error:
        detail = f"The database of the projection {projection.name} says: {cause(error)}"
        failure = Problem(problem(500, "projection_failed", detail))
        for note in getattr(error.__cause__, "__notes__", ()):  # which entry it was at
            failure.add_note(note)
        raise failure from error


class Projector:
    """Runs a projection. Its progress is in the database, so several can run, or be killed."""

    def __init__(
        self, connection: Connection, projection: DurableProjection, database: TrackedDatabase
    ) -> None:
        self._connection, self._projection, self._database = connection, projection, database
        self._ledger, self._name = connection.gateway.ledger, projection.name
        tables, view, version = dict(projection.tables), projection.view, projection.version
        self._definition = {"tables": tables, "view": view, "version": version}
        self._erased_to = 0  # the position of the last erasure that has been applied

    def prepare(self, *, anew: bool = False) -> None:
        """Make the projection's tables if there are none. With `anew`, replace them."""
        with self._database.transaction() as transaction:
            sql = transaction.sql
            for table in _BOOKKEEPING:
                sql.rows(f"CREATE TABLE IF NOT EXISTS {table}")
            if (built := self._built(sql)) and not anew:
                return
            if built:
                for table in reversed(built["tables"]):
                    sql.rows(f"DROP TABLE IF EXISTS {table}")
            for table, columns in self._projection.tables.items():
                sql.rows(f"CREATE TABLE {table} ({columns})")
            self._start_over(transaction)
            sql.rows("DELETE FROM kiledger_projections WHERE name = ?", self._name)
            definition = json.dumps(self._definition)
            sql.rows("INSERT INTO kiledger_projections VALUES (?, ?)", self._name, definition)

    def catch_up(self) -> int:
        """Project the entries that it has not had yet, and say how many there were."""
        total = 0
        while True:
            with self._connection.using():
                count = self._batch()
            total += count or 0
            if count is not None and count < BATCH:
                return total

    def _batch(self) -> int | None:
        """How many entries one transaction projected. None, to go again, after an erasure."""
        store, erased = self._ledger.store, Erased(position=self._erased_to)
        try:
            with self._database.transaction() as transaction:
                self._check_definition(transaction.sql)
                erased = store.erased(self._erased_to)
                count = None if self._erase(transaction, erased) else self._advance(transaction)
        except (Refusal, Problem):
            if not store.erased(erased.position):
                raise
            return None  # the campaign being read may have been erased meanwhile
        self._erased_to = erased.position
        return count

    def _erase(self, transaction: Transaction, erased: Erased) -> bool:
        """Remove the erased campaigns' rows, and say whether any of them had been projected."""
        sql, position = transaction.sql, transaction.position(self._name)
        progress = sql.rows(_ALL_PROGRESS, self._name) if erased else []
        if not (gone := [id for id, _, _ in progress if id in erased]):
            return False
        if (erase := self._projection.erase) is None:
            for table in reversed([*self._projection.tables]):
                sql.rows(f"DELETE FROM {table}")
            self._start_over(transaction)
            return True
        for id in gone:
            erase(sql, id)
            sql.rows(_DROP_PROGRESS, self._name, id)
        # The entry at the tracked position may be erased, so go back to the last that remains.
        places = [self._position_of(*row) for row in progress if row[0] not in erased]
        passed = sorted((place for place in places if place <= position), reverse=True)
        transaction.forget(self._name)
        if last := next((place for place in passed if self._is_same_log(sql, place)), None):
            transaction.track(self._name, last)
        return True

    def _position_of(self, campaign: str, number: int, hash: str) -> int:
        store = self._ledger.store
        same = [entry.hash for entry in store.entries(campaign, number - 1, 1)] == [hash]
        if not (position := same and store.position(campaign, number)):
            raise self._needs_rebuild(_OTHER_LOG)
        return position

    def _start_over(self, transaction: Transaction) -> None:
        transaction.forget(self._name)
        transaction.sql.rows("DELETE FROM kiledger_progress WHERE name = ?", self._name)

    def _advance(self, transaction: Transaction) -> int:
        sql, position = transaction.sql, transaction.position(self._name)
        if position and not self._is_same_log(sql, position):
            raise self._needs_rebuild(_OTHER_LOG)
        steps = list(islice(self._steps(sql, position), BATCH))
        for campaign, entry, _ in steps:
            try:
                self._projection.evolve(sql, Moment(campaign, entry.number), entry)
            except Exception as error:
                error.add_note(f"{self._name} was at entry {entry.number} of {campaign.id}.")
                raise
        latest = {campaign.id: (entry.number, entry.hash) for campaign, entry, _ in steps}
        sql.many(_KEEP_PROGRESS, [(self._name, id, *last) for id, last in latest.items()])
        if steps and steps[-1].position > position:
            transaction.track(self._name, steps[-1].position)
        return len(steps)

    def _steps(self, sql: Sql, position: int) -> Iterator[_Step]:
        """The log's next entries, each after any copied history that leads up to it."""
        sees_all = self._projection.view == "storyteller"
        campaigns, done = dict[str, Campaign](), dict[str, int]()
        for logged in self._ledger.store.log(position, BATCH):
            id, last = logged.campaign, logged.entry.number
            if id not in campaigns:
                whole = join(self._connection, id)
                campaigns[id] = whole if sees_all else whole.table_view()
                done[id] = next((n for n, _ in sql.rows(_PROGRESS, self._name, id)), 0)
            loaded = self._ledger.cached(id)  # caught up by joining, after the log was read
            reader = Reader(campaigns[id].system)
            past = Past(loaded, sees_all=sees_all)
            for entry in past.entries(done[id], last):
                # An entry that concerns earlier ones must read them as they were at the time.
                then = past.loaded_at(entry.number) if entry.concerns() else None
                history = then and Past(then, sees_all=sees_all)
                audited = audit_entry(Record(entry), (), loaded.directory.names, history)
                position = logged.position if entry.number == last else position
                yield _Step(campaigns[id], reader.read(plain(audited), AuditEntry), position)
            done[id] = last

    def _check_definition(self, sql: Sql) -> None:
        if self._built(sql) != self._definition:
            raise self._needs_rebuild("was built with other tables, or in another view or version")

    def _needs_rebuild(self, why: str) -> Conflict:
        return Conflict("needs_rebuild", f"The projection {self._name} {why}. Rebuild it.")

    def _is_same_log(self, sql: Sql, position: int) -> bool:
        """Whether the store has, at a position, the very entry that was projected from there."""
        return any(
            at == position and sql.rows(_PROGRESS, self._name, id) == [(entry.number, entry.hash)]
            for at, id, entry in self._ledger.store.log(position - 1, 1)
        )

    def _built(self, sql: Sql) -> dict[str, Any] | None:
        rows = sql.rows("SELECT definition FROM kiledger_projections WHERE name = ?", self._name)
        return json.loads(rows[0][0]) if rows else None
