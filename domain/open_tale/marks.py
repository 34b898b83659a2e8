"""Marks: named impairments, each with a level."""

from typing import Annotated

from msgspec.structs import replace

from ..core.commands import Effect
from ..core.events import CharacterEvent, Events, Open
from ..core.names import Names, pick, same, tidy
from ..core.refusals import check_limit
from ..core.values import Name, Reason, doc, without
from .harm import Befalls, Cause, Points, Withstood
from .state import Character
from .table import Play

MOST_MARKS = 50

MarkName = Annotated[Name, doc("The mark's name")]


class MarkInflicted(Befalls, tag="mark_inflicted"):
    """Of two marks with one name, the higher level stays: `stays_at`, if that is the older."""

    mark: str
    level: int
    stays_at: int | None = None

    def evolve(self, character: Character) -> Character:
        level = max(self.level, character.marks.get(self.mark, 0))
        return replace(character, marks={**character.marks, self.mark: level})

    def narrate(self, names: Names) -> str:
        told = f"{names[self.character]} is marked {self.mark} at level {self.level}{self.why()}"
        return f"{told}, but it stays at {self.stays_at}." if self.stays_at else f"{told}."


class MarkRemoved(CharacterEvent[Character], Open, tag="mark_removed"):
    mark: str

    def evolve(self, character: Character) -> Character:
        return replace(character, marks=without(character.marks, self.mark))

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} is rid of the mark {self.mark}."


def marking(target: Character, mark: str, level: int, cause: Cause | None = None) -> Befalls:
    if level < 1:
        return Withstood(target.id, cause=cause)
    name = same(mark, target.marks) or tidy(mark)
    check_limit(len({*target.marks, name}), MOST_MARKS, "marks", "A character")
    held = target.marks.get(name, 0)
    return MarkInflicted(target.id, name, level, held if held > level else None, cause=cause)


class InflictMark(Effect, tag="inflict_mark", kw_only=True):
    """Impair a character with a mark."""

    positional = "character mark level reason"
    aliases = ("mark",)
    example = "mark Bram Poisoned 9"

    mark: MarkName
    level: Annotated[Points, doc("A score must be greater to remove it")]
    reason: Reason = None

    def affect(self, play: Play, character: Character) -> Events:
        yield replace(marking(character, self.mark, self.level), reason=self.reason)


class RemoveMark(Effect, tag="remove_mark"):
    """Take a mark away, with no roll."""

    positional = "character mark"
    example = "remove mark Bram Poisoned"

    mark: MarkName

    def affect(self, play: Play, character: Character) -> Events:
        yield MarkRemoved(character.id, pick(self.mark, character.marks, "mark"))
