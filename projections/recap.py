"""A Session, retold in Markdown."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from ..domain.common.clock import ClockEvent
from ..domain.common.ledger import SeedRevealed
from ..domain.common.members import MemberEvent
from ..domain.core.entries import Entry, Record
from ..domain.core.names import Names
from ..domain.core.words import listed
from .fold import Fold
from .sheets import SheetChange

# The ledger's own business, and what the headings say already.
_UNTOLD = (ClockEvent, MemberEvent, SeedRevealed)
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_MARKUP = re.compile(r"[<>&\\`*_\[\]{}#|~$@]")
# The mark that would begin a list, or make a link of a bare address.
_LISTS_AND_LINKS = re.compile(r"(^\d+(?=[.)])|^(?=[-+=])|www(?=\.)|(?=://))", re.IGNORECASE)


def text(value: object) -> str:
    """One line, which a renderer shows as it is and never as markup or HTML."""
    line = " ".join(str(value).split())
    line = _MARKUP.sub(lambda mark: _ENTITIES.get(mark[0], "\\" + mark[0]), line)
    return _LISTS_AND_LINKS.sub(r"\1\\", line)


_Counts = dict[str, Counter[str]]


def _count_outcomes(rolls: _Counts, record: Record, *, incoming: bool = False) -> _Counts:
    for verdict in record.verdicts():
        if verdict.outcome and verdict.character and verdict.incoming == incoming:
            rolls.setdefault(verdict.character, Counter())[verdict.outcome] += 1
    return rolls


# How often each character had each outcome: in their own rolls, and in attacks on them.
_OWN = Fold(initial=_Counts(), evolve=_count_outcomes)
_INCOMING = Fold(initial=_Counts(), evolve=partial(_count_outcomes, incoming=True))


@dataclass(frozen=True)
class Recap:
    """What is known of a Session beside its entries. `changes` are from its start to its end."""

    campaign: str
    session: int
    title: str | None
    scenes: Mapping[int, str | None]
    names: Mapping[str, str]
    outcomes: Sequence[str]
    changes: Sequence[SheetChange]
    first: Entry
    last: Entry
    sees_all: bool

    def markdown(self, records: Iterable[Record]) -> Iterator[str]:
        """The page, a piece at a time."""
        rolls, incoming = _OWN.start(), _INCOMING.start()
        yield f"# {_titled(f'Session {self.session}', self.title)}\n\n{self._byline()}\n"
        scene = None
        for record in records:
            entry = record.entry
            if record.voided_by or not (told := self._tell(record)):
                continue
            if entry.scene != scene:
                scene = entry.scene
                heading = f"Scene {scene}" if scene else "Afterwards"
                yield f"\n## {_titled(heading, self.scenes.get(scene))}\n\n"
            yield f"- {told}\n"
            rolls, incoming = _OWN.step(rolls, record), _INCOMING.step(incoming, record)
        yield from self._rolls("How the rolls went", "Character", rolls)
        yield from self._rolls("Attacks on the characters", "Target", incoming)
        yield from self._changed()
        yield f"\n---\n\nEntries {self.first.number} to {self.last.number}. "
        yield f"Keep the last one's hash to check the record by: `{self.last.hash}`\n"

    def _byline(self) -> str:
        day = datetime.fromisoformat(self.first.time)
        view = " · **The Storyteller's view, secrets included**" if self.sees_all else ""
        return f"{text(self.campaign)} · {day.day} {day:%B %Y, %H:%M} UTC{view}"

    def _tell(self, record: Record) -> str:
        entry = record.entry
        if entry.is_void or entry.type == "sealed":
            return ""
        names = Names({**self.names, **entry.names})
        events = entry.played_events
        told = (event.narrate(names) for event in events if not isinstance(event, _UNTOLD))
        if not (story := text(" ".join(told))):
            return ""
        mends = [correction.number for correction in record.corrections()]
        mended = f", corrected in {listed(mends)}" if mends else ""
        return f"{story} *({entry.number}{mended})*"

    def _rolls(self, heading: str, who: str, counted: _Counts) -> Iterator[str]:
        rolls = {id: counts for id, counts in counted.items() if id in self.names}
        outcomes = [name for name in self.outcomes if any(name in c for c in rolls.values())]
        if outcomes:
            yield f"\n## {heading}\n\n"
            yield _row(who, *(name.replace("_", " ").capitalize() for name in outcomes))
            yield f"|---|{'--:|' * len(outcomes)}\n"
            for id, counts in rolls.items():
                yield _row(self.names[id], *(counts[name] for name in outcomes))

    def _changed(self) -> Iterator[str]:
        told = defaultdict[str, list[str]](list)
        for change in self.changes:
            if change.character and change.path:
                told[change.character].append(_change(change))
        if told:
            yield "\n## What changed on the sheets\n\n"
        for id, changes in told.items():
            yield f"- **{text(Names(self.names)[id])}**: {text('; '.join(changes))}\n"


def _titled(heading: str, title: str | None) -> str:
    return f"{heading}: {text(title)}" if title else heading


def _row(*cells: object) -> str:
    return f"| {' | '.join(map(text, cells))} |\n"


def _change(change: SheetChange) -> str:
    what = " ".join(change.path.removeprefix("counters.").split(".")[-2:]).replace("_", " ")
    values = change.before, change.after
    if any(isinstance(value, list | dict) for value in values):
        return f"{what} changed"
    words = {"None": "none", "True": "yes", "False": "no"}
    return f"{what} {' → '.join(words.get(str(value), str(value)) for value in values)}"
