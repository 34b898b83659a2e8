"""Correcting a foe's attack: its dice, its bonus, or the Defense that it had to meet."""

from typing import Self

from ..common.void import Void
from ..core.commands import Command
from ..core.entries import LeftStanding, Record, campaign_before
from ..core.events import CharacterEvent, Events
from ..core.names import Names
from ..core.refusals import Refusal
from .counters import DamageRecounted
from .foe_rolls import FoeAttackCorrected, FoeAttacked, damage_of
from .harm.track import harm_changed
from .recounts import recount
from .remedies import SHIFTS, Mistake
from .state import Character, Vital
from .table import Play

MISTAKES = (
    "wrong_difficulty",
    "missed_break",
    "incorrect_break",
    "wrong_dice",
    "wrong_bonus",
    "missed_bonus",
)


class WoundLeft(CharacterEvent[Character], LeftStanding, tag="wound_left"):
    """The Wound in entry `left` stands, though the lost Health that called for it is given back."""

    left: int
    secret: bool

    def left_entry(self) -> int:
        return self.left

    def remedy(self) -> Command:
        return Void(self.left)

    def for_table(self) -> Self | None:
        return None if self.secret else self

    def narrate(self, names: Names) -> str:
        what = f"{names[self.character]}'s Wound in entry {self.left}"
        return f"{what} is no longer called for: to take it back, void {self.left}."


def check_mistake(mistake: Mistake) -> None:
    if mistake not in MISTAKES:
        detail = (
            "A foe's attack is corrected for its wrong dice or wrong bonus; or for a missed or "
            "incorrect Break in the Defense, or for wrong difficulty with the right Defense."
        )
        raise Refusal("not_for_an_attack", detail)


def with_breaks(play: Play, record: Record, attack: FoeAttacked, more: int) -> FoeAttacked:
    """A Defense is a Standard Result, so it is worked out again from the sheet of that time."""
    sheets = campaign_before(play.history, record.entry).characters
    character = sheets.get(attack.character) or play.character(attack.character, even_retired=True)
    made = record.entry.first(FoeAttacked)
    if made and made.defense != character.defense(attack.element):
        detail = (
            f"{character.name}'s sheet of that time has been mended, and the attack kept as played."
            " Correct it for wrong difficulty, with the right Defense."
        )
        raise Refusal("not_for_an_attack", detail)
    breaks = character.elements[attack.element].breaks
    breaks += sum(event.breaks for event in record.events(FoeAttackCorrected))
    was, now = (
        character.change(attack.element, breaks=count).defense(attack.element)
        for count in (breaks, breaks + more)
    )
    return attack.judged(defense=max(0, attack.defense + now - was))


def breaks_added(mistake: Mistake, count: int) -> int:
    return -SHIFTS.get(mistake, 0) * count


def follow_damage(play: Play, record: Record, character: str) -> Events:
    """The damage that a correction deals or takes back, with later blows counted again."""
    if not damage_of(record.entry):
        return
    counts = recount(play, [record.entry.number])
    was, now = (count.campaign.characters[character] for count in counts)
    before = play.character(character, even_retired=True)

    def change(counter: Vital) -> int:
        held, due = before.counters[counter], now.counters[counter]
        most = max(before.limit(counter), held, due)  # a counter may have been put over its limit
        return max(0, min(most, held + due - was.counters[counter])) - held

    yield DamageRecounted(character, record.entry.number, change("aura"), change("health"))
    yield from harm_changed(play, before, by_damage=True)
    for number in sorted(counts.now.uncalled[character] - counts.was.uncalled[character]):
        yield WoundLeft(character, number, character in play.history.entry(number).unseen)
