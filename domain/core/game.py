"""What a game gives the ledger."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

from .commands import Command, Reconsidered, Supposed, WouldBe
from .entries import Record
from .events import Event, Message
from .rulings import Ruling
from .state import Campaign, Character, Identity, Table
from .tags import tagged
from .values import Value

if TYPE_CHECKING:
    from .play import Play

M = TypeVar("M", bound=Message)
Upcaster = Callable[[dict[str, Any]], dict[str, Any]]
Hook = Callable[["Play[Any, Any]"], Iterable[Event]]


def _as_played(_: object, played: Iterable[Event]) -> Iterable[Event]:
    return played


def _nothing(*_: object) -> tuple[()]:
    return ()


@dataclass(frozen=True, eq=False)
class Game:
    """A game's rules. Its commands decide; its events evolve, narrate and keep secrets.

    `modules` are searched for commands and events, so declaring one is all it takes.
    """

    system: str
    title: str
    modules: Sequence[ModuleType]
    character: type[Character]
    sheet: type[Identity]
    table: type[Table]
    table_sheet: type[Value]
    outcomes: Sequence[str]
    thing: str = "thing"  # what `Table.things` are called
    on_scene_end: Hook = _nothing
    # The events that stand when a void keeps an entry that ended a Scene, given those it had.
    on_scene_end_kept: Callable[["Play[Any, Any]", Iterable[Event]], Iterable[Event]] = field(
        default=_as_played, kw_only=True
    )
    on_session_start: Hook = _nothing
    on_session_end: Hook = _nothing
    # What opens the secrets of an entry's events, and whatever waited for that.
    on_reveal: Callable[["Play[Any, Any]", Record], Iterable[Event]] = _nothing
    # What the table must be told of a roll, once a void has changed which of its sequels stand.
    on_void: Callable[[Record], Iterable[Event]] = field(default=_nothing, kw_only=True)
    # The book's amends for a mistake found late in this entry, to choose from.
    amends: Callable[[int], Iterable[Command]] = _nothing
    # For a roll that is part of a larger one: that one's entry, and how it would come out.
    whole_of: Callable[[Supposed, int], Iterable[tuple[int, WouldBe]]] = _nothing
    # For a roll that later ones were measured against: their entries, and how each would come out.
    measured_by: Callable[[Supposed, int], Iterable[tuple[int, Reconsidered]]] = field(
        default=_nothing, kw_only=True
    )
    # Other words that players use for values on a sheet, in lower case, each with its path.
    synonyms: Mapping[str, str] = field(default_factory=dict[str, str], kw_only=True)
    # By stored name and version: what turns that version's JSON into the next one's.
    upcasters: Mapping[tuple[str, int], Upcaster] = field(default_factory=dict[Any, Any])
    # Raise it when the game's state or sheets change shape or meaning, to make its snapshots again.
    shape: int = 1
    # How earlier releases ruled otherwise, for an audit of the rules to allow.
    earlier_rulings: Sequence[Ruling] = ()

    def declared(self, kind: type[M]) -> dict[str, type[M]]:
        """Its commands or its events, by stored name."""
        return {c.type(): c for c in self._messages if issubclass(c, kind)}

    @cached_property
    def _messages(self) -> list[type[Message]]:
        return tagged(self.modules)

    def blank(self) -> Campaign[Any, Any]:
        return Campaign(self.system, self.table())
