"""A character's Path, Grace, Lineage, Clan and description."""

from typing import Annotated, Literal, get_args

from msgspec.structs import replace

from ...core.commands import Access, Command
from ...core.events import CharacterEvent, Events, Open
from ...core.names import Names
from ...core.refusals import Malformed
from ...core.values import CharacterRef, Name, Text, doc, read
from ...core.words import sentence
from ..state import Character
from ..table import Play

Heading = Literal["path", "grace", "lineage", "clan", "description"]
BackgroundName = Annotated[Name | None, read("after_a_name")]
Description = Annotated[Text | None, read("after_a_name")]


class CharacterDescribed(CharacterEvent[Character], Open, tag="character_described"):
    """A heading with null is cleared."""

    words: dict[Heading, str | None]

    def evolve(self, character: Character) -> Character:
        return replace(character, background=replace(character.background, **self.words))

    def narrate(self, names: Names) -> str:
        told = (
            f"{heading.title()}: {words}" if words else f"no {heading.title()}"
            for heading, words in self.words.items()
        )
        return sentence(f"{names[self.character]} is described. {'; '.join(told)}")


def headings_in(command: Command) -> dict[Heading, str | None]:
    """The headings that a command fills."""
    given = {heading: getattr(command, heading) for heading in get_args(Heading)}
    return {heading: words for heading, words in given.items() if words}


class Describe(Command, tag="describe"):
    """Write a Path, a Grace, a Lineage, a Clan or a description on a sheet."""

    access = Access.OWNER
    positional = "character description"
    example = 'describe Mei path "Ember Monk" clan Heron'

    character: CharacterRef
    path: BackgroundName = None
    grace: BackgroundName = None
    lineage: BackgroundName = None
    clan: BackgroundName = None
    description: Description = None
    clear: Annotated[tuple[Heading, ...], doc("The headings to leave empty")] = ()

    def decide(self, play: Play) -> Events:
        words: dict[Heading, str | None] = dict.fromkeys(self.clear) | headings_in(self)
        if not words:
            raise Malformed("Give a path, a grace, a lineage, a clan or a description.")
        yield CharacterDescribed(play.character(self.character).id, words)
