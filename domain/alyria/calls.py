"""Called rolls: the Narrator sets the terms, and the player rolls. A call waits on the sheet."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from msgspec.structs import replace

from ..common.calls import not_called
from ..core.commands import Access, Command
from ..core.events import CharacterEvent, Events, Open
from ..core.names import Names
from ..core.values import CharacterRef, doc
from ..core.words import aside, counted, listed
from .state import Against, Call, Character, Stat
from .table import Play
from .terms import Terms, commit


def tell_against(against: Against, names: Names) -> str:
    if against.opponent and against.stat:
        return f"{names[against.opponent]}'s {against.stat.title()}"
    return counted(against.difficulty or 0, "die", "dice")


class ChallengeCalled(CharacterEvent[Character], tag="challenge_called"):
    call: Call

    def evolve(self, character: Character) -> Character:
        return replace(character, call=self.call)

    def for_table(self) -> Self:
        return replace(self, call=self.call.conceal())

    def involves(self) -> Iterable[str | None]:
        return (self.call.against.opponent,) if self.call.against else ()

    def narrate(self, names: Names) -> str:
        call = self.call
        against = tell_against(call.against, names) if call.against else "hidden dice"
        hindered = f", hindered by {listed(call.hindering)}" if call.hindering else ""
        whose = f"{names[self.character]}'s {call.stat.title()}{aside(call.label)}"
        return f"The Narrator calls for {whose} against {against}{hindered}."


class CallClosed(CharacterEvent[Character], Open, tag="call_closed"):
    call: int
    why: Literal["withdrawn", "lapsed"]

    def evolve(self, character: Character) -> Character:
        return replace(character, call=None)

    def concerns(self) -> Iterable[int]:
        return (self.call,)

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} is no longer called to roll."


class CallChallenge(Terms, tag="call_challenge"):
    """Ask for a roll, and leave it to the player to make. It replaces an earlier call on them."""

    access = Access.STORYTELLER
    positional = "character stat difficulty"
    aliases = ("call",)
    example = 'call Vane insight vs 3 to "spot the lie"'

    stat: Annotated[Stat, doc("The stat to roll against")]

    def decide(self, play: Play) -> Events:
        play.require_session()
        call = self.terms(play, self.stat)
        commit(play, call)
        yield ChallengeCalled(self.character, call)


class WithdrawChallenge(Command, tag="withdraw_challenge"):
    """Take back a call. Those still open lapse when the Scene ends."""

    access = Access.STORYTELLER
    positional = "character"
    aliases = ("withdraw",)
    example = "withdraw Vane"

    character: CharacterRef

    def decide(self, play: Play) -> Events:
        character = play.character(self.character)
        if not character.call:
            raise not_called(character)
        yield CallClosed(character.id, character.call.call, "withdrawn")
