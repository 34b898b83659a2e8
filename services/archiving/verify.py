"""Checking a record from its first entry to its last: in the store, or as an export."""

import re
from collections.abc import Callable, Iterable, Iterator

from ...domain.common.ledger import CampaignCreated
from ...domain.core.entries import Entry
from ...domain.core.refusals import Malformed
from ...projections.verification import (
    Checked,
    Failure,
    Unchecked,
    Verification,
    verification,
    with_rules,
)
from ..engine import hashing
from ..engine.codec import Codec, Unreadable, codec_of
from ..engine.errors import Damaged
from ..engine.journal import Journal
from ..engine.rebuild import Progress, quietly
from ..engine.streams import Flaw, StreamCheck
from .export import ChainEntry, Export, Failed
from .proofs import Secrets, Seeds, check_throws
from .rules import RulesAudit
from .temporary import temporary_file

SHORTEST_HEAD = 16  # hex digits; a forger could search for a chain that matches fewer
IN_MEMORY = 64 * 1024  # bytes of what waits for a reveal, before it goes to a file

# Given each entry that has passed: its bytes, the table's view, and the whole if this view has it.
Step = Callable[[ChainEntry, Entry, Entry | None], None]


def verify_export(
    export: Export, head: str | None = None, then: Step | None = None, *, rules: bool = False
) -> Verification:
    return _verify(codec_of(export.header.system), export.entries(), head, then, rules)


def verify_store(
    journal: Journal,
    head: str | None = None,
    *,
    sees_all: bool,
    progress: Progress = quietly,
    rules: bool = False,
) -> Verification:
    """Verify a stored campaign. The table's view skips the streams, which hold secrets."""
    last, streams = journal.last(), StreamCheck(journal)

    def entries() -> Iterator[ChainEntry]:
        for stored in journal.stored(0, last):
            yield ChainEntry.of(stored, sees_all=sees_all)
            progress(stored.number, last)
        if sees_all and (surplus := streams.surplus(last)):
            raise _bad_stream(surplus[0], last)

    def check_streams(chained: ChainEntry, seen: Entry, whole: Entry | None) -> None:
        if whole and (flaw := next(streams.entry(chained.number, whole.events), None)):
            raise _bad_stream(flaw, last)

    found = _verify(journal.codec, entries(), head, check_streams, rules)
    journal.require_campaign()
    return found


def _bad_stream(flaw: Flaw, last: int) -> Failed:
    row, fault = flaw.row, f"does not hold its {flaw.row.type}"
    if flaw.kind == "surplus":
        fault = "holds an event that the journal does not"
    why = f"{row.character}'s stream {fault}. kiledger rebuild mends the stream from the journal"
    return Failed(row.entry if 1 <= row.entry <= last else None, why)


def _verify(
    codec: Codec, entries: Iterable[ChainEntry], head: str | None, then: Step | None, rules: bool
) -> Verification:
    if not rules:
        return _verify_chain(codec, entries, head, then)
    with temporary_file(IN_MEMORY) as spool:
        audit = RulesAudit(codec, spool)

        def step(chained: ChainEntry, seen: Entry, whole: Entry | None) -> None:
            if then:
                then(chained, seen, whole)
            audit.add(chained, seen, whole)

        return with_rules(_verify_chain(codec, entries, head, step), audit.report())


def _verify_chain(
    codec: Codec, entries: Iterable[ChainEntry], head: str | None, then: Step | None
) -> Verification:
    with temporary_file(IN_MEMORY) as dice, temporary_file(IN_MEMORY) as commitments:
        chain = _Chain(codec, _prefix(head), Seeds(dice), Secrets(commitments))
        try:
            for chained in entries:
                chain.add(chained, then)
            chain.finish()
        except Failed as failed:
            return chain.report(Failure(failed.entry, str(failed)))
        except Damaged as damaged:
            return chain.report(Failure(damaged.entry, f"{damaged}."))
        return chain.report(None)


def _prefix(head: str | None) -> str | None:
    if head is None:
        return None
    prefix = head.strip().rstrip(".…").lower()
    if not re.fullmatch(f"[0-9a-f]{{{SHORTEST_HEAD},64}}", prefix):
        raise Malformed(f"head is an entry's hash, or at least its first {SHORTEST_HEAD} digits.")
    return prefix


class _Chain:
    def __init__(self, codec: Codec, head: str | None, seeds: Seeds, secrets: Secrets) -> None:
        self._codec, self._head, self._seeds, self._secrets = codec, head, seeds, secrets
        self._count, self._hash = 0, hashing.GENESIS
        self._head_at: int | None = None
        self._typed = self._secret = self._sealed = 0

    def add(self, chained: ChainEntry, then: Step | None) -> None:
        seen, whole = self._read(chained)
        check_throws(seen)
        if whole:
            _check_views(seen, whole)
        throws = (whole or seen).throws
        self._seeds.add(seen, throws)
        self._secrets.add(seen, whole)
        if then:
            then(chained, seen, whole)
        self._count, self._hash = chained.number, chained.hash
        self._typed += sum(len(t.dice) for t in throws if t.dice_from == "table")
        self._secret += sum(len(t.dice) for t in throws if t.dice_from == "server" and t.secret)
        if seen.sealed and not whole:
            self._sealed += 1
        if self._head and chained.hash.startswith(self._head):
            self._head_at = chained.number

    def _read(self, chained: ChainEntry) -> tuple[Entry, Entry | None]:
        number = self._count + 1
        if chained.number != number:
            why = f"it is missing, or out of order: {chained.number} is in its place"
            raise Failed(number, why)
        if hashing.entry_hash(self._hash, chained.public, chained.private_digest) != chained.hash:
            raise Failed(number, "it does not match its hash")
        try:
            seen = self._codec.seen(chained.stored)
            whole = None if chained.private is None else self._codec.whole(chained.stored, seen)
        except Unreadable as error:
            raise Failed(number, f"it cannot be read ({error})") from None
        if seen.number != number:
            raise Failed(number, f"it was written as entry {seen.number}")
        created = seen.first(CampaignCreated)
        if (created and created.system) != (self._codec.game.system if number == 1 else None):
            raise Failed(number, f"a campaign of {self._codec.game.title} does not begin that way")
        if any(throw.secret for throw in seen.throws):
            raise Failed(number, "it calls dice secret that everyone sees")
        return seen, whole

    def finish(self) -> None:
        if not self._count:
            raise Failed(1, "it is missing")
        if self._head and not self._head_at:
            why = "so the record was rewritten, ends before that entry, or is another campaign's"
            raise Failed(None, f"no entry has the hash {self._head}, {why}")

    def report(self, failure: Failure | None) -> Verification:
        seeds, secrets = self._seeds, self._secrets
        checked = Checked(self._count, seeds.checked, seeds.revealed, secrets.revealed)
        unchecked = Unchecked(
            seed_in_use=seeds.waiting,
            seed_left_behind=seeds.left_behind,
            secret_dice=self._secret,
            typed_dice=self._typed,
            secrets=secrets.committed - secrets.revealed,
            sealed=self._sealed,
        )
        return verification(self._hash, self._head_at, checked, unchecked, failure)


def _check_views(seen: Entry, whole: Entry) -> None:
    if whole.events is seen.events and whole.throws is seen.throws:
        return
    check_throws(whole)
    if not seen.sealed and tuple(t for t in whole.throws if not t.secret) != seen.throws:
        raise Failed(seen.number, "the table was shown other dice than the Storyteller")
