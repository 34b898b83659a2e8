from typing import Annotated

from kiledger.game import CreateCharacter, Created, Events, doc

from .state import Character, Nerve
from .table import Play


class CharacterCreated(Created[Character], tag="character_created"):
    pass


class Create(CreateCharacter, tag="create_character", kw_only=True):
    """Make a character."""

    example = "create Ida nerve 4"

    nerve: Annotated[Nerve, doc("The highest face that they can stand")]

    def decide(self, play: Play) -> Events:
        character = Character(**self.identity(play), nerve=self.nerve)
        yield CharacterCreated(character.id, character)
