"""Auditing a record against its game's rules, as a verification reads it."""

from dataclasses import dataclass, field
from typing import IO

from ...domain.common.audit import Finding, audit
from ...domain.core.entries import Entry
from ...projections.table_view import split
from ...projections.verification import RuleFinding, RulesChecked
from ..engine.codec import Codec
from .export import ChainEntry, Failed
from .spooled_past import SpooledPast

MOST_LISTED = 200  # of each kind of finding


@dataclass
class _Findings:
    listed: list[RuleFinding] = field(default_factory=list[RuleFinding])
    count: int = 0

    def add(self, finding: RuleFinding) -> None:
        self.count += 1
        if len(self.listed) < MOST_LISTED:
            self.listed.append(finding)


class RulesAudit:
    """Decides each entry again or, in the table's view, only checks each roll's arithmetic."""

    def __init__(self, codec: Codec, spool: IO[bytes]) -> None:
        self._game, self._past = codec.game, SpooledPast(codec, spool)
        self._decided = self._rejudged = self._unchecked = 0
        self._broken, self._earlier = _Findings(), _Findings()

    def add(self, entry: ChainEntry, seen: Entry, whole: Entry | None) -> None:
        try:
            finding = self._decide(entry, seen, whole) if whole else self._rejudge(seen)
        except Exception as error:  # whatever a game's rules make of events that they never wrote
            raise Failed(entry.number, "it does not follow from the entries before it") from error
        if finding:
            findings = self._earlier if finding.earlier else self._broken
            findings.add(RuleFinding(entry.number, finding.text))

    def report(self) -> RulesChecked:
        return RulesChecked(
            decided=self._decided,
            rejudged=self._rejudged,
            unchecked=self._unchecked,
            broken=self._broken.listed,
            broken_count=self._broken.count,
            earlier=self._earlier.listed,
            earlier_count=self._earlier.count,
        )

    def _decide(self, entry: ChainEntry, seen: Entry, whole: Entry) -> Finding | None:
        before, finding = self._past.campaign, audit(self._game, self._past, whole)
        self._past.add(entry.stored, whole)
        self._decided += 1
        if split(whole, before, self._past.campaign)[1].events != seen.events:
            return Finding("The table was told something else than its share of what happened.")
        return finding

    def _rejudge(self, seen: Entry) -> Finding | None:
        finding = None
        for event in seen.events:
            if (told := event.verdict()) is None:
                continue
            due = event.rejudged()
            if due is not None and (due.outcome is None) == (told.outcome is None):
                self._rejudged += 1
            else:
                self._unchecked += 1
            if due and (due.result != told.result or due.outcome not in (None, told.outcome)):
                finding = Finding(f"Its {event.type()} does not follow from its own figures.")
        return finding
