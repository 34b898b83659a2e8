"""What every event can do: change the state, tell its story, and keep its secrets."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

from msgspec.structs import replace

from .dice import Pool
from .names import Names
from .odds import Odds
from .refusals import Missing
from .state import C, Campaign, T
from .values import Value

S = TypeVar("S")


class Verdict(Value):
    """How a roll came out. `of` names the roll's entry when a later one grades it again.

    `basis` is any other figures that a correction would build on: were they to differ, so would
    the roll. A reveal's verdict holds only while entry `as_of`, the last to grade it, stands.
    """

    character: str | None
    pool: Pool
    result: int | None
    outcome: str | None
    of: int | None = None
    basis: tuple[object, ...] = ()
    as_of: int | None = None
    incoming: bool = False  # rolled against `character`, not by them


class Band(Value):
    """The Results that earn one outcome. The best outcome has no `most`."""

    outcome: str
    least: int
    most: int | None


class Factor(Value):
    """A value on a sheet that a roll relied on, so that a trace can find the entry behind it.

    Only the last entry to change the value is a cause, unless it `stacks`: then all are, back to
    when it was last nothing. If it is one that the roll `lacks`, the cause is the last entry to
    clear it or, where it is a frozenset, to take something out of it.

    `character` may be a thing's id instead, such as a foe's: `read` is then given the table.
    """

    character: str
    text: str
    read: Callable[[Any], object]
    stacks: bool = False
    # The stored values that it reads, with * for any key. They let a trace skip to their changes.
    paths: tuple[str, ...] = ()
    lacks: bool = False
    this_scene: bool = False  # nothing from before the last Scene's end is a cause


class Message(Value, tag_field="type"):
    """A command or an event. Its tag is its stored name."""

    @classmethod
    def type(cls) -> str:
        return str(cls.__struct_config__.tag)


class Event(Message, kw_only=True):
    """Something that happened. It holds its dice and verdict, so replay never judges again."""

    # A permanent event is a fact of the ledger: it is never voided or decided again.
    permanent: ClassVar[bool] = False
    # A mending event corrects or voids the entries that it concerns.
    mends: ClassVar[bool] = False
    # A settling event makes amends for the entry that it concerns, and leaves that as it is.
    settles: ClassVar[bool] = False
    # To reveal an event that introduces someone is to show them, not to retell the event.
    introduces: ClassVar[bool] = False
    # A remark changes nothing. An entry is the same without it, so a release can add one.
    remarks: ClassVar[bool] = False
    # A roll later in the same entry is made without what this event takes away.
    expires: ClassVar[bool] = False

    version: Literal[1] = 1

    def apply(self, campaign: Campaign[Any, Any]) -> Campaign[Any, Any]:
        return campaign

    def shared_with(self, base: "type[Event]") -> dict[str, Any]:
        """This event's values for the fields of a base class, to build another of its subclasses
        from.
        """
        return {name: getattr(self, name) for name in base.__struct_fields__ if name != "version"}

    def narrate(self, names: Names) -> str:
        """A sentence or two for the audit trail. It must also read well with secrets blanked."""
        raise NotImplementedError(f"{type(self).__name__} needs a narrate.")

    def for_table(self) -> Self | None:
        """What the table may see of it. Every event must say, or derive from `Open`."""
        raise NotImplementedError(f"{type(self).__name__} needs a for_table, or the base Open.")

    def subject(self) -> str | None:
        """The character that it happens to. A hidden character's events are all withheld."""
        return None

    def involves(self) -> Iterable[str | None]:
        """The ids of any other characters and things that it mentions."""
        return ()

    def creates(self) -> tuple[str, str] | None:
        """The kind and the id of what it makes. An amendment keeps that id for one of that kind."""
        return None

    def check_keepable(self, campaign: Campaign[Any, Any]) -> None:
        """Raise `Gone` if its effect would be lost, where `apply` passes over what is missing."""

    def concerns(self) -> Iterable[int | None]:
        """The earlier entries that it follows from."""
        return ()

    def verdict(self) -> Verdict | None:
        return None

    def rejudged(self) -> Verdict | None:
        """Its verdict, worked out again from its own dice and figures, for the table's audit.

        It has no outcome where that rests on a secret, and is None where nothing can be checked.
        """
        return None

    def upshot(self, names: Names) -> str | None:
        """What it brings about that counts as part of an outcome, such as "the fall of Ogre"."""
        return None

    def attempted(self) -> str | None:
        """Its `label`, by which a search also finds the entries that follow from it."""
        return getattr(self, "label", None)

    def notice(self) -> str | None:
        """What to tell whoever typed its line, where they may have meant something else."""
        return None

    def quotes(self) -> int | None:
        """An earlier entry whose words its narration wants, as `names.quotation`."""
        return None

    def odds(self) -> Odds[str] | None:
        """How likely each outcome was before the dice fell, if this view can tell."""
        return None

    def bands(self) -> tuple[Band, ...]:
        """The Results that each outcome takes, worst first, if this view can tell."""
        return ()

    def factors(self, before: Campaign[Any, Any]) -> Iterable[Factor]:
        """What on the sheets, as they were `before` it, made this roll what it was."""
        return ()


class Open(Event):
    """An event that holds no secret."""

    def for_table(self) -> Self:
        return self


class CharacterEvent(Event, Generic[C]):
    """An event in one character's stream.

    `evolve` keeps values within their bounds, because a void can leave an entry standing on a
    sheet that it was not decided for.
    """

    character: str

    def evolve(self, character: C) -> C:
        return character

    def succeed(self, character: C | None) -> C | None:
        """The character after this event.

        None stands for one who does not exist, or no longer does.
        """
        if character is not None:
            return _evolved(self, self.evolve(character))
        if self.permanent:
            return None
        raise Missing("unknown_character", f"There is no character {self.character}.")

    def apply(self, campaign: Campaign[Any, Any]) -> Campaign[Any, Any]:
        id = self.character
        return campaign.with_character(id, self.succeed(campaign.characters.get(id)))

    def subject(self) -> str:
        return self.character


class TableEvent(Event, Generic[T]):
    """An event that changes what the game keeps on the table."""

    def evolve(self, table: T) -> T:
        return table

    def apply(self, campaign: Campaign[Any, Any]) -> Campaign[Any, Any]:
        return replace(campaign, table=_evolved(self, self.evolve(campaign.table)))


def evolve(campaign: Campaign[C, T], entry: int, events: Iterable[Event]) -> Campaign[C, T]:
    """The campaign after the events of entry number `entry`."""
    campaign = replace(campaign, entry=entry)
    for event in events:
        campaign = event.apply(campaign)
    return campaign


Events = Iterator[Event]


def _evolved(event: Event, state: S | None) -> S:
    """Catches a game's forgotten `return`, which would otherwise delete a character."""
    if state is None:
        raise TypeError(f"{type(event).__name__}.evolve returned None, and not the new state.")
    return state
