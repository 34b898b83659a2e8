"""The record of a Challenge: the roll, and what later grades, corrects or reveals it."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal, Self

from msgspec.structs import replace

from ..common.reveal import Retelling, SecretRevealed
from ..core.dice import Faces, Pool, notation, shown
from ..core.entries import Entry, Record
from ..core.events import Band, CharacterEvent, Event, Factor, Open, Verdict
from ..core.names import Names
from ..core.odds import Modifier, Odds, graded, totals
from ..core.refusals import Refusal
from ..core.state import Campaign
from ..core.values import CharacterRef, EntryRef, Value
from ..core.words import added, aside
from .factors import defense_factors, factors, foe_defense_factor
from .outcomes import OUTCOMES, Outcome, Showing, Veil, announce, bands_at, grade, seen, showing
from .state import Character, Element, Memo

_SENSES = {"strong": "A strong showing", "good": "A good attempt", "struggling": "A struggle"}


class Against(Value):
    """A character's Defense, or the Result of an earlier roll."""

    character: CharacterRef | None = None
    element: Element | None = None
    entry: EntryRef | None = None


def against_an_entry(number: int) -> str:
    means = f"Against {number} means the Result of entry {number}."
    return f"{means} For a Difficulty of {number}, write vs {number}."


class Figures(CharacterEvent[Character], kw_only=True):
    """A roll's arithmetic. `total` is the sum of the dice, which is all that may be known of them.

    `shift` is what corrections have added for Boosts and Breaks. `difficulty` includes Penalties.
    """

    roll: int
    element: Element
    strength: int
    pool: Pool
    dice: Faces | None = ()
    total: int = 0
    dice_from: Literal["server", "table", "standard"] = "server"
    bonus: int = 0
    aid: int = 0
    shift: int = 0
    result: int = 0
    difficulty: int | None = None
    outcome: Outcome | None = None
    secrecy: Veil = "open"

    def figures(self) -> dict[str, Any]:
        return self.shared_with(Figures)

    def rollers(self) -> Iterable[str]:
        return (self.character,)

    def result_of(self, total: int) -> int:
        """The Result for a total of the dice. An empty pool gives 0, whatever the bonuses."""
        return max(0, total + self.bonus + self.aid + self.shift) if self.pool else 0

    def verdict(self) -> Verdict:
        basis = self.total, self.bonus, self.aid, self.shift, self.difficulty
        return Verdict(self.character, self.pool, self.result, self.outcome, self.roll, basis)

    def bands(self) -> tuple[Band, ...]:
        return () if self.difficulty is None else bands_at(self.difficulty)

    def rejudged(self) -> Verdict:
        result = self.result_of(self.total if self.dice is None else sum(self.dice))
        outcome = grade(result, self.difficulty) if self.difficulty else None
        return replace(self.verdict(), result=result, outcome=outcome)

    def for_table(self) -> Self:
        if self.secrecy == "open":
            return self
        return replace(self, difficulty=None, outcome=seen(self.outcome, self.secrecy))

    def arithmetic(self) -> str:
        if not self.pool:
            dice = "no Ki, so 0"
        else:
            terms = added(self.bonus) + added(self.aid, "Aid") + added(self.shift, "corrected")
            dice = f"{self._dice()}{terms} = {self.result}"
        if self.difficulty is None:
            return dice
        hidden = "" if self.secrecy == "open" else "a hidden "
        return f"{dice} against {hidden}{self.difficulty}"

    def _dice(self) -> str:
        if self.dice_from == "standard":
            return f"{notation(self.pool)} standard ({self.total})"
        if self.dice is None:
            return f"{notation(self.pool)} (totalling {self.total})"
        return shown(self.pool, self.dice)


