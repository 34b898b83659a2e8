"""Ki mistakes: mending a roll soon after it was made."""

from collections.abc import Generator, Iterable
from itertools import pairwise
from typing import Annotated, Self

from msgspec.structs import replace

from ..core.access import check_owner
from ..core.commands import Access, Command, Reconsidered, WouldBe
from ..core.dice import Faces, TypedDice, fit
from ..core.entries import Record
from ..core.events import Event, Events
from ..core.names import Names
from ..core.refusals import Forbidden, Malformed, Refusal
from ..core.values import CharacterRef, Count, EntryRef, Reason, Signed, doc
from ..core.words import aside
from . import remedies
from .consequences import follow
from .group_rolls import follow_again, group_in, regrade
from .outcomes import Outcome, announce, between, seen
from .remedies import SHIFTS, Mistake
from .rolls import ChallengeRolled, Regraded, roll_in
from .state import STEP
from .table import Play

_TERMS = ("boost", "break", "penalty", "difficulty")  # which the book capitalises


class RollCorrected(Regraded, tag="roll_corrected", kw_only=True):
    mends = True

    mistake: Mistake
    was_result: int
    was_outcome: Outcome | None
    reason: str | None

    def for_table(self) -> Self:
        public = super().for_table()
        was_outcome = seen(self.was_outcome, self.secrecy)
        return public if public is self else replace(public, was_outcome=was_outcome)

    def narrate(self, names: Names) -> str:
        mistake = " ".join(w.title() if w in _TERMS else w for w in self.mistake.split("_"))
        was = " ".join(str(x) for x in (self.was_result, self.was_outcome) if x is not None).title()
        return (
            f"{names[self.character]}'s roll in entry {self.roll} ({was}) is corrected for "
            f"{mistake}{aside(self.reason)}: {self.arithmetic()}.{announce(self.outcome)}"
        )


class CorrectRoll(Command, tag="correct_roll"):
    """Mend a roll of this Session by the book's table. Corrections add up."""

    access = Access.OWNER
    positional = "entry mistake count"
    aliases = ("correct",)
    example = "correct 12 missed break because it was still Broken"

    entry: EntryRef
    mistake: Mistake
    count: Annotated[Count, doc("How many dice, or how many steps")] = 1
    dice: TypedDice = None
    value: Annotated[
        Signed | None, doc("The right Difficulty or bonus; or the sides of the Ki to add")
    ] = None
    character: Annotated[CharacterRef | None, doc("Which of a group")] = None
    reason: Reason = None

    def actors(self) -> Iterable[str]:
        return ()

    def permit(self, play: Play) -> None:
        roll = roll_in(play.recall(self.entry), self.character)
        check_owner(play, roll.character)
        latest = play.character(roll.character).memo.latest_roll == self.entry
        if not (self.mistake == "wrong_dice" and roll.dice_from == "table" and latest):
            raise Forbidden("A player can mend only the typed dice of their latest roll.")

    def decide(self, play: Play) -> Events:
        record = play.recall(self.entry)
        if not play.clock.in_this_session(self.entry):
            detail = f"Entry {self.entry} is from an earlier Session: shrug, and move on."
            raise Refusal("earlier_session", detail)
        if self.mistake == "wrong_difficulty" and (group := group_in(play, record)):
            yield from regrade(play, group, difficulty=self._difficulty())
            return
        was = roll_in(record, self.character)
        roll = yield from self.mend(play, was)
        if group := group_in(play, record, roll):
            yield from regrade(play, group, results={**group.results, roll.character: roll.result})
        yield from follow(play, roll, was.outcome, in_time=play.clock.in_this_scene(self.entry))

    def keep(self, play: Play, played: Iterable[Event]) -> Events:
        return follow_again(play, played)

    def mend(self, play: Play, was: ChallengeRolled) -> Generator[Event, None, ChallengeRolled]:
        faces: Faces = ()
        if self.mistake == "overpaid_penalty":
            pool = self._added(play, was)
            standard = was.dice_from == "standard"
            faces = pool if standard else play.roll(pool, self.dice, was.character)
        roll = self.mended(play, was, faces)
        yield RollCorrected(
            **roll.figures(),
            mistake=self.mistake,
            was_result=was.result,
            was_outcome=was.outcome,
            reason=self.reason,
        )
        return roll

    def mended(self, play: Play, roll: ChallengeRolled, faces: Faces) -> ChallengeRolled:
        """The roll by the book's table. `faces` are those of any dice that it adds."""
        match self.mistake:
            case "too_many_dice":
                return remedies.drop_highest(roll, self.count)
            case "overpaid_penalty":
                more = remedies.add_dice(roll, self._added(play, roll), faces)
                return remedies.standard(more) if roll.dice_from == "standard" else more
            case "wrong_difficulty":
                if roll.outcome is None:
                    raise Refusal("not_graded", f"Entry {self.entry} has not been graded yet.")
                return roll.judged(difficulty=self._difficulty())
            case "wrong_bonus":
                return roll.judged(bonus=self._value())
            case "wrong_dice":
                if roll.dice_from == "standard":
                    raise Malformed("A Standard Result has no dice to put right.")
                if self.dice is None:
                    raise Malformed("Give the right faces as dice, such as wrong_dice dice 6 2.")
                dice = fit(roll.pool, self.dice)
                return roll.judged(dice=dice, total=sum(dice), dice_from="table")
            case _:
                return remedies.shift(roll, SHIFTS[self.mistake] * self.count)

    def _added(self, play: Play, roll: ChallengeRolled) -> tuple[int, ...]:
        base = play.character(roll.character, even_retired=True).elements[roll.element].base
        if self.value is not None and self.value not in (2, 4, 6, 8, 10, 12):
            raise Refusal("bad_value", f"A Ki is a d2 to a d12, and cannot be a d{self.value}.")
        return (self.value or roll.strength or base,) * self.count

    def _value(self) -> int:
        if self.value is None:
            what = "bonus" if self.mistake == "wrong_bonus" else "Difficulty"
            raise Malformed(f"Give the right {what} as value, such as value 12.")
        return self.value

    def _difficulty(self) -> int:
        if self._value() < 1:
            raise Refusal("bad_value", "A Difficulty is at least 1.")
        return self._value()


