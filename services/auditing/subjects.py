"""Whatever has values with a history: a character, a thing such as a foe, or the table."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, takewhile
from typing import Any

from ...domain.core import names as naming
from ...domain.core.events import Event
from ...domain.core.names import Names
from ...projections import index, sheets, value_names
from ...projections.sheet_values import Path, at, changed_paths, leaves, tree
from ..engine.seats import Seat
from .change_maps import AggregatePast, Reading, State, stretch_of
from .searching import last_called


class Subject:
    """Something with a sheet, in one seat's view. `id` and `name` are None for the table."""

    def __init__(self, seat: Seat, id: str | None, name: str | None, past: AggregatePast) -> None:
        self.seat, self.id, self.name, self.past = seat, id, name, past

    def values(self, state: State) -> Any:
        """Its sheet as a tree, or None where it is not there."""
        raise NotImplementedError

    def paths(self) -> Iterable[Path]:
        """The paths of the values that can be asked about."""
        raise NotImplementedError

    def former_paths(self, asked: str) -> Iterable[Path]:
        """Further paths that `asked` may mean, which are too slow for `paths` to list."""
        return ()

    def stretches(self, path: Path, upto: int) -> Iterator[int]:
        """The stretches, up to an entry's, in which a value may have changed. Latest first."""
        raise NotImplementedError

    def label(self, path: Path, names: Mapping[str, str]) -> str:
        """A path in words. `names` are those of any things in it."""
        return value_names.label(path)

    def owns(self, event: Event) -> bool:
        return event.subject() == self.past.character


class CharacterSubject(Subject):
    def __init__(self, seat: Seat, id: str, name: str) -> None:
        super().__init__(seat, id, name, AggregatePast(seat, id))
        self._reading, self._members = Reading("sheet", self.values), Names(seat.members)

    def values(self, state: State) -> Any:
        character = state.characters.get(self.id or "")
        return tree(character and sheets.sheet(character, self._members))

    def paths(self) -> Iterable[Path]:
        return self.past.paths(self._reading)

    def stretches(self, path: Path, upto: int) -> Iterator[int]:
        return self.past.stretches(self._reading, lambda each: each[: len(path)] == path, upto)

    def label(self, path: Path, names: Mapping[str, str]) -> str:
        in_a_group = len(path) > 1 and path[0].endswith("s")  # such as `counters` or `elements`
        return value_names.label(path[1:] if in_a_group else path)


class TableSubject(Subject):
    def __init__(self, seat: Seat) -> None:
        super().__init__(seat, None, None, AggregatePast(seat, None))
        self._reading = Reading("sheet", self.values, _unnumbered)

    def values(self, state: State) -> Any:
        return {key: tree(value) for key, value in sheets.on_table(state.table).items()}

    def paths(self) -> Iterable[Path]:
        return {*self.past.paths(self._reading), *leaves(self.values(self.seat.campaign))}

    def former_paths(self, asked: str) -> Iterator[Path]:
        """The paths in a call, a Chain or the like, even if it has left the table."""
        start = tuple(asked.split(".")[:2])
        if _unnumbered(start) == start:
            return

        def read(state: State) -> Any:
            return at(self.values(state), start)

        for stretch in self.stretches(start, self.seat.loaded.number):
            for _, before, after in self.past.changes(read, self.past.steps(stretch)):
                yield from ((*start, *path) for path in changed_paths(before, after))

    def stretches(self, path: Path, upto: int) -> Iterator[int]:
        cut = _unnumbered(path)
        found = self.past.stretches(self._reading, lambda each: each[: len(cut)] == cut, upto)
        # What is kept under an entry's number, such as a call, is no older than that entry.
        number = path[1].rpartition("_")[2] if path[1:] else ""
        began = int(number[:12]) if number.isdecimal() else 1
        return takewhile(lambda stretch: stretch >= stretch_of(began), found)

    def label(self, path: Path, names: Mapping[str, str]) -> str:
        if path[1:] and path[1] in names:
            return value_names.label((names[path[1]], *path[2:]))
        return value_names.label(tuple(re.sub("_[0-9]+$", "", key) for key in path[:2]) + path[2:])


def _unnumbered(path: Path) -> Path:
    """Cut a foe's or a call's path to its group, so that the table's change map stays small."""
    return path[:1] if path[1:] and path[1][-1:].isdecimal() else path


class ThingSubject(Subject):
    """A foe or the like. It needs no change map: the audit index has its few entries."""

    def __init__(self, seat: Seat, id: str, name: str) -> None:
        super().__init__(seat, id, name, AggregatePast(seat, None))

    def values(self, state: State) -> Any:
        return tree(sheets.thing(state.table, self.id or ""))

    def paths(self) -> Iterable[Path]:
        for stretch in self.stretches((), self.seat.loaded.number):
            for _, before, after in self.past.changes(self.values, self.past.steps(stretch)):
                yield from changed_paths(before, after)

    def stretches(self, path: Path, upto: int) -> Iterator[int]:
        return mentioning(self.seat, self.id or "", upto)

    def owns(self, event: Event) -> bool:
        return super().owns(event) and self.id in event.involves()


def mentioning(seat: Seat, id: str, upto: int) -> Iterator[int]:
    """The stretches, up to entry `upto`, in which an entry mentions `id`. Latest first."""
    found = index.within(seat.past.find(f"character:{id}")[0], 0, upto + 1)
    return (stretch for stretch, _ in groupby(index.numbers(found, descending=True), stretch_of))


def present(seat: Seat) -> dict[str, str]:
    """The name of each character and thing, by id."""
    return {**seat.campaign.table.things(), **seat.campaign.names()}


def subject_called(seat: Seat, text: str) -> Subject:
    """A character or a thing, by its id or any name that it has had, even if it has left."""
    known = present(seat)
    is_here = text in known or naming.same(text, known.values())
    if not is_here and (former := last_called(seat, text)):
        id, name = former
    else:
        id = naming.match(text, known, "character")
        name = known[id]
    kind = CharacterSubject if id in seat.loaded.campaign.versions else ThingSubject
    return kind(seat, id, known.get(id, name))
