"""Heroic Badges: a d4 on every roll of one turn."""

from msgspec.structs import replace

from ..core.commands import Effect
from ..core.events import CharacterEvent, Events, Open
from ..core.names import Names
from ..core.values import Reason
from ..core.words import aside
from .state import Character
from .table import Play


class BadgeGranted(CharacterEvent[Character], Open, tag="badge_granted"):
    reason: str | None

    def evolve(self, character: Character) -> Character:
        return replace(character, badge=True)

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} earns a Heroic Badge{aside(self.reason)}."


class BadgeLost(CharacterEvent[Character], Open, tag="badge_lost"):
    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} carries a Heroic Badge already, so a second is lost."


class BadgeSpent(CharacterEvent[Character], Open, tag="badge_spent"):
    """Outside the character's own turn in a combat, it serves one roll."""

    for_turn: bool

    def evolve(self, character: Character) -> Character:
        return replace(character, badge=False, heroic=self.for_turn)

    def narrate(self, names: Names) -> str:
        turn = " for this turn" if self.for_turn else ""
        return f"{names[self.character]} spends a Heroic Badge{turn}."


class HeroismEnded(CharacterEvent[Character], Open, tag="heroism_ended"):
    def evolve(self, character: Character) -> Character:
        return replace(character, heroic=False)

    def narrate(self, names: Names) -> str:
        return ""


def end_heroism(play: Play) -> Events:
    yield from (HeroismEnded(each.id) for each in play.campaign.cast() if each.heroic)


class GrantBadge(Effect, tag="grant_badge"):
    """Reward a character with a Heroic Badge. Nobody carries more than one."""

    positional = "character reason"
    aliases = ("badge",)
    example = "badge Bram because he held the door"

    reason: Reason = None

    def affect(self, play: Play, character: Character) -> Events:
        if character.badge:
            yield BadgeLost(character.id)
        else:
            yield BadgeGranted(character.id, self.reason)
