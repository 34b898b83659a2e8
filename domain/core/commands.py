"""What every command declares. Its schema, shorthand, help and form all come from this."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Protocol, Self

from msgspec import Meta

from .dice import Pool
from .events import Event, Events, Message
from .odds import Preview
from .refusals import Malformed, Refusal
from .values import CharacterRef, Value, doc

if TYPE_CHECKING:
    from .entries import History, Place, Record
    from .play import Play
    from .state import Campaign


class Access(StrEnum):
    """Who may send a command, besides the Storyteller."""

    STORYTELLER = "storyteller"  # nobody
    EFFECT = "effect"  # as OWNER, if the house rules trust players
    OWNER = "owner"  # the player of every one of its `actors`
    PLAYER = "player"  # any player
    LEDGER = "ledger"  # not even the Storyteller: the service writes it


class WouldBe(Value):
    """How a roll would have come out, had the past been otherwise.

    Where that takes a die which was never thrown, `result` is null and `range` bounds it.
    """

    character: str | None = None
    pool: Pool | None = None
    result: int | None = None
    outcome: str | None = None
    range: tuple[int, int] | None = None
    outcomes: tuple[str, ...] = ()
    refused: str | None = None


class Supposed(Protocol):
    """The record as a what-if supposes it to be, for a game's hooks to read."""

    def record(self, number: int) -> Record:
        """An entry as it stands, less any sequels that are left out."""
        ...

    def span(self, number: int, character: str) -> tuple[int, int] | None:
        """The least and the most that a roll would have come to; None if it would not be made."""
        ...


class Reconsidered(Value):
    would_be: WouldBe
    remedies: tuple[Command, ...] = ()


class Command(Message):
    """A request to change the campaign. The first line of its docstring is its help."""

    version: ClassVar[int] = 1
    access: ClassVar[Access]
    example: ClassVar[str]  # one line of shorthand
    positional: ClassVar[str] = ""  # the fields that shorthand takes without a keyword, in order
    aliases: ClassVar[tuple[str, ...]] = ()
    borrows: ClassVar[tuple[str, ...]] = ()  # other commands' names, for lines that fit it better
    defers: ClassVar[bool] = False  # to a name's owner, where a line fits both as well
    rolls: ClassVar[bool] = False  # it needs a running Session, and has a preview
    turns_seed: ClassVar[bool] = False
    voidable: ClassVar[bool] = True

    def decide(self, play: Play[Any, Any]) -> Events:
        """Yield what happens, or raise a `Refusal`. `play` shows each event once it is yielded.

        Every check comes before the first roll, so that no refusal depends on the dice.
        """
        raise NotImplementedError

    def actors(self) -> Iterable[str | None]:
        """The characters that a player must own to send it."""
        return (getattr(self, "character", None),)

    def permit(self, play: Play[Any, Any]) -> None:
        """Raise `Forbidden` where a player needs more than `access` and `actors` can say."""

    @classmethod
    def is_withheld(cls, rules: Any) -> bool:
        """Whether a house rule keeps it to the Storyteller."""
        return False

    @classmethod
    def in_words(cls) -> str:
        """Its type as a person would write it, for a message."""
        return cls.type().replace("_", " ")

    def as_recorded(self) -> Self:
        """The command without what must be kept out of entries, such as a member's name."""
        return self

    def preview(self, play: Play[Any, Any]) -> Preview:
        """The pool and odds of the roll that it would make.

        Secrets show only if `play.sees_all`.
        """
        raise Refusal("no_odds", f"There are no odds to give for {self.in_words()}.")

    def keep(self, play: Play[Any, Any], played: Iterable[Event]) -> Events:
        """The events that stand when a void keeps this entry as played, though it would now go
        otherwise.
        """
        yield from played

    def check_keepable(self, campaign: Campaign[Any, Any], played: Iterable[Event]) -> None:
        """Raise `Gone` if it would act on nothing. For events that other commands have too, and
        work out anew in `keep`; otherwise see `Event.check_keepable`.
        """

    def reconsider(self, play: Play[Any, Any], record: Record) -> Iterable[Reconsidered]:
        """For a what-if: how this roll would stand, and the book's corrections for it."""
        return ()

    def as_offered(self, entry: int) -> Self:
        """This command as a remedy worked out at `entry`, guarded against being applied twice."""
        return self

    def worth_offering(self, play: Play[Any, Any]) -> bool:
        """False for a remedy that would be accepted, but do no more than a simpler one."""
        return True


class Nesting(Command, kw_only=True):
    """A command that puts another into the past. That one goes by the names of its time."""

    command: Annotated[Any, doc("What was meant", nested=True)]

    def goes_before(self, history: History) -> Place:
        """The first place in the order of play that its command does not follow."""
        raise NotImplementedError


class Effect(Command, kw_only=True):
    """Something that happens to one character, or to several in one entry."""

    access = Access.EFFECT

    character: CharacterRef | None = None
    characters: Annotated[
        tuple[CharacterRef, ...], Meta(max_length=100), doc("Several characters at once")
    ] = ()

    def affect(self, play: Play[Any, Any], character: Any) -> Events:
        """The events of the effect on one character."""
        raise NotImplementedError

    def actors(self) -> list[str]:
        ids = list(dict.fromkeys(filter(None, (self.character, *self.characters))))
        if not ids:
            raise Malformed(f"Say who: {self.in_words()} needs a character.")
        return ids

    def decide(self, play: Play[Any, Any]) -> Events:
        for character in [play.character(id) for id in self.actors()]:
            yield from self.affect(play, character)
