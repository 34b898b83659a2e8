"""Counting Charge, foes' hits and damage again, as if each corrected roll had been made that way.

Nothing is decided again: every other roll keeps its outcome, and every spend and blow its size.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec.structs import replace

from ..common.adjust import Adjust
from ..common.characters import CharacterRetired, Created
from ..common.clock import SceneEnded
from ..core.entries import Entry
from ..core.events import Event
from ..core.refusals import Gone, Refusal
from ..core.state import Campaign
from ..core.window import Window
from .charge import ChargeGranted, ChargeSpent, FlourishChargeGained, GrantCharge
from .counters import CounterChanged, DamageTaken, by_house_rules, damage
from .foe_rolls import FoeAttacked, damage_of
from .foes import FoeCreated, FoeHit
from .groups import GroupFigures
from .growth.advancing import ChargeLimitRaised, LimitRaised
from .harm.healing import Healed
from .harm.track import WOUNDING
from .harm.wounds import WoundCalledFor
from .outcomes import succeeds
from .rolls import ChallengeRolled, Figures, RollRevealed
from .state import Character, Element
from .table import Play, Table

Graded = Figures | GroupFigures


class Tally:
    """One pass through the entries. Only Charge, counters and hits are right in its `campaign`."""

    def __init__(self, start: Campaign[Character, Table], outcomes: Mapping[int, Any]) -> None:
        self.campaign = start
        # By character and element, the entries that spent more Charge than there was.
        self.unpaid = defaultdict[tuple[str, Element], set[int]](set)
        # By character, the entries with a Wound that their lost Health no longer calls for.
        self.uncalled = defaultdict[str, set[int]](set)
        self._final = outcomes
        self._so_far: dict[int, Graded] = {}
        self._unrevealed: dict[int, int] = {}  # by roll, the entry that hid its outcome
        self._standard = set[tuple[int, str]]()  # Standard Results that can earn no Charge
        self._scene_ended = (start.clock.memo.scene_ended,)
        self._places: dict[int, tuple[int, ...]] = {}

    def add(self, entry: Entry) -> None:
        self._places[entry.number] = entry.place
        if isinstance(entry.played, Adjust):
            with suppress(Refusal):  # it set something that is not counted here
                self.campaign = entry.played.applied(self.campaign)
        for event in entry.played_events:
            for counted in self._as_if(entry, event):
                with suppress(Gone):
                    self.campaign = counted.apply(self.campaign)

    def _as_if(self, entry: Entry, event: Event) -> Iterator[Event]:
        characters, rules = self.campaign.characters, self.campaign.table.rules
        if (
            rules.no_charge_from_standard
            and isinstance(event, ChallengeRolled)
            and event.dice_from == "standard"
        ):
            self._standard.add((event.roll, event.character))
        match event:
            case Created() | CharacterRetired() | FoeCreated() | CounterChanged():
                yield event
            case Healed() | LimitRaised() | ChargeLimitRaised():
                yield event
            case SceneEnded():
                self._scene_ended = entry.place
                rested = {id: c if c.retired else c.rested() for id, c in characters.items()}
                self.campaign = replace(self.campaign, characters=rested)
            case ChargeSpent(character=id, element=element):
                if event.amount > characters[id].elements[element].charge:
                    self.unpaid[id, element].add(entry.number)
                yield event
            case ChargeGranted() if isinstance(entry.played, GrantCharge):
                yield replace(event, amount=entry.played.amount)  # as asked, before the limit
            case FoeAttacked() if self._final[entry.number] == "hit":
                yield self._damage(event.character, damage_of(entry))
            case DamageTaken() if not entry.first(FoeAttacked):
                yield self._damage(event.character, event.amount)
            case WoundCalledFor(character=id) if characters[id].harm() not in WOUNDING:
                self.uncalled[id].add(entry.number)
            case Figures() | GroupFigures() if event.outcome:
                yield from self._graded(entry, event)
            case RollRevealed():
                yield from self._revealed(entry, event.roll)
            case _:
                pass

    def _damage(self, id: str, amount: int) -> DamageTaken:
        taken = damage(self.campaign.characters[id], amount, None)
        return by_house_rules(self.campaign.table.rules, taken)

    def _graded(self, entry: Entry, event: Graded) -> Iterator[Event]:
        """A roll takes effect where it was first graded, with the outcome that it ends up with."""
        roll, is_first = event.roll, event.roll not in self._so_far
        self._so_far[roll] = event
        if not is_first:
            return
        if event.secrecy == "hidden_outcome":
            self._unrevealed[roll] = entry.number
        elif self._final[roll] == "flourish" and self._in_scene(roll):
            yield from self._gains(event)
        if isinstance(event, ChallengeRolled) and event.foe and succeeds(self._final[roll]):
            yield self._hit(entry, event.foe)

    def _hit(self, entry: Entry, id: str) -> FoeHit:
        """A hit that a mending has kept may count for more than one, or for none."""
        played, foe = entry.first(FoeHit), self.campaign.table.foes.get(id)
        if played and foe and played.amount != 1:
            return replace(played, amount=1).as_played(foe)
        return FoeHit(id, 1, defeated=False, secret=False)

    def _revealed(self, entry: Entry, roll: int) -> Iterator[Event]:
        if roll in self._unrevealed:
            if entry.number < self._unrevealed[roll]:  # it revealed a grade that is now amended
                return
            del self._unrevealed[roll]
            # Once its Scene is over, a correction after the reveal leaves Charge alone.
            graded = self._so_far[roll]
            outcome = self._final[roll] if self._in_scene(roll) else graded.outcome
            if outcome == "flourish":
                yield from self._gains(graded)
        elif roll not in self._so_far and roll not in self._places:
            yield from (event for event in entry.events if isinstance(event, FlourishChargeGained))

    def _in_scene(self, roll: int) -> bool:
        return self._places.get(roll, (roll,)) > self._scene_ended

    def _gains(self, event: Graded) -> Iterator[Event]:
        parts = event.parts if isinstance(event, GroupFigures) else {event.character: event.roll}
        for id, roll in parts.items():
            if (roll, id) not in self._standard:
                yield FlourishChargeGained(id, event.element, event.roll)


class Recount(NamedTuple):
    """The count without the correction that is being made, and with it."""

    was: Tally
    now: Tally


def recount(play: Play, rolls: Iterable[int]) -> Recount:
    """Count from the first of these rolls, or from any earlier one that was mended since."""
    history = play.history
    first = min(Window.start_for(history, roll) for roll in rolls)
    window = Window(history, first, play.entry - 1)
    entries = [entry for entry in window.standing() if not entry.is_void]
    counts = [
        Tally(window.start, _outcomes(each)) for each in (entries, [*entries, play.so_far().entry])
    ]
    for count in counts:
        for entry in entries:
            count.add(entry)
    return Recount(*counts)


def _outcomes(entries: Sequence[Entry]) -> dict[int, str]:
    """By the entry of each roll, the last outcome that it was given."""
    verdicts = ((e, x.verdict()) for e in entries for x in e.events if not x.permanent)
    return {v.of or entry.number: v.outcome for entry, v in verdicts if v and v.outcome}
