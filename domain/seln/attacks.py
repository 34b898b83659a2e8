"""Attacks both ways, and Assess."""

from collections.abc import Iterable
from typing import Annotated

from ..core import odds
from ..core.commands import Access, Command, Reconsidered, WouldBe
from ..core.dice import TypedDice
from ..core.entries import Record
from ..core.events import CharacterEvent, Event, Events, Open
from ..core.names import Names
from ..core.refusals import Malformed, Refusal
from ..core.values import Amount, CharacterRef, Label, Name, doc
from .attempts import Hint, Penalty, SetDifficulty, SetSecrecy, SoloChallenge, Terms
from .chakra import check_chosen
from .consequences import follow
from .counters import DamageTaken, hurt
from .encounters.turns import act, act_again
from .foe_rolls import FoeAttacked, attack_in, hit_or_miss
from .foes import FoeEnraged, FoeHit
from .ki_mistakes import CorrectRoll
from .notation import Expression, parse
from .outcomes import succeeds
from .rolls import ChallengeRolled
from .state import Character, Element
from .table import Foe, FoeRef, Play


class AttackResolved(CharacterEvent[Character], Open, tag="attack_resolved"):
    foe: str
    element: Element
    hit: bool
    defeated: bool

    def involves(self) -> Iterable[str]:
        return (self.foe,)

    def narrate(self, names: Names) -> str:
        return "" if self.hit else "It misses."


class Attack(SoloChallenge, tag="attack", kw_only=True):
    """Challenge a foe's Defense. An ineffective element is rolled, and misses."""

    positional = "character foe element"
    example = "attack Mei Warden fire"

    foe: FoeRef
    element: Element
    penalty: Penalty = 0
    label: Label = None

    def terms(self, play: Play) -> tuple[Element, Terms]:
        foe = play.table.standing(self.foe)
        defense = foe.defense(self.element)
        return self.element, {
            "foe": foe.id,
            "difficulty": defense and defense + self.penalty,
            "penalty": self.penalty,
            "secrecy": "hidden_defense" if foe.secretive else "open",
            "label": self.label,
        }

    def conclude(self, play: Play, roll: ChallengeRolled) -> Events:
        foe, hit = play.table.foe(self.foe), succeeds(roll.outcome)
        last = foe.taken + 1 >= foe.hits
        yield AttackResolved(self.character, foe.id, self.element, hit, defeated=hit and last)
        yield from follow(play, roll)
        if roll.difficulty is None and foe.enrage:
            yield FoeEnraged(foe.id, foe.enrage, secret=foe.secretive)

    def keep(self, play: Play, played: Iterable[Event]) -> Events:
        for event in super().keep(play, played):
            yield event.as_played(play.table.foe(self.foe)) if isinstance(event, FoeHit) else event


class Assess(SoloChallenge, tag="assess", kw_only=True):
    """A Water Challenge to learn a foe's Defenses. With no Difficulty it waits for a grade."""

    positional = "character foe difficulty"
    example = "assess Mei Warden vs 12"

    foe: FoeRef
    difficulty: SetDifficulty | None = None
    secrecy: SetSecrecy = "open"
    hint: Hint = None

    def terms(self, play: Play) -> tuple[Element, Terms]:
        foe = play.table.standing(self.foe)
        foe.check_in_view()
        if self.difficulty is None and self.secrecy != "open":
            raise Malformed("A secret needs a difficulty: give it with the grade.")
        terms = {"difficulty": self.difficulty, "secrecy": self.secrecy, "hint": self.hint}
        return "water", {"assess": foe.id, **terms}


class FoeAttack(Command, tag="foe_attack"):
    """A foe attacks a character's Defense, and hits if it meets it."""

    access = Access.STORYTELLER
    rolls = True
    positional = "foe character element attack"
    example = "foe attack Warden Mei earth 2d8+3 damage 2"

    foe: FoeRef
    character: CharacterRef
    element: Element
    attack: Annotated[Name | Amount | None, doc("Dice or a number; the foe's own if left out")] = (
        None
    )
    damage: Annotated[Amount, doc("What a hit deals")] = 0
    dice: TypedDice = None

    def _attack(self, play: Play) -> tuple[Foe, Character, Expression]:
        foe, target = play.table.standing(self.foe), play.character(self.character)
        attack = foe.attack if self.attack is None else str(self.attack)
        if attack is None:
            raise Refusal(
                "no_attack", f"{foe.name} has no attack of its own: give dice or a number."
            )
        return foe, target, parse(attack, foe.circle, target.circle)

    def decide(self, play: Play) -> Events:
        foe, target, attack = self._attack(play)
        check_chosen(target, self.element)
        if not target.hidden:  # the foe's Turn would give a hidden target away
            yield from act(play, foe)
        dice = play.roll(attack.pool(), self.dice, secret=target.hidden)
        result, defense = attack.result(dice) + foe.fury, target.defense(self.element)
        outcome = hit_or_miss(result, defense)
        yield FoeAttacked(
            target.id,
            foe=foe.id,
            element=self.element,
            expression=attack.written(),
            pool=attack.pool(),
            dice=dice,
            dice_from=play.origin(self.dice),
            fury=foe.fury,
            result=result,
            defense=defense,
            outcome=outcome,
        )
        if outcome == "hit" and self.damage:
            yield from hurt(play, target, self.damage, None)

    def keep(self, play: Play, played: Iterable[Event]) -> Events:
        foe = None if play.is_hidden(self.character) else play.table.foes.get(self.foe)
        for event in act_again(play, foe, played):
            if isinstance(event, DamageTaken):
                target = play.character(event.character, even_retired=True)
                yield from hurt(play, target, event.amount, event.source)
            else:
                yield event

    def preview(self, play: Play) -> odds.Preview:
        foe, target, attack = self._attack(play)
        if foe.secretive and not play.sees_all:
            return odds.Preview(attack.pool(), None)
        defense = target.defense(self.element)
        results = odds.graded(attack.results(), lambda result: result + foe.fury)
        chances = odds.graded(results, lambda r: hit_or_miss(r, defense), ("hit", "miss"))
        return odds.Preview(
            attack.pool(), odds.written(chances), odds.written(results), (), defense
        )

    def reconsider(self, play: Play, record: Record) -> Iterable[Reconsidered]:
        foe, target, attack = self._attack(play)
        made, now = record.entry.first(FoeAttacked), attack_in(record)
        if not (made and now and attack.pool() == made.pool):
            return ()
        bonus, defense = attack.constant + foe.fury, target.defense(self.element)
        fixes: list[Command] = []
        # What the change does not touch stays as any correction has left it.
        if bonus not in (made.bonus(), now.bonus()):
            fixes.append(CorrectRoll(record.entry.number, "wrong_bonus", value=bonus))
            now = now.judged(bonus=bonus)
        if defense not in (made.defense, now.defense):
            fixes.append(CorrectRoll(record.entry.number, "wrong_difficulty", value=defense))
            now = now.judged(defense=defense)
        return [Reconsidered(WouldBe(target.id, now.pool, now.result, now.outcome), tuple(fixes))]
