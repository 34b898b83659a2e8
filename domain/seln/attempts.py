"""Assembling a pool and rolling it: what every kind of Challenge shares."""

from collections import Counter
from collections.abc import Generator, Iterable
from contextlib import suppress
from typing import Annotated, Any, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from ..core import odds
from ..core.commands import Access, Command, Reconsidered
from ..core.dice import Misfit, Pool, TypedDice, check_size, notation
from ..core.entries import Record
from ..core.events import Event, Events
from ..core.names import key, pick
from ..core.odds import Modifier, Preview
from ..core.refusals import Forbidden, Malformed, Refusal
from ..core.values import Amount, CharacterRef, Count, Name, Signed, Value, doc, spelt
from . import remedies
from .aid import AidUsed
from .bonus_ki import BonusKiSpent
from .boosts import StrengthRestored
from .chakra import check_chosen
from .consequences import follow
from .encounters.turns import ActionTaken, act, act_again
from .harm.track import RolledDowned
from .ki_mistakes import corrections, reconsider
from .outcomes import OUTCOMES, Secrecy, grade
from .rolls import ChallengeRolled
from .state import GEAR, Category, Character, Difficulty, Element, highest
from .table import Play

Sides = Literal[2, 4, 6, 8, 10, 12, 20]
SetDifficulty = Annotated[Difficulty, doc("The Result to meet", word="vs", reserved=True)]
Penalty = Annotated[Amount, doc("Added to the Difficulty", reserved=True)]
SetSecrecy = Annotated[Secrecy, doc("What the table may not see", reserved=True)]
Hint = Annotated[Name | None, doc("What the table is told of a hidden Difficulty", reserved=True)]
Terms = dict[str, Any]  # the fields of a `ChallengeRolled` that say what it is up against

LISTED_DIFFICULTIES = 100


class Bonus(Value, kw_only=True):
    category: Annotated[Category, spelt(GEAR)] = "circumstantial"
    value: Signed
    source: Annotated[Name | None, doc("Where it comes from", word="from")] = None


def by_difficulty(results: odds.Odds[Any]) -> dict[int, dict[str, str]]:
    """The odds at each Difficulty, up to the first that cannot be met."""
    last = int(max(results)) + 1
    return {
        difficulty: odds.written(
            odds.graded(results, lambda r, d=difficulty: grade(r, d), OUTCOMES)
        )
        for difficulty in range(max(1, last - LISTED_DIFFICULTIES + 1), last + 1)
    }


class Attempt(Value, kw_only=True):
    """One character's choices for a roll, and the dice if they were thrown at the table."""

    character: CharacterRef
    bonuses: Annotated[
        tuple[Bonus, ...], Meta(max_length=20), doc("Beyond those on the sheet", word="bonus")
    ] = ()
    bonus_ki: Annotated[bool, doc("Spend the element's Bonus Ki")] = False
    ki: Annotated[Count | None, doc("Slack off: roll only this many Ki")] = None
    extra_ki: Annotated[tuple[Sides, ...], doc("The sides of dice that an effect adds")] = ()
    without: Annotated[
        tuple[Name, ...], Meta(max_length=20), doc("Bonuses on the sheet that do not apply")
    ] = ()
    standard: Annotated[bool, doc("Take the Standard Result instead of rolling")] = False
    dice: TypedDice = None
    total: Annotated[Amount | None, doc("The sum of the dice, if nobody noted the faces")] = None
    thrown: Annotated[
        tuple[Sides, ...] | None, doc("The sides of the dice really thrown, if they were wrong")
    ] = None

    def assemble(self, play: Play, element: Element, terms: Terms) -> ChallengeRolled:
        """The roll with everything in place but its dice."""
        character = play.character(self.character)
        check_chosen(character, element)
        strength = (character.standard_strength if self.standard else character.strength)(element)
        pool = self._pool(character, element, strength)
        bonuses = self._bonuses(character, element)
        return ChallengeRolled(
            character.id,
            roll=play.entry,
            element=element,
            strength=strength,
            pool=pool,
            dice_from="standard" if self.standard else "server",
            bonuses=bonuses,
            bonus=sum(bonus.value for bonus in bonuses if bonus.counts),
            bonus_ki=self.bonus_ki and bool(pool) and not self.standard,
            aid=character.elements[element].aid,
            **terms,
        )

    def _pool(self, character: Character, element: Element, strength: int) -> Pool:
        unlocked = character.unlocked(element)
        bonus_ki = self.bonus_ki and not self.standard
        if bonus_ki and not character.elements[element].bonus_ki:
            raise Refusal("no_bonus_ki", f"{character.whose(element)} holds no Bonus Ki.")
        if self.ki and self.ki > unlocked:
            raise Refusal("no_ki", f"{character.whose(element)} has only {unlocked} Ki to roll.")
        if not unlocked or not strength:
            return ()
        pool = (strength,) * ((self.ki or unlocked) + bonus_ki) + self.extra_ki
        check_size(len(pool))
        return pool

    def _bonuses(self, character: Character, element: Element) -> tuple[Modifier, ...]:
        standing = list(character.bonuses(element))
        if self.without:
            names = {str(name) for bonus in standing for name in (bonus.source, bonus.category)}
            unwanted = {key(pick(name, sorted(names), "bonus")) for name in self.without}
            standing = [
                replace(b, counts=False) if unwanted & {key(b.source), b.category} else b
                for b in standing
            ]
        given = [Modifier(b.source or b.category, b.value, True, b.category) for b in self.bonuses]
        return highest(standing + given)

    def make(self, play: Play, right: ChallengeRolled) -> Generator[Event, None, ChallengeRolled]:
        """Throw an assembled roll, mend it if the dice were wrong, and use up what it uses."""
        ki = play.character(self.character).elements[right.element]
        roll = self._throw(play, right)
        yield roll
        if self.thrown:
            for correction in corrections(play, roll, right):
                roll = yield from correction.mend(play, roll)
        if not self.standard and (ki.boosts or ki.breaks):
            yield StrengthRestored(self.character, right.element)
        if right.bonus_ki:
            yield BonusKiSpent(self.character, right.element)
        if right.aid:
            yield AidUsed(self.character, right.element)
        if play.character(self.character).harm() == "downed":
            yield RolledDowned(self.character)
        return roll

    def _throw(self, play: Play, roll: ChallengeRolled) -> ChallengeRolled:
        if self.standard + (self.dice is not None) + (self.total is not None) > 1:
            raise Malformed("Give only one of dice, total and standard.")
        if self.thrown is not None:
            roll = self._as_thrown(roll, self.thrown)
        if self.standard:
            return remedies.standard(roll)
        try:
            if self.total is None:
                dice = play.roll(roll.pool, self.dice, self.character)
                return roll.judged(dice=dice, total=sum(dice), dice_from=play.origin(self.dice))
            if not len(roll.pool) <= self.total <= sum(roll.pool):
                raise Misfit(f"{notation(roll.pool).capitalize()} cannot total {self.total}.")
            return roll.judged(dice=None, total=self.total, dice_from="table")
        except Misfit as misfit:
            if self.thrown is not None:
                raise
            advice = "If other dice were thrown, give their sides as thrown."
            raise Misfit(f"{misfit.detail} {advice}") from None

    def _as_thrown(self, roll: ChallengeRolled, thrown: Pool) -> ChallengeRolled:
        if not thrown or (self.dice is None and self.total is None):
            raise Malformed("thrown needs the sides of the dice, and their faces or total too.")
        check_size(len(thrown))
        strengths = list(Counter(thrown) - Counter[int](self.extra_ki))
        if len(strengths) > 1:
            raise Misfit("The book has no remedy for Ki of mixed strengths: throw again.")
        return replace(roll, pool=thrown, strength=strengths[0] if strengths else roll.strength)

    def within_means(self, play: Play, element: Element) -> Self:
        """For a what-if: this attempt, less any Ki or Bonus Ki that the character would lack."""
        character = play.character(self.character)
        ki = self.ki if self.ki and self.ki <= character.unlocked(element) else None
        return replace(self, ki=ki, bonus_ki=self.bonus_ki and character.elements[element].bonus_ki)


