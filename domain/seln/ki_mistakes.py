"""Ki mistakes: mending a roll soon after it was made."""

from collections.abc import Generator, Iterable, Iterator
from itertools import pairwise
from typing import Annotated, Any, Self

from msgspec.structs import replace

from ..core.access import check_owner
from ..core.commands import Access, Command, Reconsidered, WouldBe
from ..core.dice import Faces, Pool, TypedDice, fit
from ..core.entries import Entry, LeftStanding, Placed, Record
from ..core.events import CharacterEvent, Event, Events
from ..core.names import Names
from ..core.refusals import Conflict, Forbidden, Malformed, Refusal
from ..core.values import CharacterRef, Count, EntryRef, Reason, Signed, after, doc, spelt
from ..core.words import aside
from . import foe_mistakes, remedies
from .complications import complications_left
from .consequences import follow
from .foe_rolls import FoeAttackCorrected, FoeAttacked, attack_in
from .group_rolls import Group, follow_again, group_in, regrade
from .harm.aftermath import RestraintTested, allowing_for_time, follow_restraints
from .harm.wounds import SeverityRolled
from .measured import difficulty_against, measured_against
from .outcomes import Outcome, announce, between, seen
from .remedies import SHIFTS, Mistake, alike, mistake_in_words
from .rolls import ChallengeRolled, Regraded, roll_in
from .state import STEP, Character
from .table import Play


class Overruled(Forbidden):
    """A player may not mend a roll that a Storyteller has corrected."""


_FORGOTTEN = {
    f"{word} {what}": f"missed_{what or 'bonus'}"
    for word in ("forgot", "forgotten")
    for what in ("", "bonus", "boost", "break")
} | {"add": "missed_bonus", "add bonus": "missed_bonus"}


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
        mistake = mistake_in_words(self.mistake)
        was = " ".join(str(x) for x in (self.was_result, self.was_outcome) if x is not None).title()
        return (
            f"{names[self.character]}'s roll in entry {self.roll} ({was}) is corrected for "
            f"{mistake}{aside(self.reason)}: {self.arithmetic()}.{announce(self.outcome)}"
        )


class RollLeft(CharacterEvent[Character], LeftStanding, tag="roll_left"):
    """The roll in entry `left` was made against a Result that is now corrected."""

    left: int
    difficulty: int
    secret: bool

    def left_entry(self) -> int:
        return self.left

    def remedy(self) -> Command:
        return CorrectRoll(self.left, "wrong_difficulty", value=self.difficulty)

    def for_table(self) -> Self | None:
        return None if self.secret else self

    def narrate(self, names: Names) -> str:
        roll = f"{names[self.character]}'s roll in entry {self.left}"
        return f"{roll} was made against it, and its Difficulty would now be {self.difficulty}."


