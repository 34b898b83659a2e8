"""What the Narrator sets against a roll, whether it is called or made at once."""

from typing import Annotated

from ..core.commands import Command
from ..core.refusals import Malformed, Refusal
from ..core.values import CharacterRef, Label, doc
from .hands import Hand, applicable, hand_of, narrators_hand
from .state import Against, Call, Character, Descriptors, Difficulty, Stat
from .table import Play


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
    label: Label = None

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