class SoloChallenge(Attempt, Command):
    """A command in which one character rolls."""

    access = Access.OWNER
    rolls = True

    def terms(self, play: Play) -> tuple[Element, Terms]:
        """The element, and what the roll is up against."""
        raise NotImplementedError

    def conclude(self, play: Play, roll: ChallengeRolled) -> Events:
        yield from follow(play, roll)

    def is_an_action(self, play: Play) -> bool:
        """Whether it is what the character does with a Turn."""
        return True

    def permit(self, play: Play) -> None:
        if self.standard and play.table.rules.storyteller_allows_standard:
            raise Forbidden("At this table, only the Storyteller gives a Standard Result.")

    def _take_turn(self, play: Play) -> None:
        """The Turn starts before the pool is assembled, so that what expires then is left out."""
        if play.table.encounter and self.is_an_action(play):
            for event in act(play, play.character(self.character)):
                play.record(event)

    def decide(self, play: Play) -> Events:
        self._take_turn(play)
        right = self.assemble(play, *self.terms(play))
        if right.secrecy != "open" and not right.call:
            play.commit_to("difficulty", right.difficulty or 0)
        yield from self.conclude(play, (yield from self.make(play, right)))

    def keep(self, play: Play, played: Iterable[Event]) -> Events:
        played = tuple(played)
        acts = any(isinstance(event, ActionTaken) for event in played)
        if any(isinstance(event, ChallengeRolled) for event in played):  # not a link just filled
            with suppress(Refusal):  # its call may be closed by now
                acts = self.is_an_action(play)
        actor = play.character(self.character, even_retired=True)
        return act_again(play, actor if acts and not actor.retired else None, played)

    def preview(self, play: Play) -> Preview:
        self._take_turn(play)
        roll = self.assemble(play, *self.terms(play))
        results = roll.results()
        known = (play.sees_all or roll.secrecy == "open") and roll.outcome_of(1) is not None
        chances = odds.graded(results, roll.outcome_of, OUTCOMES)
        return Preview(
            pool=roll.pool,
            odds=odds.written(chances) if known else None,
            results=odds.written(results),
            bonuses=(*roll.bonuses, Modifier("Aid", roll.aid)) if roll.aid else roll.bonuses,
            difficulty=roll.difficulty if known else None,
            by_difficulty=by_difficulty(results) if play.sees_all else None,
        )

    def reconsider(self, play: Play, record: Record) -> Iterable[Reconsidered]:
        self._take_turn(play)
        element, terms = self.terms(play)
        right = self.within_means(play, element).assemble(play, element, terms)
        return [reconsider(play, record, right)]
