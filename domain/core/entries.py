"""Entries, and what later entries have made of them."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol, TypeVar

from .commands import Command
from .dice import Throw
from .events import Event, Open, Verdict
from .names import Names
from .state import Campaign
from .values import Value

E = TypeVar("E", bound=Event)


class Secret(Value):
    """A hidden value. Its salted hash is public from the start, so a reveal can be checked."""

    label: str
    value: int
    salt: str = ""


class Sealed(Open, tag="sealed"):
    """All that the table sees of an entry that is wholly secret."""

    def narrate(self, names: Names) -> str:
        return "The Storyteller records something in secret."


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
        """Never in the table's view, which has no command."""
        return self.command is not None and self.command.voidable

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
        """Its own events of a kind, then those of its sequels that concern it."""
        number = self.entry.number
        later = (e for sequel in self.sequels for e in sequel.events if number in e.concerns())
        return (event for event in (*self.entry.events, *later) if isinstance(event, kind))

    def last(self, kind: type[E]) -> E | None:
        return next(reversed(list(self.events(kind))), None)

    def verdicts(self) -> list[Verdict]:
        """How its rolls stand after every correction."""
        if not self.sequels and len(found := self.entry.verdicts()) < 2:  # nearly always
            return [verdict for verdict in found if verdict.of in (None, self.entry.number)]
        number, own = self.entry.number, {id(event) for event in self.entry.events}
        stand = {None, number, *(sequel.number for sequel in self.sequels)}
        verdicts: dict[str | None, Verdict] = {}
        for event in self.events(Event):
            verdict = event.verdict()
            if not verdict or verdict.as_of not in stand:
                continue
            if verdict.of == number or (not verdict.of and id(event) in own):
                known = verdicts.get(verdict.character)
                # A reveal only fills in what a view did not know.
                if not (event.permanent and known and known.outcome):
                    verdicts[verdict.character] = verdict
        return list(verdicts.values())

    def last_graded(self) -> int:
        """The last standing entry to give it a verdict."""
        number = self.entry.number
        later = (e.number for e in self.sequels if any(v.of == number for v in e.verdicts()))
        return max(later, default=number)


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
    return Record(entry, tuple(standing), voided_by(entry.number, about))
