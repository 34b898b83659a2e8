"""Foes and the like: what a game keeps on its table by name, and may hide from the players."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

from msgspec.structs import replace

from ..core.entries import Record
from ..core.events import TableEvent
from ..core.play import Play
from ..core.refusals import Missing, Refusal, check_limit
from ..core.state import Table
from ..core.values import without


class Thing(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def name(self) -> str: ...

    @property
    def hidden(self) -> bool: ...

    def conceal(self) -> Self:
        """The thing with its secrets blanked, for when it is in view."""
        ...


H = TypeVar("H", bound=Thing)


class ThingTable(Table, Generic[H]):
    """A table whose field `kept_in` holds things by id. A message calls each one a `noun`."""

    kept_in: ClassVar[str]
    noun: ClassVar[str]

    def _held(self) -> dict[str, H]:
        return getattr(self, self.kept_in)

    def _holding(self, things: dict[str, H]) -> Self:
        return replace(self, **{self.kept_in: things})

    def thing(self, id: str) -> H:
        if id not in self._held():
            raise Missing(f"unknown_{self.noun.lower()}", f"There is no {self.noun} {id}.")
        return self._held()[id]

    def in_view(self, id: str) -> H:
        """A thing that the table is about to be told of, and that so cannot be hidden."""
        return in_view(self.thing(id), self.noun)

    def with_thing(self, thing: H) -> Self:
        return self._holding({**self._held(), thing.id: thing})

    def without_thing(self, id: str) -> Self:
        return self._holding(without(self._held(), id))

    def revealing(self, id: str) -> Self:
        """A reveal is permanent, so it has to pass over a thing that a void has taken."""
        thing: Any = self._held().get(id)
        return self.with_thing(replace(thing, hidden=False)) if thing else self

    def things(self) -> Mapping[str, str]:
        return {id: thing.name for id, thing in self._held().items()}

    def conceal(self) -> Self:
        seen = {id: thing.conceal() for id, thing in self._held().items() if not thing.hidden}
        return super().conceal()._holding(seen)


class Introduced(TableEvent[ThingTable[Any]], Generic[H]):
    """Each such game's event for a new thing."""

    introduces = True

    sheet: H

    def evolve(self, table: ThingTable[H]) -> ThingTable[H]:
        return table.with_thing(self.sheet)

    def for_table(self) -> Self | None:
        return None if self.sheet.hidden else replace(self, sheet=self.sheet.conceal())

    def involves(self) -> Iterable[str]:
        return (self.sheet.id,)

    def creates(self) -> tuple[str, str]:
        return "thing", self.sheet.id


def in_view(thing: H, noun: str) -> H:
    if thing.hidden:
        raise Refusal(f"hidden_{noun.lower()}", f"{thing.name} is hidden: reveal it first.")
    return thing


def new_thing(
    play: Play[Any, Any], name: str, *, hidden: bool, most: int, id: str | None = None
) -> tuple[str, str]:
    """The id and the name of a thing that is about to come to the table.

    Pass an `id` where one command makes several. An amendment's kept id comes before it.
    """
    table: ThingTable[Thing] = play.table
    check_limit(len(table.things()) + 1, most, f"{table.noun}s", "The table", "dismiss some")
    name = table.free_name(name, hidden=hidden)
    return play.kept_id("thing", hidden=hidden) or id or play.new_id(name, hidden=hidden), name


def to_reveal(table: ThingTable[H], id: str) -> H:
    """A hidden thing that is to come into view. Its name must not be that of another there."""
    thing = table.thing(id)
    if not thing.hidden:
        raise Refusal("nothing_hidden", f"{thing.name} is not hidden.")
    table.free_name(thing.name, hidden=False)
    return thing


def hidden_by(table: ThingTable[H], record: Record) -> H | None:
    """The first thing that an entry brought in and that is still hidden, ready to reveal."""
    ids = [id for event in record.entry.events if event.introduces for id in event.involves() if id]
    left = [id for id in ids if id in table.things()] or ids  # with none left, say that it is gone
    return next((to_reveal(table, id) for id in left if table.thing(id).hidden), None)
