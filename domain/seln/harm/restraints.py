"""Putting a Restraint on, and an ally's try at getting it off."""

from typing import Annotated, NamedTuple

from msgspec.structs import asdict, replace

from ...core.commands import Access, Command
from ...core.dice import TypedDice, fit
from ...core.events import Events
from ...core.names import Names
from ...core.refusals import Malformed, Refusal
from ...core.values import MOST, Amount, CharacterRef, EntryRef, Name, doc
from ..attempts import Penalty, SoloChallenge, Terms
from ..conditions import (
    ConditionName,
    check_room,
    condition_called,
    renumbered,
    unused_name,
    with_numbered,
)
from ..elements import ElementEvent
from ..encounters.durations import Lasts, Rounds, duration, set_duration
from ..foe_rolls import attack_in
from ..outcomes import succeeds
from ..rolls import ChallengeRolled, roll_in
from ..state import Character, Condition, Difficulty, Element
from ..table import ActorRef, Foe, FoeCondition, Play
from .aftermath import RestraintEarned, RestraintTested, strain
from .foe_conditions import FoeConditionSet


class Restrained(ElementEvent, tag="restrained"):
    condition: str
    severity: int
    difficulty: int

    def evolve(self, character: Character) -> Character:
        restraint = Condition(self.severity, {}, {}, binds=self.element, difficulty=self.difficulty)
        return with_numbered(character, self.condition, restraint)

    def upshot(self, names: Names) -> str:
        return f"{names[self.character]}'s {self.condition}"  # later lines go by that name

    def narrate(self, names: Names) -> str:
        terms = f"Difficulty {self.difficulty}, Severity {self.severity}"
        return f"{self.whose(names)} Chakra are bound by {self.condition} ({terms})."


class FoeRestrained(FoeConditionSet, tag="foe_restrained"):
    """As on a character, an earlier Restraint that has come by its name is renumbered."""

    def amend(self, foe: Foe) -> Foe:
        moved = {self.condition: renumbered(self.condition, foe.conditions)}
        others = {moved.get(name, name): held for name, held in foe.conditions.items()}
        return super().amend(replace(foe, conditions=others))

    def upshot(self, names: Names) -> str:
        return f"{names[self.foe]}'s {self.condition}"  # later lines go by that name


class _Blow(NamedTuple):
    """A Result and, for an attack, whom it was aimed at and the Defense that it had to meet."""

    result: int
    element: Element | None = None
    target: str | None = None
    defense: int | None = None


class Restrain(Command, tag="restrain"):
    """Bind every Chakra of one element, with a Result that meets that element's Defense."""

    access = Access.STORYTELLER
    positional = "who element"
    example = "restrain Mei earth entry 12 severity 10"

    who: Annotated[ActorRef | None, doc("The attack's target, if left out")] = None
    element: Annotated[Element | None, doc("The roll's, if left out")] = None
    entry: Annotated[EntryRef | None, doc("The roll that puts it on")] = None
    result: Annotated[Difficulty | None, doc("A Result that nobody rolled, as a trap's")] = None
    severity: Annotated[Amount, doc("Its base. The excess over the Defense is added")] = 0
    name: Annotated[Name | None, doc("Such as Earth Restraint, if left out", word="called")] = None
    rounds: Rounds = None
    until: Lasts = None

    def decide(self, play: Play) -> Events:
        blow = self._blow(play)
        who, element = self.who or blow.target, self.element or blow.element
        if not (who and element):
            raise Malformed("Say who is restrained, and in which element.")
        target = play.table.standing(who) if who in play.table.foes else play.character(who)
        aimed = (who, element) == (blow.target, blow.element)
        defense = blow.defense if aimed else target.defense(element)
        excess = _excess(target, element, blow.result, defense)
        timed = duration(self.rounds, self.until)
        check_room(target.conditions, target.name)
        name = unused_name(self.name or f"{element.title()} Restraint", target.conditions)
        severity, difficulty = min(MOST, self.severity + excess), min(MOST, max(1, blow.result))
        if isinstance(target, Foe):
            yield FoeRestrained.on(
                target, name, FoeCondition(severity, element, difficulty, **asdict(timed))
            )
        else:
            yield Restrained(who, element, name, severity, difficulty)
            yield from set_duration(who, "conditions", name, timed)
        if self.entry:
            yield RestraintEarned(self.entry, secret=target.hidden)

    def _blow(self, play: Play) -> _Blow:
        if self.result and not self.entry:
            return _Blow(self.result)
        if self.result or not self.entry:
            raise Malformed("Give the entry of the roll that puts it on, or else a result.")
        record = play.recall(self.entry)
        if any(throw.secret for throw in record.entry.throws) or record.entry.sealed:
            detail = f"Entry {self.entry} is secret, and this would tell it: give a result instead."
            raise Refusal("secret_roll", detail)
        if attack := attack_in(record):
            return _Blow(attack.result, attack.element, attack.character, attack.defense)
        roll = roll_in(record, None)
        return _Blow(roll.result, roll.element, roll.foe, roll.difficulty)


def _excess(target: Character | Foe, element: Element, result: int, defense: int | None) -> int:
    if defense is None:
        raise Refusal("not_a_success", f"{element.title()} is ineffective on {target.name}.")
    if result < defense:
        detail = f"{result} does not meet {target.name}'s {element.title()} Defense of {defense}."
        raise Refusal("not_a_success", detail)
    return result - defense


class FreeAlly(SoloChallenge, tag="free_ally", kw_only=True):
    """Challenge the Difficulty of an ally's Restraint, to loosen it or destroy it."""

    positional = "character target condition element"
    aliases = ("free",)
    example = "free Tao Mei"

    target: Annotated[CharacterRef, doc("Who is restrained")]
    condition: Annotated[ConditionName | None, doc("Which Restraint, if they have several")] = None
    element: Annotated[Element | None, doc("The one that it binds, if left out")] = None
    penalty: Penalty = 0
    severity_dice: Annotated[TypedDice, doc("The Cd6, if they were thrown at the table")] = None

    def _restraint(self, play: Play) -> tuple[str, Condition]:
        ally, target = play.in_view(self.character), play.in_view(self.target)
        held = {name: each for name, each in target.conditions.items() if each.binds}
        if ally is target:
            raise Refusal("own_restraint", f"{ally.name} needs an ally to get free.")
        if not held:
            raise Refusal("not_restrained", f"{target.name} has no Restraint.")
        if len(held) > 1 and not self.condition:
            raise Malformed(f"Say which Restraint: {' or '.join(sorted(held))}.")
        if self.severity_dice is not None:
            fit((6,) * ally.circle, self.severity_dice)
        typed = self.condition
        name = condition_called(typed, held, "Restraint") if typed else next(iter(held))
        return name, held[name]

    def terms(self, play: Play) -> tuple[Element, Terms]:
        _, restraint = self._restraint(play)
        element = self.element or restraint.binds
        assert element
        return element, {
            "difficulty": (restraint.difficulty or 1) + self.penalty,
            "penalty": self.penalty,
            "label": f"free {play.character(self.target).name}",
        }

    def conclude(self, play: Play, roll: ChallengeRolled) -> Events:
        yield from super().conclude(play, roll)
        name, met = self._restraint(play)
        amount = yield from strain(play, roll, met, self.severity_dice)
        destroyed = succeeds(roll.outcome) and met.severity + amount <= 0
        yield RestraintTested(self.target, name, play.entry, amount, met, destroyed)
