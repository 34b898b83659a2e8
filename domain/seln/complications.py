"""What a Disaster brings."""

from collections.abc import Iterable
from typing import Annotated, Self

from ..core.commands import Access, Command
from ..core.events import CharacterEvent, Events
from ..core.names import Names
from ..core.refusals import Refusal
from ..core.values import CharacterRef, EntryRef, Text, doc
from .conditions import Affliction
from .group_rolls import group_in
from .outcomes import seen
from .rolls import roll_in
from .state import Character
from .table import Play


class ComplicationAdded(CharacterEvent[Character], tag="complication_added"):
    """It is as secret as the Disaster that it follows."""

    roll: int
    complication: str
    secret: bool

    def concerns(self) -> Iterable[int]:
        return (self.roll,)

    def for_table(self) -> Self | None:
        return None if self.secret else self

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]}'s Disaster in entry {self.roll}: {self.complication}"


class Complicate(Command, tag="complicate"):
    """Say what a Disaster brings, with a Condition or without."""

    access = Access.STORYTELLER
    positional = "entry complication"
    example = 'complicate 12 "The rope snaps" condition Sprained 2 locks earth 1'

    entry: EntryRef
    complication: Text
    condition: Affliction | None = None
    character: Annotated[CharacterRef | None, doc("Which of a group")] = None

    def decide(self, play: Play) -> Events:
        record = play.recall(self.entry)
        roll = roll_in(record, self.character)
        judged = group_in(play, record, roll) or roll
        if judged.outcome != "disaster":
            raise Refusal("not_a_disaster", f"The roll in entry {self.entry} is no Disaster.")
        secret = seen(judged.outcome, judged.secrecy) is None
        yield ComplicationAdded(roll.character, self.entry, self.complication, secret)
        if self.condition:
            yield from self.condition.inflict(play, play.character(roll.character))
