"""The Narrator's side of a roll, and calling for one that a player then makes."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from msgspec.structs import replace

from ..commands import Access, Command
from ..events import CharacterEvent, Events, Open
from ..names import Names
from ..refusals import Malformed, Refusal
from ..values import CharacterRef, Name, doc
from ..words import aside, counted, listed
from .hands import Hand, applicable, hand_of, narrators_hand
from .state import Against, Call, Character, Descriptors, Difficulty, Stat
from .table import Play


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


def end_scene(play: Play) -> Events:
    for character in play.characters():
        if character.call:
            yield CallClosed(character.id, character.call.call, "lapsed")


def opposing_hand(play: Play, against: Against) -> Hand:
    if against.opponent and against.stat:
        # To say that a hidden opponent has retired since the call would give them away.
        opponent = play.character(against.opponent, even_retired=True)
        return hand_of(opponent, against.stat, against.helping, against.hindering)
    return narrators_hand(against.difficulty or 1)


def commit(play: Play, call: Call) -> None:
    """Fix the size of a secret pool before it is rolled."""
    if call.secret and call.against:
        play.commit_to("difficulty", len(opposing_hand(play, call.against).pool))


class Terms(Command, kw_only=True):
    """Who rolls, and what the Narrator sets against them."""

    character: CharacterRef
    difficulty: Annotated[
        Difficulty | None, doc("How many dice the Narrator rolls", word="vs", reserved=True)
    ] = None
    opponent: Annotated[
        CharacterRef | None, doc("Who opposes the roll", word="against", reserved=True)
    ] = None
    opposing_stat: Annotated[
        Stat | None, doc("The opponent's stat; the same one if left out", reserved=True)
    ] = None
    opposing_helping: Annotated[
        Descriptors, doc("The opponent's descriptors that add a die", reserved=True)
    ] = ()
    opposing_hindering: Annotated[
        Descriptors, doc("The opponent's descriptors that take one away", reserved=True)
    ] = ()
    secret: Annotated[bool, doc("Hide the Narrator's side from the table", reserved=True)] = False
    hindering: Annotated[Descriptors, doc("Descriptors that take a die away", word="despite")] = ()
    label: Annotated[Name | None, doc("What is being attempted", word="to")] = None

    def sets_terms(self) -> bool:
        return any((self.difficulty, self.opponent, self.secret, self._describes_opponent()))

    def terms(self, play: Play, stat: Stat) -> Call:
        character = play.character(self.character)
        if bool(self.difficulty) == bool(self.opponent):
            raise Malformed("Give either a difficulty or an opponent.")
        if self._describes_opponent() and not self.opponent:
            raise Malformed("Only an opponent has a stat and descriptors: name one.")
        _, hindering = applicable(character, (), self.hindering)
        against, secret = Against(self.difficulty), self.secret
        if self.opponent:
            opponent = play.character(self.opponent)
            against, secret = self._opposed(character, opponent, stat), secret or opponent.hidden
        return Call(play.entry, stat, hindering, self.label, against, secret)

    def _describes_opponent(self) -> bool:
        return any((self.opposing_stat, self.opposing_helping, self.opposing_hindering))

    def _opposed(self, character: Character, opponent: Character, stat: Stat) -> Against:
        if opponent.id == character.id:
            raise Refusal("own_opponent", f"{character.name} cannot oppose their own roll.")
        if character.hidden and not opponent.hidden:
            detail = f"Let {opponent.name} roll, with the hidden {character.name} as the opponent."
            raise Refusal("hidden_character", detail)
        if self.secret and not opponent.hidden:
            detail = f"{opponent.name}'s sheet is open to the table, so their roll is too."
            raise Refusal("nothing_hidden", detail)
        descriptors = applicable(opponent, self.opposing_helping, self.opposing_hindering)
        return Against(None, opponent.id, self.opposing_stat or stat, *descriptors)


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
            raise Refusal("no_call", f"{character.name} has not been called to roll.")
        yield CallClosed(character.id, character.call.call, "withdrawn")
