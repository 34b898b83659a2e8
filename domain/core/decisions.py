"""One recorded command decided again, and how that differs from its entry."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from msgspec import Struct

from .dice import Faces, Misfit, Pool, Throw, notation
from .entries import Entry, Secret
from .events import Event, TableEvent, Verdict
from .names import Match, Names, key
from .play import Play
from .refusals import Gone, Misnamed, Missing, Refusal
from .state import Campaign
from .words import listed


class PoolChanged(Refusal):
    def __init__(self, pool: Pool) -> None:
        super().__init__("pool_changed", f"The pool would have been {notation(pool)}.")
        self.pool = pool


class RecordedDice:
    def __init__(self, throws: Iterable[Throw]) -> None:
        self._throws = iter(throws)

    def throw(self, pool: Pool, typed: Faces | None, *, secret: bool) -> Faces:
        recorded = next(self._throws, None)
        if recorded is None or recorded.pool != pool:
            raise PoolChanged(pool)
        return recorded.dice


class Decision(NamedTuple):
    """What today's rules make of an entry's command, on the state `before`."""

    entry: Entry
    before: Campaign[Any, Any]
    events: tuple[Event, ...]
    refusal: Refusal | None = None
    matches: tuple[Match, ...] = ()
    secrets: tuple[Secret, ...] = ()

    def effects(self) -> list[Event]:
        return effects(self.events)

    def with_remarks(self) -> list[Event]:
        """Its effects, and the remarks on them."""
        return [event for event in self.events if not event.permanent]

    def verdicts(self) -> list[Verdict]:
        return [verdict for event in self.events if (verdict := event.verdict())]

    def upshots(self) -> list[str]:
        return _upshots(self.events, self.entry)

    def is_as_recorded(self) -> bool:
        return self.has_recorded_outcome() and self.effects() == effects(self.entry.played_events)

    def has_recorded_outcome(self) -> bool:
        played = self._replace(events=self.entry.played_events)
        same = (self.verdicts(), self.upshots()) == (played.verdicts(), played.upshots())
        # A sealed entry commits to nothing, since the table has no hash of it.
        committed = self.entry.sealed or _unsalted(self.entry.secrets) == self.secrets
        return same and committed and not self.refusal

    def mistaken(self, played: "Decision") -> tuple[Match, Match] | None:
        """What a typed name meant when it was `played`, and the other thing that it means now."""
        pairs = zip(played.matches, self.matches, strict=False)
        return next(((a, b) for a, b in pairs if a.noun == b.noun and key(a.id) != key(b.id)), None)

    def substance(self) -> object:
        """Equal for two decisions of one entry only if the same things bore on both."""
        if not self.refusal:
            return self.effects(), self.verdicts()
        # A refusal hides the rest of what it would have done, so compare all that it is about.
        entry, before = self.entry, self.before
        sheets = [before.characters[id].sheet() for id in entry.names if id in before.characters]
        uses_table = len(sheets) < len(entry.names) or any(
            isinstance(e, TableEvent) for e in entry.events
        )
        return self.refusal.args, sheets, before.table.sheet() if uses_table else before.table.rules


def effects(events: Iterable[Event]) -> list[Event]:
    """The events that a rerun may change: all but remarks and the facts of the ledger."""
    return [event for event in events if not (event.permanent or event.remarks)]


def _unsalted(secrets: Iterable[Secret]) -> tuple[Secret, ...]:
    """As a command commits to them. A rerun must not change them: their hashes are public."""
    return tuple(Secret(secret.label, secret.value) for secret in secrets)


def _upshots(events: Iterable[Event], entry: Entry) -> list[str]:
    names = Names(entry.names)
    return [upshot for event in events if (upshot := event.upshot(names))]


class Dependent(Struct, frozen=True):
    """An entry that would have been refused, or had another pool, Result or outcome; or one in
    which a typed name would have meant something else.

    One played under `other_rules` depends on any change that bears on it, since how it would
    have gone under those is not known.
    """

    entry: Entry
    refusal: Refusal | None
    verdicts: list[Verdict]
    again: Callable[[], Play[Any, Any]]  # the table just before it; good only during the rerun
    upshots: list[str] = []
    other_rules: object = None  # if so, the substance of today's decision
    mistaken: tuple[Match, Match] | None = None
    besides: "Dependent | None" = None  # what is new, behind a refusal that was accepted before

    @property
    def keepable(self) -> bool:
        """It can stand as it was played, unless a character, call or entry of its own is gone."""
        return not isinstance(self.refusal, Gone) or isinstance(self.refusal, Misnamed)

    def difference(self) -> object:
        refused = self.refusal and self.refusal.args
        outcome = self.verdicts, self.upshots, self.mistaken
        return self.entry.number, refused, outcome, self.other_rules

    def objection(self) -> str | None:
        """Why it would be refused. Whoever would be gone has a name only in the entry."""
        if not isinstance(self.refusal, Missing):
            return self.refusal and self.refusal.detail
        start, _, id = self.refusal.detail.removesuffix(".").rpartition(" ")
        return f"{start} {self.entry.names.get(id, id)}."

    def explain(self) -> str:
        return " ".join(dict.fromkeys(each._cause() for each in (self, self.besides) if each))

    def _cause(self) -> str:
        if self.other_rules and self.keepable:
            return "It was played under other rules than today's, and this change bears on it."
        if isinstance(self.refusal, PoolChanged):
            return self.refusal.detail
        if isinstance(self.refusal, Misfit):
            return "Its dice would not have fitted the pool."
        if self.mistaken:
            meant, other = (match.name for match in self.mistaken)
            other = f"another {other}" if other == meant else other
            return f"It would have meant {other} instead of {meant}."
        if self.refusal:
            return f"It would have been refused: {self.objection()}"
        if _told(self.verdicts) != _told(self.entry.verdicts()):
            return f"It would have come out otherwise: {_told(self.verdicts) or 'with no roll'}."
        played = _upshots(self.entry.played_events, self.entry)
        if lost := [upshot for upshot in played if upshot not in self.upshots]:
            return f"It would not have brought {listed(lost)}."
        if gained := [upshot for upshot in self.upshots if upshot not in played]:
            return f"It would have brought {listed(gained)}."
        return "It would have come out the same, but from other figures."


def _told(verdicts: list[Verdict]) -> str:
    parts = ((verdict.result, verdict.outcome) for verdict in verdicts)
    return "; ".join(" ".join(str(x) for x in part if x is not None) for part in parts)
