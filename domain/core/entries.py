"""Entries, and what later entries have made of them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from operator import attrgetter
from typing import Any, Protocol, TypeVar

from msgspec import UNSET, UnsetType

from .commands import Command, Nesting
from .dice import Throw
from .events import Event, Open, Verdict, evolve
from .names import Names
from .state import Campaign
from .values import Value

E = TypeVar("E", bound=Event)
# Where an entry counts in the order of play: `(12,)` is entry 12's own place, which an amendment
# takes over, and `(11, 40)` is just after entry 11, where entry 40 put something in.
Place = tuple[int, ...]


class Secret(Value):
    """A hidden value. Its salted hash is public from the start, so a reveal can be checked."""

    label: str
    value: int
    salt: str = ""


class Sealed(Open, tag="sealed"):
    """All that the table sees of an entry that is wholly secret. `player` sent it, if one did."""

    player: str | UnsetType = UNSET

    def narrate(self, names: Names) -> str:
        who = names[self.player] if self.player else "The Storyteller"
        return f"{who} records something in secret."


class Entry(Value):
    """One accepted command and all that it caused, in the Storyteller's view or the table's.

    `by` and `via` are member ids; `via` is the bot that acted for a player. `scene` is 0 between
    Sessions. `names` holds what the events mention, as it was called at the time.
    """

    number: int
    type: str
    time: str
    by: str
    session: int
    scene: int
    events: tuple[Event, ...]
    hash: str = ""
    via: str | None = None
    names: dict[str, str] = {}
    throws: tuple[Throw, ...] = ()
    commitments: tuple[str, ...] = ()
    sealed: bool = False
    command: Command | None = None
    secrets: tuple[Secret, ...] = ()
    unseen: tuple[str, ...] = ()  # those among `names` that the table was not told of

    @property
    def voidable(self) -> bool:
        """Whether a void may take it. Always false in the table's view, which has no command."""
        return self.command is not None and self.command.voidable

    @property
    def place(self) -> Place:
        placed = self.first(Placed)
        return placed.place if placed else (self.number,)

    @property
    def is_void(self) -> bool:
        """Whether it only changes which entries stand. An amendment is play too."""
        return bool(self.events) and isinstance(self.events[0], Voiding) and not self.first(Placed)

    @property
    def played(self) -> Command | None:
        """Its command; for an amendment, the one that was meant."""
        return self.command.command if isinstance(self.command, Nesting) else self.command

    @property
    def played_events(self) -> tuple[Event, ...]:
        """The events of the command that was `played`, without those that put it in its place."""
        if not self.first(Placed):
            return self.events
        return tuple(takewhile(lambda e: not isinstance(e, Voiding | Placed), self.events))

    def first(self, kind: "type[E]") -> E | None:
        return next((event for event in self.events if isinstance(event, kind)), None)

    def concerns(self) -> set[int]:
        """The earlier entries that it follows from."""
        return {n for event in self.events for n in event.concerns() if n and 0 < n < self.number}

    def verdicts(self) -> list[Verdict]:
        return [verdict for event in self.events if (verdict := event.verdict())]


class Voiding(Event):
    """An event that changes which entries stand."""

    voided: tuple[int, ...]
    restored: tuple[int, ...]


class Placed(Event):
    """Says that its entry's play counts at an earlier `place`, and what it `replaces` there."""

    place: Place
    replaces: int | None
    kept: tuple[int, ...]


class LeftStanding(Event):
    """Names an entry that hung on what a correction has changed, and that stands all the same."""

    def left_entry(self) -> int:
        raise NotImplementedError

    def remedy(self) -> Command:
        """What would put that entry right."""
        raise NotImplementedError


class History(Protocol):
    """The entries so far, in one view."""

    def entry(self, number: int) -> Entry: ...

    def entries(self, after: int, upto: int) -> Iterator[Entry]: ...

    def about(self, number: int) -> Sequence[Entry]:
        """The later entries that concern this one, oldest first."""
        ...

    def campaign_at(self, number: int) -> Campaign[Any, Any]: ...


class Record(Value):
    """An entry as it stands now. `sequels` are the later entries about it that are not voided."""

    entry: Entry
    sequels: tuple[Entry, ...] = ()
    voided_by: int | None = None

    def events(self, kind: type[E]) -> Iterator[E]:
        """The entry's own events of a kind, then those of its sequels that concern it."""
        number = self.entry.number
        later = (e for sequel in self.sequels for e in sequel.events if number in e.concerns())
        return (event for event in (*self.entry.events, *later) if isinstance(event, kind))

    def last(self, kind: type[E]) -> E | None:
        return next(reversed(list(self.events(kind))), None)

    def verdicts(self) -> list[Verdict]:
        """How the entry's rolls stand after every grade, correction and reveal."""
        if not self.sequels and len(found := self.entry.verdicts()) < 2:  # nearly always
            return [verdict for verdict in found if verdict.of in (None, self.entry.number)]
        number, own = self.entry.number, {id(event) for event in self.entry.events}
        verdicts: dict[str | None, Verdict] = {}
        for event in self.events(Event):
            verdict = event.verdict()
            if not verdict or (verdict.as_of and verdict.as_of != self.last_graded()):
                continue
            if verdict.of == number or (not verdict.of and id(event) in own):
                known = verdicts.get(verdict.character)
                # A reveal only fills in what a view did not know.
                if not (event.permanent and known and known.outcome):
                    verdicts[verdict.character] = verdict
        return list(verdicts.values())

    def last_graded(self) -> int:
        """The last standing entry to give it a verdict. A reveal only repeats one."""
        number = self.entry.number
        grades = (e for e in self.sequels if any(not x.permanent for x in _regrading(e, number)))
        return [self.entry, *grades][-1].number

    def corrections(self) -> list[Entry]:
        """The standing entries that have corrected one of its rolls."""
        number = self.entry.number
        return [e for e in self.sequels if any(event.mends for event in _regrading(e, number))]

    def settled_by(self) -> int | None:
        number = self.entry.number
        settling = (
            e for e in self.sequels for x in e.events if x.settles and number in x.concerns()
        )
        return next((entry.number for entry in settling), None)


def _regrading(entry: Entry, roll: int) -> Iterator[Event]:
    return (event for event in entry.events if (v := event.verdict()) and v.of == roll)


def voided_by(number: int, about: Sequence[Entry]) -> int | None:
    """The void that keeps an entry from standing, given the later entries about it."""
    for sequel in reversed(about):
        if void := sequel.first(Voiding):
            if number in void.voided:
                return sequel.number
            if number in void.restored:
                return None
    return None


def recall(history: History, entry: Entry, about: Sequence[Entry] | None = None) -> Record:
    about = history.about(entry.number) if about is None else about
    standing = (e for e in about if not voided_by(e.number, history.about(e.number)))
    return Record(entry, in_order(standing), voided_by(entry.number, about))


def campaign_before(history: History, entry: Entry) -> Campaign[Any, Any]:
    """The campaign just before an entry, which may be one of several inserted at one point."""
    at = entry.place[0]
    campaign = history.campaign_at(at - 1)
    for each in history.entries(at - 1, at):
        if each.place < entry.place:
            campaign = evolve(campaign, at, each.events)
    return campaign


def in_order(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """In the order of play, with each amendment in the place that it took."""
    return tuple(sorted(entries, key=attrgetter("place")))
