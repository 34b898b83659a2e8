"""Notes, bookmarks, and flags on entries that look wrong."""

from collections.abc import Iterable
from typing import Annotated, Any, Self

from ..core.commands import Access, Command
from ..core.events import Event, Events, Open
from ..core.names import Names, tidy
from ..core.play import Play
from ..core.refusals import Missing, Refusal, check_limit
from ..core.state import Campaign, Flag
from ..core.values import EntryRef, Name, Reason, Text, doc, without
from ..core.words import aside
from .facts import Fact

MOST_FLAGS = 200


class Noted(Event, tag="noted"):
    note: str
    private: bool

    def for_table(self) -> Self | None:
        return None if self.private else self

    def narrate(self, names: Names) -> str:
        return f"{'Private note' if self.private else 'Note'}: {self.note}"

    def notice(self) -> str | None:
        sealed = "That note is sealed: the table cannot read it unless its entry is revealed."
        return sealed if self.private else None


class Bookmarked(Open, tag="bookmarked"):
    title: str

    def narrate(self, names: Names) -> str:
        return f"Bookmark: {self.title}."


class EntryFlagged(Fact, tag="entry_flagged"):
    flagged: int
    member: str
    reason: str | None

    def alter(self, campaign: Campaign[Any, Any]) -> dict[str, Any]:
        flag = Flag(campaign.entry, self.flagged, self.member, self.reason)
        return {"flags": {**campaign.facts.flags, flag.flag: flag}}

    def concerns(self) -> Iterable[int]:
        return (self.flagged,)

    def narrate(self, names: Names) -> str:
        return f"{names[self.member]} flags entry {self.flagged}{aside(self.reason)}."


class FlagClosed(Fact, tag="flag_closed"):
    flag: int
    flagged: int
    reason: str | None

    def alter(self, campaign: Campaign[Any, Any]) -> dict[str, Any]:
        return {"flags": without(campaign.facts.flags, self.flag)}

    def concerns(self) -> Iterable[int]:
        return (self.flag, self.flagged)

    def narrate(self, names: Names) -> str:
        return f"The flag on entry {self.flagged} is closed{aside(self.reason)}."


class Note(Command, tag="note"):
    """Write something into the record."""

    access = Access.PLAYER
    positional = "private text"
    example = "note The ferryman owes us a favour"

    text: Text
    private: Annotated[bool, doc("For the Storyteller's eyes only", reserved=True)] = False

    def decide(self, play: Play[Any, Any]) -> Events:
        yield Noted(self.text, self.private)


class Bookmark(Command, tag="bookmark"):
    """Name this moment, to come back to it in a replay."""

    access = Access.STORYTELLER
    positional = "title"
    example = "bookmark Before the duel"

    title: Name

    def decide(self, play: Play[Any, Any]) -> Events:
        yield Bookmarked(tidy(self.title))


class FlagEntry(Command, tag="flag"):
    """Ask the Storyteller to look at an entry again."""

    access = Access.PLAYER
    voidable = False
    positional = "entry reason"
    example = "flag 12 wasn't my Fire still Broken?"

    entry: EntryRef
    reason: Reason = None

    def decide(self, play: Play[Any, Any]) -> Events:
        if self.entry >= play.entry:
            raise Missing("unknown_entry", f"There is no entry {self.entry}.")
        flags = len(play.campaign.facts.flags) + 1
        check_limit(flags, MOST_FLAGS, "flags", "A campaign", "close some first")
        yield EntryFlagged(self.entry, play.sender.id, self.reason)


class CloseFlag(Command, tag="close_flag"):
    """Close a flag, or every flag on an entry."""

    access = Access.STORYTELLER
    voidable = False
    positional = "entry reason"
    example = "close flag 12 corrected"

    entry: Annotated[EntryRef, doc("The flag's entry, or the flagged one")]
    reason: Reason = None

    def decide(self, play: Play[Any, Any]) -> Events:
        flags = [f for f in play.campaign.facts.flags.values() if self.entry in (f.flag, f.flagged)]
        if not flags:
            raise Refusal("no_flag", f"Entry {self.entry} has no open flag.")
        for flag in flags:
            yield FlagClosed(flag.flag, flag.flagged, self.reason)
