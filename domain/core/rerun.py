"""Deciding the later commands again, with their recorded dice, on a past that has changed.

Void, what-if and a trace's dependents are all this one mechanism.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from math import inf
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from . import access
from .commands import Access, Command
from .dice import Faces, Misfit, Pool, TableDice, Throw, notation
from .entries import Entry, History, Voiding
from .events import Event, Verdict, evolve
from .game import Game
from .play import Play
from .refusals import Gone, Misnamed, Missing, Refusal
from .state import Campaign, Member

REACH = 10_000


class Strikes(Voiding):
    """A void. While it stands, its `target` and `dependents` do not."""

    target: int | None
    dependents: tuple[int, ...]
    kept: tuple[int, ...]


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


class Dependent(Struct, frozen=True):
    """An entry that would have been refused, or had another pool, Result or outcome."""

    entry: Entry
    refusal: Refusal | None
    verdicts: list[Verdict]
    again: Callable[[], Play[Any, Any]]  # the table just before it; good only during the rerun

    @property
    def keepable(self) -> bool:
        """It can stand as it was played, unless a character, call or entry of its own is gone."""
        return not isinstance(self.refusal, Gone) or isinstance(self.refusal, Misnamed)

    def difference(self) -> object:
        return self.entry.number, self.refusal and self.refusal.args, self.verdicts

    def objection(self) -> str | None:
        """Why it would be refused. Whoever would be gone has a name only in the entry."""
        if not isinstance(self.refusal, Missing):
            return self.refusal and self.refusal.detail
        start, _, id = self.refusal.detail.removesuffix(".").rpartition(" ")
        return f"{start} {self.entry.names.get(id, id)}."

    def explain(self) -> str:
        if isinstance(self.refusal, PoolChanged):
            return self.refusal.detail
        if isinstance(self.refusal, Misfit):
            return "Its dice would not have fitted the pool."
        if self.refusal:
            return f"It would have been refused: {self.objection()}"
        if _told(self.verdicts) == _told(self.entry.verdicts()):
            return "It would have come out the same, but from other figures."
        return f"It would have come out otherwise: {_told(self.verdicts) or 'with no roll'}."


def _told(verdicts: list[Verdict]) -> str:
    parts = ((verdict.result, verdict.outcome) for verdict in verdicts)
    return "; ".join(" ".join(str(x) for x in part if x is not None) for part in parts)


class Rerun:
    """The entries from `first` on, ready to be played again."""

    def __init__(self, game: Game, history: History, first: int, last: int) -> None:
        if last - first >= REACH:
            detail = f"Entry {first} is too far back: the past reopens for {REACH:,} entries."
            raise Refusal("too_far_back", detail)
        self._game, self._history = game, history
        self.entries = list(history.entries(first - 1, last))
        # A void in here may have struck something earlier, which the state at `first` still holds.
        while (earliest := min(self._reopened(), default=first)) < first:
            self.entries[:0] = history.entries(earliest - 1, first - 1)
            first = earliest
        self._start = history.campaign_at(first - 1)
        # What the last `play` made of its inserted command: the state before, and the deciding.
        self.inserted: tuple[Campaign[Any, Any], Play[Any, Any]] | None = None

    def _voids(self) -> Iterator[tuple[int, Strikes]]:
        return ((e.number, void) for e in reversed(self.entries) if (void := e.first(Strikes)))

    def _reopened(self) -> Iterator[int]:
        return (n for _, void in self._voids() for n in (*void.voided, *void.restored))

    def struck(self, also: Iterable[int] = (), before: float = inf) -> set[int]:
        """The entries that do not stand, with these voided too. A voided void strikes nothing."""
        struck = set(also)
        for number, void in self._voids():
            if number < before and number not in struck:
                struck.update(filter(None, (void.target, *void.dependents)))
        return struck

    def play(
        self,
        keep: Callable[[Dependent], bool],
        without: Collection[int] = (),
        insert: tuple[int, Member, Command] | None = None,
    ) -> Campaign[Any, Any]:
        """The campaign with some entries left out, or a command put in after one.

        `keep` hears of each dependent, and says whether it stands as it was played.
        """
        # Leaving a void out brings back what was accepted before it, too.
        moments = inf, *(number for number, _ in self._voids() if number in without)
        accepted = [off for moment in moments for off in self._accepted(moment)]
        return self._play(
            self.struck(without),
            lambda found: found.difference() in accepted or keep(found),
            insert,
        )

    def _accepted(self, before: float) -> list[object]:
        """How the entries that voids had kept by then were off already. That much is no news."""
        struck = self.struck(before=before)
        standing = (void for n, void in self._voids() if n < before and n not in struck)
        kept = {number for void in standing for number in void.kept}
        accepted: list[object] = []

        def note(dependent: Dependent) -> bool:
            if dependent.entry.number in kept:
                accepted.append(dependent.difference())
            return dependent.keepable

        if kept:
            self._play(struck, note, None)
        return accepted

    def _play(
        self,
        struck: set[int],
        keep: Callable[[Dependent], bool],
        insert: tuple[int, Member, Command] | None,
    ) -> Campaign[Any, Any]:
        past = _OtherPast(self._history, self._start.entry)
        campaign = self._start
        for entry in self.entries:
            events = None if entry.number in struck else self._decide(campaign, past, entry, keep)
            standing = (*(events or ()), *(event for event in entry.events if event.permanent))
            campaign = _reserve_ids(evolve(campaign, entry.number, standing), entry)
            if events is not None:
                past.add(replace(entry, events=standing))
            if insert and insert[0] == entry.number:
                play = Play(self._game, campaign, insert[1], TableDice(), past)
                play.decide(insert[2])
                self.inserted = campaign, play
                campaign = replace(play.campaign, entry=entry.number)
        return campaign

    def _decide(
        self,
        campaign: Campaign[Any, Any],
        past: History,
        entry: Entry,
        keep: Callable[[Dependent], bool],
    ) -> list[Event] | None:
        """What the entry does now, apart from its permanent events; None if it goes."""
        command = entry.command
        if command is None or entry.first(Strikes) or command.access is Access.LEDGER:
            return []

        def again() -> Play[Any, Any]:
            sender = campaign.facts.members[entry.by]
            return Play(self._game, campaign, sender, RecordedDice(entry.throws), past)

        play, refusal = again(), None
        try:
            access.check_kind(play.sender, command, campaign.table.rules)
            access.check_actors(play, command)
            play.decide(command)
        except Refusal as error:
            refusal = error
        events = [] if refusal else play.events
        verdicts = [verdict for event in events if (verdict := event.verdict())]
        if command.voidable and (refusal or verdicts != entry.verdicts()):
            refusal = _obstacle(campaign, entry) or refusal
            if not keep(Dependent(entry, refusal, verdicts, again)):
                return None
            events = _kept(again(), command, entry)
        elif refusal:
            with suppress(Refusal):
                events = _kept(again(), command, entry)
        if not command.voidable and not _disclosures(events) <= _disclosures(entry.events):
            return []  # it cannot now disclose more than it did, nor give what waits for that
        return [event for event in events if not event.permanent]


def _kept(play: Play[Any, Any], command: Command, entry: Entry) -> list[Event]:
    for event in command.keep(play, entry.events):
        play.record(event)
    return play.events


def _disclosures(events: Iterable[Event]) -> set[tuple[str, int | None]]:
    return {
        (e.type(), number) for e in events if e.permanent and e.verdict() for number in e.concerns()
    }


def _obstacle(campaign: Campaign[Any, Any], entry: Entry) -> Gone | None:
    """Why an entry could not even stand as it was played."""
    try:
        evolve(campaign, entry.number, entry.events)
    except Gone as gone:
        return gone
    return None


def _reserve_ids(campaign: Campaign[Any, Any], entry: Entry) -> Campaign[Any, Any]:
    """A character's id stays taken even if its creation is struck, as it does in the ledger."""
    ids = (id for event in entry.events if (id := event.subject()))
    fresh = {id: 0 for id in ids if id not in campaign.versions}
    return replace(campaign, versions=campaign.versions | fresh) if fresh else campaign


class _OtherPast:
    """The real history up to a point, and from there the entries as they were decided again."""

    def __init__(self, history: History, fork: int) -> None:
        self._history, self._fork = history, fork
        self._entries: dict[int, Entry] = {}
        self._about = defaultdict[int, list[Entry]](list)

    def add(self, entry: Entry) -> None:
        self._entries[entry.number] = entry
        if not entry.first(Strikes):
            for number in entry.concerns():
                self._about[number].append(entry)

    def entry(self, number: int) -> Entry:
        if number <= self._fork:
            return self._history.entry(number)
        if number not in self._entries:
            raise Gone("voided", f"Entry {number} would be gone.")
        return self._entries[number]

    def about(self, number: int) -> Sequence[Entry]:
        earlier = self._history.about(number) if number < self._fork else ()
        return [*(e for e in earlier if e.number <= self._fork), *self._about.get(number, ())]

    def entries(self, after: int, upto: int) -> Iterator[Entry]:
        raise NotImplementedError("only a void reads the past in bulk, and none is decided again")

    def campaign_at(self, number: int) -> Campaign[Any, Any]:
        raise NotImplementedError("only a void reads a past state, and none is decided again")
