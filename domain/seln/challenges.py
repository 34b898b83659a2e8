"""A Challenge rolled at once, and the grading of one that was rolled unprompted."""

from collections.abc import Iterable
from typing import Annotated

from ..core.commands import Access, Command
from ..core.events import Event, Events
from ..core.refusals import Malformed, Refusal
from ..core.values import EntryRef, Label, doc
from .attempts import Hint, Penalty, SetDifficulty, SetSecrecy, SoloChallenge, Terms
from .chakra import check_chosen
from .consequences import follow
from .group_rolls import follow_again
from .rolls import Against, RollGraded, against_an_entry, roll_in
from .state import Element
from .table import Play


def _measure(play: Play, against: Against, element: Element) -> tuple[int, bool]:
    """The Defense or the Result to meet, and whether it is a secret."""
    if against.entry:
        try:
            record = play.recall(against.entry)
            roll = roll_in(record, against.character)
        except Refusal as refusal:
            if refusal.code in ("unknown_entry", "not_a_roll"):
                refusal.advise(against_an_entry(against.entry))
            raise
        return roll.result, roll.character in record.entry.unseen
    if not against.character:
        raise Malformed("against needs a character or an entry.")
    rival = play.character(against.character)
    check_chosen(rival, against.element or element)
    return rival.defense(against.element or element), rival.hidden


class Challenge(SoloChallenge, tag="challenge", kw_only=True):
    """Roll a Challenge. With nothing to roll against, the Result waits for a grade."""

    positional = "character element difficulty"
    borrows = ("roll",)
    example = "challenge Mei fire vs 15 dice 7 6"

    element: Element
    difficulty: SetDifficulty | None = None
    against: Annotated[Against | None, doc("A character's Defense, or an earlier Result")] = None
    penalty: Penalty = 0
    secrecy: SetSecrecy = "open"
    hint: Hint = None
    label: Label = None

    def terms(self, play: Play) -> tuple[Element, Terms]:
        difficulty, secrecy = self.difficulty, self.secrecy
        if self.against and difficulty:
            raise Malformed("Give a difficulty or something to roll against, not both.")
        if self.against:
            value, secret = _measure(play, self.against, self.element)
            difficulty = max(1, value)
            secrecy = "hidden_difficulty" if secret and secrecy == "open" else secrecy
        if difficulty is None and (self.penalty or secrecy != "open"):
            raise Malformed("A penalty or a secret needs a difficulty: give them with the grade.")
        return self.element, {
            "difficulty": difficulty and difficulty + self.penalty,
            "penalty": self.penalty,
            "against": self.against,
            "secrecy": secrecy,
            "hint": self.hint,
            "label": self.label,
        }


class Grade(Command, tag="grade"):
    """Set the Difficulty of a roll that was made without one."""

    access = Access.STORYTELLER
    positional = "entry difficulty"
    example = "grade 12 vs 15"

    entry: EntryRef
    difficulty: SetDifficulty
    penalty: Penalty = 0
    secrecy: SetSecrecy = "open"

    def decide(self, play: Play) -> Events:
        roll = roll_in(play.recall(self.entry), None)
        if roll.outcome or roll.group:
            detail = f"Entry {self.entry} has its Difficulty; correct it if that was wrong."
            raise Refusal("already_graded", detail)
        difficulty = self.difficulty + self.penalty + (roll.penalty or 0)  # a Chain's Penalty too
        roll = roll.judged(difficulty=difficulty, secrecy=self.secrecy)
        if self.secrecy != "open":
            play.commit_to("difficulty", difficulty)
        yield RollGraded(**roll.figures())
        yield from follow(play, roll, in_time=play.in_this_scene(self.entry))

    def keep(self, play: Play, played: Iterable[Event]) -> Events:
        return follow_again(play, played)
