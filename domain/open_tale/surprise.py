"""Unexpected encounters (4.2)."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from ..core import odds
from ..core.commands import Access, Command
from ..core.dice import TypedDice
from ..core.events import CharacterEvent, Events, Open
from ..core.names import Names
from ..core.refusals import Malformed
from ..core.values import doc
from .attempts import Several, figures, preview_each, throw_each
from .rolls import Rolled
from .state import Character
from .table import Play


class SurpriseRolled(Rolled, tag="surprise_rolled"):
    ambusher: bool

    def evolve(self, character: Character) -> Character:
        return replace(super().evolve(character), ambush=self.score if self.ambusher else None)

    def narrate(self, names: Names) -> str:
        act = "springs the ambush" if self.ambusher else "looks up"
        return f"{names[self.character]} {act}: {self.arithmetic()}."


class AmbushLapsed(CharacterEvent[Character], Open, tag="ambush_lapsed"):
    def evolve(self, character: Character) -> Character:
        return replace(character, ambush=None)

    def narrate(self, names: Names) -> str:
        return ""


class Surprise(Command, tag="surprise", kw_only=True):
    """An unexpected encounter: the ambushers roll for Dexterity, and the unaware for Perception."""

    access = Access.STORYTELLER
    rolls = True
    positional = "ambushers"
    aliases = ("ambush",)
    example = "surprise Rat, Ogre vs Bram, Cora"

    ambushers: Annotated[Several, Meta(min_length=1), doc("Those who appear out of the blue")]
    unaware: Annotated[Several, Meta(min_length=1), doc("Those who do not expect it", word="vs")]
    dice: Annotated[TypedDice, doc("Each one's faces in order, the ambushers first")] = None

    def _rolls(self, play: Play) -> list[Rolled]:
        ids = (*self.ambushers, *self.unaware)
        if len(set(ids)) < len(ids):
            raise Malformed("Name each character once, on one side of the encounter.")
        sides = {id: id in self.ambushers for id in ids}
        return [
            SurpriseRolled(
                **figures(play.character(id), "dexterity" if ambusher else "perception"),
                ambusher=ambusher,
            )
            for id, ambusher in sides.items()
        ]

    def decide(self, play: Play) -> Events:
        yield from throw_each(play, self._rolls(play), self.dice)

    def preview(self, play: Play) -> odds.Preview:
        return preview_each(self._rolls(play))