def corrections(play: Play, made: ChallengeRolled, right: ChallengeRolled) -> list[CorrectRoll]:
    """The corrections that take a roll as it was made to what it should have been."""
    base = play.character(made.character).elements[made.element].base
    found: list[CorrectRoll] = []
    for mistake, count in remedies.mistakes(made, right, base):
        sides = right.strength if mistake == "overpaid_penalty" else None
        found.append(CorrectRoll(made.roll, mistake, count, value=sides))
    if right.pool and made.bonus + made.aid != right.bonus + right.aid:
        found.append(
            CorrectRoll(made.roll, "wrong_bonus", value=right.bonus + right.aid - made.aid)
        )
    if right.difficulty and made.difficulty != right.difficulty:
        found.append(CorrectRoll(made.roll, "wrong_difficulty", value=right.difficulty))
    return [replace(fix, character=made.character) for fix in found] if made.group else found


def _still_due(fix: CorrectRoll, stages: list[ChallengeRolled]) -> CorrectRoll | None:
    """A correction, less what was done towards it in the stages that the roll has been through."""
    now, steps = stages[-1], pairwise(stages)
    match fix.mistake:
        case "wrong_bonus":
            return None if now.bonus == fix.value else fix
        case "wrong_difficulty":
            return None if now.difficulty == fix.value else fix
        case "too_many_dice":
            moves = (len(a.pool) - len(b.pool) for a, b in steps)
        case "overpaid_penalty":
            moves = (len(b.pool) - len(a.pool) for a, b in steps)
        case _:
            moves = ((b.strength - a.strength) // STEP * SHIFTS[fix.mistake] for a, b in steps)
    done = sum(move for move in moves if move > 0)
    return replace(fix, count=fix.count - done) if done < fix.count else None


def reconsider(play: Play, record: Record, right: ChallengeRolled) -> Reconsidered:
    """How a roll would stand with the right pool, and the commands that would make it so."""
    records = (Record(record.entry, record.sequels[:n]) for n in range(len(record.sequels) + 1))
    stages = [roll_in(each, right.character) for each in records]
    made, now = stages[0], stages[-1]
    fixes = [due for fix in corrections(play, made, right) if (due := _still_due(fix, stages))]
    low = high = now
    for fix in fixes:
        low = fix.mended(play, low, (1,) * fix.count)
        high = fix.mended(play, high, (right.strength,) * fix.count)
    # A late grade or a corrected Difficulty holds, unless the Difficulty is what would differ.
    judge = now if right.difficulty == made.difficulty else right
    least, most = judge.outcome_of(low.result), judge.outcome_of(high.result)
    would_be = WouldBe(right.character, right.pool, outcome=least if least == most else None)
    if low.result == high.result:
        return Reconsidered(replace(would_be, result=low.result), tuple(fixes))
    would_be = replace(would_be, range=(low.result, high.result), outcomes=between(least, most))
    return Reconsidered(would_be, tuple(fixes))