class ChallengeRolled(Figures, tag="challenge_rolled", kw_only=True):
    """One character's Challenge.

    With no Difficulty it waits for a grade, or is part of a `group`'s roll.
    """

    bonuses: tuple[Modifier, ...] = ()
    bonus_ki: bool = False
    penalty: int | None = 0
    showing: Showing = "struggling"
    hint: str | None = None
    label: str | None = None
    against: Against | None = None
    call: int | None = None
    group: bool = False
    foe: str | None = None
    assess: str | None = None

    def outcome_of(self, result: int) -> Outcome | None:
        if self.difficulty is not None:
            return grade(result, self.difficulty)
        if self.foe:  # an attack in an ineffective element
            return "failure" if result else "disaster"
        return None

    def judged(self, **changes: Any) -> Self:
        """The roll with some figures changed, and its Result and outcome worked out again."""
        roll = replace(self, **changes)
        result = roll.result_of(roll.total)
        sense = showing(result, roll.result_of(sum(roll.pool)))
        return replace(roll, result=result, outcome=roll.outcome_of(result), showing=sense)

    def evolve(self, character: Character) -> Character:
        # The roll clears these itself, so that one kept by a void clears whatever is there now.
        ki = character.elements[self.element]
        if (ki.boosts or ki.breaks) and self.dice_from != "standard":
            character = character.change(self.element, boosts=0, breaks=0)
        if ki.aid:
            character = character.change(self.element, aid=0)
        return replace(character, memo=Memo(self.roll))

    def for_table(self) -> Self:
        public = super().for_table()
        return public if public is self else replace(public, penalty=None, against=None)

    def involves(self) -> Iterable[str | None]:
        return (self.foe, self.assess, self.against.character if self.against else None)

    def concerns(self) -> Iterable[int | None]:
        return (self.call, self.against.entry if self.against else None)

    def upshot(self, names: Names) -> str | None:
        """Its effects wait for a reveal, which goes by the roll as it was recorded."""
        return "a hidden outcome" if self.call and self.secrecy == "hidden_outcome" else None

    def results(self) -> Odds[int]:
        """The odds of each Result that it could have had."""
        if self.dice_from == "standard":
            return graded(totals(()), lambda _: self.result_of(sum(self.pool) // 2))
        return graded(totals(self.pool), self.result_of)

    def odds(self) -> Odds[str] | None:
        if self.difficulty is None:
            return None
        names = ("pool", "dice_from", "bonus", "aid", "difficulty")
        return _odds(replace(_ANY_ROLL, **{name: getattr(self, name) for name in names}))

    def factors(self, before: Campaign[Any, Any]) -> Iterable[Factor]:
        counted = {bonus.source for bonus in self.bonuses if bonus.counts}
        character, standard = before.characters[self.character], self.dice_from == "standard"
        yield from factors(
            character, self.element, counted, bonus_ki=self.bonus_ki, standard=standard
        )
        against = self.against or Against()
        if not against.entry and (rival := before.characters.get(against.character or "")):
            yield from defense_factors(rival, against.element or self.element)
        if foe := before.table.foes.get(self.foe):
            yield foe_defense_factor(foe, self.element)

    def narrate(self, names: Names) -> str:
        element = self.element.title()
        act = f"attacks {names[self.foe]} with {element}" if self.foe else f"challenges {element}"
        act = f"Assesses {names[self.assess]}" if self.assess else act
        told = f"{names[self.character]} {act}{aside(self.label)}: {self.arithmetic()}"
        if self.against and self.against.entry:
            told += f", from the Result of entry {self.against.entry}"
        if self.penalty and self.difficulty:
            told += f" (Penalty {self.penalty})"
        if self.difficulty is None and self.secrecy in ("hidden_difficulty", "hidden_outcome"):
            told += f" against a hidden Difficulty{aside(self.hint)}"
        if self.foe and self.difficulty is None and self.outcome in ("failure", "disaster"):
            told += ", in an ineffective element"
        sense = f" {_SENSES[self.showing]}." if self.secrecy == "hidden_outcome" else ""
        return f"{told}.{announce(self.outcome)}{sense}"

    def notice(self) -> str | None:
        return against_an_entry(self.against.entry) if self.against and self.against.entry else None


_ANY_ROLL = ChallengeRolled("", roll=0, element="air", strength=0, pool=())


@lru_cache(maxsize=4096)  # statistics ask this of every roll, and most rolls are alike
def _odds(roll: ChallengeRolled) -> Odds[str]:
    return graded(roll.results(), lambda result: str(roll.outcome_of(result)), OUTCOMES)


class Regraded(Figures):
    """A later event that gives a roll new figures."""

    def concerns(self) -> Iterable[int]:
        return (self.roll,)


class RollGraded(Regraded, Retelling, tag="roll_graded"):
    def narrate(self, names: Names) -> str:
        against = self.difficulty or "a hidden Difficulty"
        whose = f"{names[self.character]}'s {self.result} in entry {self.roll}"
        return f"{whose} is graded against {against}.{announce(self.outcome)}"


class RollRevealed(Open, tag="roll_revealed"):
    """`rolled_by` is null for a group, whose `parts` are the entries of its rolls."""

    permanent = True

    roll: int
    rolled_by: str | None
    pool: Pool
    result: int | None
    difficulty: int | None
    outcome: Outcome | None
    as_of: int
    parts: tuple[int, ...] = ()

    def involves(self) -> Iterable[str | None]:
        return (self.rolled_by,)

    def concerns(self) -> Iterable[int]:
        return (self.roll, *self.parts)

    def verdict(self) -> Verdict:
        return Verdict(
            self.rolled_by, self.pool, self.result, self.outcome, self.roll, as_of=self.as_of
        )

    def rejudged(self) -> Verdict | None:
        if self.result is None or not self.difficulty:
            return None
        return replace(self.verdict(), outcome=grade(self.result, self.difficulty))

    def narrate(self, names: Names) -> str:
        whose = f"{names[self.rolled_by]}'s {self.result}" if self.rolled_by else "The group's roll"
        was = f"against {self.difficulty}" if self.difficulty else "in an ineffective element"
        return f"Revealed: {whose} in entry {self.roll} was {was}.{announce(self.outcome)}"


def graded_in(record: Record) -> Entry:
    """The standing entry that first gave a roll an outcome: its own, or else a late grade."""
    number = record.entry.number
    for entry in (record.entry, *record.sequels):
        if any(isinstance(e, Figures) and e.roll == number and e.outcome for e in entry.events):
            return entry
    return record.entry


def reveals_in(record: Record) -> list[RollRevealed]:
    """The reveals of the grade that stands. One that was made for another grade opens nothing."""
    grade = graded_in(record)
    events = [e for sequel in record.sequels if sequel.number > grade.number for e in sequel.events]
    opened = any(isinstance(e, SecretRevealed) and e.of == grade.number for e in events)
    if grade is not record.entry and grade.secrets and not opened:
        return []
    reveals = (event for event in events if isinstance(event, RollRevealed))
    return [reveal for reveal in reveals if record.entry.number in reveal.concerns()]


def rolls_in(record: Record) -> list[ChallengeRolled]:
    """The Challenges rolled in an entry, as they stand after all that has followed."""
    rolls = {e.character: e for e in record.entry.events if isinstance(e, ChallengeRolled)}
    number = record.entry.number
    for later in record.events(Event):
        if isinstance(later, RollRevealed) and later in reveals_in(record):
            rolls = {id: replace(roll, secrecy="open") for id, roll in rolls.items()}
        elif isinstance(later, Regraded) and later.roll == number and later.character in rolls:
            rolls[later.character] = rolls[later.character].judged(**later.figures())
    return list(rolls.values())


def roll_in(record: Record, character: str | None) -> ChallengeRolled:
    rolls, number = rolls_in(record), record.entry.number
    found = [roll for roll in rolls if character in (None, roll.character)]
    if not found:
        whose = " by that character" if rolls else ""
        raise Refusal("not_a_roll", f"Entry {number} holds no Challenge{whose}.")
    if len(found) > 1:
        raise Refusal("which_character", f"Entry {number} is a group's: name the character.")
    return found[0]
