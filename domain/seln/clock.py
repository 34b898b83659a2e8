"""What runs out, and what comes back, when a Scene or a Session ends."""

from collections.abc import Iterable

from msgspec.structs import replace

from ..common.calls import CallClosed
from ..core.events import CharacterEvent, Event, Events, Open
from ..core.names import Names
from ..core.state import oldest_first
from ..core.words import listed
from .chains.building import ChainEnded
from .encounters.expiry import Expiry, bearers, expire
from .encounters.rounds import EncounterEnded
from .foes import FoeDismissed
from .state import Character, Element
from .table import Play


class CharacterRested(CharacterEvent[Character], Open, tag="character_rested"):
    """The elements that the Scene's end touches, by what it does to them."""

    boosts_expired: tuple[Element, ...]
    bonus_ki_expired: tuple[Element, ...]
    aid_expired: tuple[Element, ...]
    breaks_eased: tuple[Element, ...]
    charge_refilled: tuple[Element, ...]
    aura_refilled: bool

    def evolve(self, character: Character) -> Character:
        return character.rested()

    def narrate(self, names: Names) -> str:
        changes = {
            "Boosts expire": self.boosts_expired,
            "Bonus Ki expire": self.bonus_ki_expired,
            "Aid lapses": self.aid_expired,
            "Breaks ease": self.breaks_eased,
            "Charge refills": self.charge_refilled,
        }
        told = [f"{what} in {listed(map(str.title, at))}" for what, at in changes.items() if at]
        if self.aura_refilled:
            told.append("Aura refills")
        return f"{names[self.character]}: {'; '.join(told)}."


class CompensationKiExpired(CharacterEvent[Character], Open, tag="compensation_ki_expired"):
    ki: int
    carried: int

    def evolve(self, character: Character) -> Character:
        left = max(0, character.compensation_ki - self.ki)
        return replace(character, compensation_ki=left, compensation_ki_carried=left)

    def narrate(self, names: Names) -> str:
        fates = {"loses": self.ki, "carries over": self.carried}
        told = (f"{fate} {count}" for fate, count in fates.items() if count)
        return f"{names[self.character]} {listed(told)} Compensation Ki."


def _end_what_is_timed(play: Play) -> Events:
    if play.table.encounter:
        yield EncounterEnded()
    yield from [ChainEnded(chain.id, chain.name) for chain in oldest_first(play.table.chains)]
    for bearer in bearers(play):
        yield from expire(bearer, lambda timed: timed.expires)


def keep_scene_end(play: Play, played: Iterable[Event]) -> Events:
    """What is timed ends anew. The rest stands as played, as it does in release 1.0's voids."""
    yield from _end_what_is_timed(play)
    yield from (e for e in played if not isinstance(e, EncounterEnded | ChainEnded | Expiry))


def end_scene(play: Play) -> Events:
    yield from _end_what_is_timed(play)
    for character in play.characters():
        elements = character.elements.items()
        event = CharacterRested(
            character.id,
            boosts_expired=tuple(element for element, ki in elements if ki.boosts),
            bonus_ki_expired=tuple(element for element, ki in elements if ki.bonus_ki),
            aid_expired=tuple(element for element, ki in elements if ki.aid),
            breaks_eased=tuple(element for element, ki in elements if ki.breaks),
            charge_refilled=tuple(e for e, ki in elements if ki.charge < ki.charge_limit),
            aura_refilled=character.counters["aura"] < character.aura_limit,
        )
        if character.rested() != character:
            yield event
    for call in play.table.open_calls():
        if not call.mandatory:
            yield CallClosed(call.call, "lapsed")
    for id in sorted(play.table.foes):
        if (foe := play.table.foes[id]).defeated:
            yield FoeDismissed(id, secret=foe.hidden)


def end_session(play: Play) -> Events:
    lasts_two = play.table.rules.compensation_ki_sessions == 2
    for character in play.characters():
        if held := character.compensation_ki:
            expired = min(held, character.compensation_ki_carried) if lasts_two else held
            yield CompensationKiExpired(character.id, expired, held - expired)
