"""What a roll does to a Restraint, at first and again when the roll is corrected."""

from collections.abc import Generator, Iterable
from typing import Any, Self

from msgspec.structs import replace

from ...common.characters import CharacterRetired
from ...common.clock import SceneEnded
from ...common.void import Void
from ...core.commands import Command
from ...core.dice import Faces
from ...core.entries import LeftStanding, Record
from ...core.events import CharacterEvent, Event, Events, Open
from ...core.names import Names
from ...core.refusals import Gone
from ...core.state import Campaign
from ...core.values import MOST, without
from ...core.window import Window
from ...core.words import moved
from ..consequences import TooLate
from ..encounters.durations import set_duration
from ..encounters.rounds import EncounterEnded, RoundStarted
from ..encounters.turns import TurnStarted
from ..foe_rolls import FoeAttacked
from ..rolls import ChallengeRolled
from ..state import Character, Condition, Timed
from ..table import Play
from .healing import Downtime, DowntimePassed, SeverityEased
from .wounds import SeverityRolled, roll_severity


class RestraintEarned(Event, tag="restraint_earned"):
    """Notice that the Restraint in this entry was worked out from the roll in entry `roll`."""

    roll: int
    secret: bool

    def concerns(self) -> Iterable[int]:
        return (self.roll,)

    def for_table(self) -> Self | None:
        return None if self.secret else self

    def narrate(self, names: Names) -> str:
        return f"That is from the roll in entry {self.roll}."


class RestraintLeft(LeftStanding, tag="restraint_left"):
    """The Restraint in entry `left` stands, though its roll has been corrected."""

    left: int
    secret: bool

    def left_entry(self) -> int:
        return self.left

    def remedy(self) -> Command:
        return Void(self.left)

    def for_table(self) -> Self | None:
        return None if self.secret else self

    def narrate(self, names: Names) -> str:
        told = f"The Restraint in entry {self.left} stands as the old figures made it"
        return f"{told}: void {self.left}, and restrain again if it still holds."


class RestraintTested(CharacterEvent[Character], Open, tag="restraint_tested"):
    """An ally's roll moves a Restraint's Severity by `amount`. `met` is the Restraint as it was."""

    condition: str
    roll: int
    amount: int
    met: Condition
    destroyed: bool
    restored: bool = False

    def check_keepable(self, campaign: Campaign[Character, Any]) -> None:
        character = campaign.characters.get(self.character)
        if character and not self.restored and self.condition not in character.conditions:
            raise Gone("gone", f"{character.name} has no {self.condition}.")

    def evolve(self, character: Character) -> Character:
        conditions = character.conditions
        if self.destroyed:
            return replace(character, conditions=without(conditions, self.condition))
        held = replace(self.met, severity=0) if self.restored else conditions.get(self.condition)
        if held is None:
            return character
        tested = replace(held, severity=max(0, min(MOST, held.severity + self.amount)))
        return replace(character, conditions={**conditions, self.condition: tested})

    def concerns(self) -> Iterable[int]:
        return (self.roll,)

    def narrate(self, names: Names) -> str:
        who = names[self.character]
        if self.destroyed:
            return f"{who} is free of {self.condition}."
        if self.restored:
            return f"{who}'s {self.condition} holds after all, at Severity {self.amount}."
        change = f"goes {moved(self.amount)} in Severity" if self.amount else "holds"
        return f"{who}'s {self.condition} {change}."


def strain(
    play: Play,
    roll: ChallengeRolled,
    met: Condition,
    typed: Faces | None = None,
    rolled: SeverityRolled | None = None,
) -> Generator[Event, None, int]:
    """What an outcome does to a Restraint's Severity. The Cd6 are thrown only if they count."""
    if roll.outcome == "flourish":
        return -met.severity
    if roll.outcome == "failure":
        return 0
    if rolled is None:
        pool = (6,) * play.character(roll.character, even_retired=True).circle
        yield (rolled := roll_severity(play, roll.character, pool, typed))
    return rolled.severity if roll.outcome == "disaster" else -min(rolled.severity, met.severity)


def follow_restraints(
    play: Play,
    record: Record,
    was: ChallengeRolled | FoeAttacked,
    now: ChallengeRolled | FoeAttacked,
) -> Events:
    """After a correction, name the Restraints that the roll put on, and redo what it did to one."""
    if (was.result, was.verdict().basis[-1]) != (now.result, now.verdict().basis[-1]):
        for entry in record.sequels:
            if earned := entry.first(RestraintEarned):
                yield RestraintLeft(entry.number, earned.secret)
    tests = list(record.events(RestraintTested))
    if tests and isinstance(now, ChallengeRolled) and now.outcome != was.outcome:
        yield from _test_again(play, record, now, tests)


def _test_again(
    play: Play, record: Record, roll: ChallengeRolled, tests: list[RestraintTested]
) -> Events:
    last = tests[-1]
    held = play.character(last.character, even_retired=True).conditions.get(last.condition)
    if last.destroyed != (held is None) or (held and held.difficulty != last.met.difficulty):
        yield TooLate("That Restraint has ended since, so it stays as it is.", secret=False)
        return
    thrown = (entry.first(SeverityRolled) for entry in (record.entry, *record.corrections()))
    due = yield from strain(play, roll, last.met, rolled=next(filter(None, thrown), None))
    left = held.severity if held else 0
    amount = due - sum(test.amount for test in tests)
    loosened = roll.outcome == "success" or amount < 0  # other rolls may have done the rest
    destroyed = roll.outcome == "flourish" or (loosened and left + amount <= 0)
    amount = -left if destroyed else max(-left, amount)
    test = replace(last, amount=amount, destroyed=destroyed, restored=not (held or destroyed))
    yield from allowing_for_time(play, test)


def allowing_for_time(play: Play, test: RestraintTested) -> Events:
    """A correction's test. A Restraint that it restores is as the time since would have left it."""
    if not test.restored:
        yield test
        return
    timed, eased = _time_since(play, test)
    if timed is None or (eased and eased >= test.amount):
        yield TooLate("That Restraint would have ended by now, so it stays gone.", secret=False)
        return
    yield test
    if eased:
        yield SeverityEased(test.character, test.condition, eased, test.amount - eased, "Downtime")
    yield from set_duration(test.character, "conditions", test.condition, timed)


def _time_since(play: Play, test: RestraintTested) -> tuple[Timed | None, int]:
    """How long the Restraint has left, if at all, and the Severity that Downtime would have taken
    off while it was gone.
    """
    place = play.history.entry(test.roll).place
    timed = Timed(rounds=test.met.rounds, until=test.met.until)
    entries = Window(play.history, place[0], play.entry - 1).standing()
    gone, eased = False, 0
    for entry, event in ((e, x) for e in entries if e.place >= place for x in e.played_events):
        match event:
            case RestraintTested() if event.roll == test.roll:
                gone, eased = event.destroyed, eased if event.destroyed else 0
            case DowntimePassed() if gone and isinstance(entry.played, Downtime):
                eased += entry.played.eases(test.character)
            case RoundStarted() if timed.rounds == 1:
                return None, eased
            case RoundStarted() if timed.rounds:
                timed = Timed(rounds=timed.rounds - 1)
            case TurnStarted() if event.who == test.character and timed.until == "next_turn":
                return None, eased
            case EncounterEnded() if timed.ends_with_encounter:
                return None, eased
            case SceneEnded() if timed.expires:
                return None, eased
            case CharacterRetired() if event.character == test.character:
                break
            case _:
                pass
    return timed, eased