class CorrectRoll(Command, tag="correct_roll"):
    """Mend a roll or a foe's attack of this Session, by the book's table. Corrections add up."""

    access = Access.OWNER
    positional = "entry mistake count"
    aliases = ("correct",)
    example = "correct 12 missed break because it was still Broken"

    entry: EntryRef
    mistake: Annotated[Mistake, spelt(_FORGOTTEN)]
    count: Annotated[Count, doc("How many dice, or how many steps")] = 1
    dice: Annotated[TypedDice, after("wrong_dice")] = None
    value: Annotated[
        Signed | None,
        doc("The right Difficulty or bonus; or the sides of the Ki to add"),
        after("wrong_difficulty", "wrong_bonus"),
    ] = None
    character: Annotated[CharacterRef | None, doc("Which of a group")] = None
    reason: Reason = None
    as_of: Annotated[
        EntryRef | None, doc("Refuse if the same has been corrected since this entry")
    ] = None
    bonus: Annotated[
        Signed | None,
        doc("A missed bonus, to add to the roll's"),
        after("missed_bonus", "wrong_bonus"),
    ] = None

    def as_offered(self, entry: int) -> Self:
        return replace(self, as_of=entry)

    def actors(self) -> Iterable[str]:
        return ()

    def permit(self, play: Play) -> None:
        record = play.recall(self.entry)
        if attack_in(record):
            raise Forbidden("Only the Storyteller corrects a foe's attack.")
        roll = roll_in(record, self.character)
        check_owner(play, roll.character)
        latest = play.character(roll.character).memo.latest_roll == self.entry
        if not (self.mistake == "wrong_dice" and roll.dice_from == "table" and latest):
            raise Forbidden("A player can mend only the typed dice of their latest roll.")
        mendings = list(_corrections_of(record, roll.character))
        if record.entry.first(Placed):  # the roll is itself an amendment
            mendings.append(record.entry)
        for entry in mendings:
            if play.campaign.facts.members[entry.by].role == "storyteller":
                detail = f"The Storyteller has corrected that roll, in entry {entry.number}"
                raise Overruled(f"{detail}: flag it if it is still wrong.")

    def decide(self, play: Play) -> Events:
        if self.bonus is not None and self.mistake != "missed_bonus":
            adds, sets = f"missed bonus {self.bonus:+}", f"wrong bonus value {self.bonus}"
            raise Malformed(f"To add to the roll's bonus, write {adds}. To replace it, {sets}.")
        place = play.recall(self.entry).entry.place
        if not play.in_this_session(self.entry):
            detail = f"Entry {self.entry} is from an earlier Session: shrug, and move on."
            raise Refusal("earlier_session", detail)
        with play.mended_past(place[0]):
            yield from self._correct(play, play.recall(self.entry))

    def _correct(self, play: Play, record: Record) -> Events:
        if attack := attack_in(record):
            self._check_not_corrected_since(record, attack.character)
            yield from self._mend_attack(play, record, attack)
        elif self.mistake == "wrong_difficulty" and (group := group_in(play, record)):
            self._check_not_corrected_since(play.recall(group.roll), None)
            yield from _regrade(play, group, difficulty=self._difficulty())
        else:
            was = roll_in(record, self.character)
            self._check_not_corrected_since(record, was.character)
            yield from self._mend_roll(play, record, was)

    def keep(self, play: Play, played: Iterable[Event]) -> Events:
        for event in played:
            if isinstance(event, FoeAttackCorrected):
                record = play.recall(event.roll)
                yield event
                if (was := attack_in(record)) and was.outcome != event.outcome:
                    yield from foe_mistakes.follow_damage(play, record, event.character)
            elif isinstance(event, RestraintTested):
                yield from allowing_for_time(play, event)
            elif isinstance(event, SeverityRolled):
                yield event
            else:
                yield from follow_again(play, [event])

    def _check_not_corrected_since(self, record: Record, character: str | None) -> None:
        if not self.as_of:
            return
        for entry in _corrections_of(record, character):
            done = entry.played
            same = isinstance(done, CorrectRoll) and alike(done.mistake, self.mistake)
            if same and entry.number > self.as_of:
                detail = f"Entry {entry.number} has corrected that roll since: look at it again."
                raise Conflict("already_corrected", detail, entry=entry.number)

    def _mend_roll(self, play: Play, record: Record, was: ChallengeRolled) -> Events:
        roll = yield from self.mend(play, was)
        if group := group_in(play, record, roll):
            yield from _regrade(play, group, results={**group.results, roll.character: roll.result})
        yield from follow(play, roll, was.outcome, in_time=play.in_this_scene(self.entry))
        yield from complications_left(play, was, roll)
        yield from follow_restraints(play, record, was, roll)
        if roll.result != was.result:
            yield from _rolls_left(play, record, roll)

    def _mend_attack(self, play: Play, record: Record, was: FoeAttacked) -> Events:
        foe_mistakes.check_mistake(self.mistake)
        breaks = foe_mistakes.breaks_added(self.mistake, self.count)
        match self.mistake:
            case "wrong_dice":
                now = was.judged(dice=self._faces(was.pool))
            case "wrong_bonus" | "missed_bonus":
                now = was.judged(bonus=self._bonus(was.bonus()))
            case "wrong_difficulty":
                now = was.judged(defense=self._difficulty(least=0))
            case _:
                now = foe_mistakes.with_breaks(play, record, was, breaks)
        figures = now.pool, now.dice, breaks, now.result, now.defense, now.outcome, was.outcome
        yield FoeAttackCorrected(now.character, self.entry, self.mistake, *figures, self.reason)
        if now.outcome != was.outcome:
            yield from foe_mistakes.follow_damage(play, record, now.character)
        yield from follow_restraints(play, record, was, now)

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
            case "wrong_bonus" | "missed_bonus":
                return roll.judged(bonus=self._bonus(roll.bonus))
            case "wrong_dice":
                if roll.dice_from == "standard":
                    raise Malformed("A Standard Result has no dice to put right.")
                dice = self._faces(roll.pool)
                return roll.judged(dice=dice, total=sum(dice), dice_from="table")
            case _:
                return remedies.shift(roll, SHIFTS[self.mistake] * self.count)

    def _added(self, play: Play, roll: ChallengeRolled) -> tuple[int, ...]:
        base = play.character(roll.character, even_retired=True).elements[roll.element].base
        if self.value is not None and self.value not in (2, 4, 6, 8, 10, 12):
            raise Refusal("bad_value", f"A Ki is a d2 to a d12, and cannot be a d{self.value}.")
        return (self.value or roll.strength or base,) * self.count

    def _faces(self, pool: Pool) -> Faces:
        if self.dice is None:
            raise Malformed("Give the right faces as dice, such as wrong dice 6 2.")
        return fit(pool, self.dice)

    def _bonus(self, was: int) -> int:
        if self.mistake == "wrong_bonus":
            return self._value()
        if self.bonus is None or self.value is not None:
            raise Malformed("Give what was missed as bonus, such as missed bonus +2.")
        return was + self.bonus

    def _value(self) -> int:
        if self.value is None:
            what = "bonus" if self.mistake == "wrong_bonus" else "Difficulty"
            raise Malformed(f"Give the right {what} as value, such as value 12.")
        return self.value

    def _difficulty(self, least: int = 1) -> int:
        if self._value() < least:
            raise Refusal("bad_value", f"A Difficulty is at least {least}.")
        return self._value()


def _corrections_of(record: Record, character: str | None) -> Iterator[Entry]:
    """The standing corrections of one character's roll in an entry; with none, of the group's."""
    whose = record.entry.number, character
    corrections = record.corrections()
    return (e for e in corrections if any((v.of, v.character) == whose for v in e.verdicts()))


def _regrade(play: Play, group: Group, **changes: Any) -> Events:
    yield from regrade(play, group, **changes)
    yield from complications_left(play, group, group.judged(**changes))


def _rolls_left(play: Play, record: Record, corrected: ChallengeRolled) -> Events:
    for later in measured_against(record, corrected.character, play.recall):
        if (difficulty := difficulty_against(later, corrected.result)) != later.difficulty:
            unseen = later.character in play.history.entry(later.roll).unseen
            secret = unseen or later.secrecy != "open" or play.is_hidden(corrected.character)
            yield RollLeft(later.character, later.roll, difficulty, secret)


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
    """What remains of a correction after those already made.

    `stages` are the roll as it was made, and then after each later entry about it.
    """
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
