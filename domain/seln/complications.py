"""What a Disaster brings."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Self

from ..common.reveal import Retelling
from ..common.void import Void
from ..core.commands import Access, Command
from ..core.entries import LeftStanding
from ..core.events import CharacterEvent, Events
from ..core.names import Names
from ..core.refusals import Gone, Refusal
from ..core.values import CharacterRef, EntryRef, Text, doc
from .conditions import Affliction, ConditionInflicted
from .group_rolls import Group, group_in
from .outcomes import seen
from .rolls import Figures, roll_in
from .state import Character
from .table import Play


class ComplicationAdded(CharacterEvent[Character], Retelling, tag="complication_added"):
    """A Disaster's Complication. The table does not see it while the Disaster is secret."""

    roll: int
    complication: str
    secret: bool

    def concerns(self) -> Iterable[int]:
        return (self.roll,)

    def for_table(self) -> Self | None:
        return None if self.secret else self

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]}'s Disaster in entry {self.roll}: {self.complication}"


class ComplicationLeft(CharacterEvent[Character], LeftStanding, tag="complication_left"):
    """The Complication in entry `left` stands, though its roll is no Disaster any more."""

    left: int
    condition: str | None
    secret: bool

    def left_entry(self) -> int:
        return self.left

    def remedy(self) -> Command:
        return Void(self.left)

    def for_table(self) -> Self | None:
        return None if self.secret else self

    def narrate(self, names: Names) -> str:
        what = f"{names[self.character]}'s Complication in entry {self.left}"
        condition = f", with the Condition {self.condition}" if self.condition else ""
        return f"{what} still stands{condition}: to take it back, void {self.left}."


def complications_left(play: Play, was: Figures | Group, now: Figures | Group) -> Events:
    """Name what a Disaster brought, once a correction has made it something else."""
    if was.outcome != "disaster" or now.outcome == "disaster":
        return
    parts = now.parts.values() if isinstance(now, Group) else ()
    hidden = seen(now.outcome, now.secrecy) is None or seen("disaster", now.secrecy) is None
    for roll in sorted({now.roll, *parts}):
        with suppress(Gone):  # a part may have been voided, and the group kept
            for entry in play.recall(roll).sequels:
                if (added := entry.first(ComplicationAdded)) and added.roll == roll:
                    inflicted = entry.first(ConditionInflicted)
                    held = play.character(added.character, even_retired=True).conditions
                    name = inflicted.condition if inflicted else None
                    yield ComplicationLeft(
                        character=added.character,
                        left=entry.number,
                        condition=name if name in held else None,
                        secret=added.secret or hidden or entry.sealed,
                    )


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
