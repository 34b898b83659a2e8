"""Creating, renaming, handing over, revealing and retiring a character, in any game."""

from typing import Annotated, Any, Generic, Self

from msgspec.structs import replace

from ..core import names as naming
from ..core.commands import Access, Command
from ..core.events import CharacterEvent, Events, Open
from ..core.names import Names
from ..core.play import Play
from ..core.refusals import Forbidden, Refusal, check_limit
from ..core.state import C, Character
from ..core.values import CharacterRef, MemberRef, Name, doc, read

MOST_CHARACTERS = 500


class Created(CharacterEvent[C], Generic[C]):
    """Each game's `character_created`."""

    introduces = True

    sheet: C

    def succeed(self, character: C | None) -> C:
        return self.sheet

    def creates(self) -> tuple[str, str]:
        return "character", self.character

    def for_table(self) -> Self:
        return replace(self, sheet=self.sheet.conceal())

    def narrate(self, names: Names) -> str:
        player = f", played by {names[self.sheet.player]}" if self.sheet.player else ""
        return f"{self.sheet.name} enters the story{', unseen' * self.sheet.hidden}{player}."


class CharacterRenamed(CharacterEvent[Character], Open, tag="character_renamed"):
    name: str
    was: str

    def evolve(self, character: Character) -> Character:
        return replace(character, name=self.name)

    def narrate(self, names: Names) -> str:
        return f"{self.was} is now called {self.name}."


class CharacterHandedOver(CharacterEvent[Character], Open, tag="character_handed_over"):
    player: str | None

    def evolve(self, character: Character) -> Character:
        return replace(character, player=self.player, npc=character.npc and not self.player)

    def narrate(self, names: Names) -> str:
        player = names[self.player] if self.player else "the Storyteller"
        return f"{names[self.character]} is now played by {player}."


class CharacterBound(CharacterEvent[Character], Open, tag="character_bound"):
    external_id: str | None

    def evolve(self, character: Character) -> Character:
        return replace(character, external_id=self.external_id)

    def narrate(self, names: Names) -> str:
        has = f"the external id {self.external_id}" if self.external_id else "no external id"
        return f"{names[self.character]} now has {has}."


class CharacterRetired(CharacterEvent[Character], Open, tag="character_retired"):
    def evolve(self, character: Character) -> Character:
        return replace(character, retired=True)

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} retires from the story."


class CharacterRevealed(CharacterEvent[Character], Open, tag="character_revealed"):
    permanent = True

    def evolve(self, character: Character) -> Character:
        return replace(character, hidden=False)

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} steps into view."


def _free_name(play: Play[Any, Any], name: str, *, hidden: bool, own: str = "") -> str:
    """A character's new name, refused if it is in use.

    Hidden characters are never compared, since a refusal would give them away.
    """
    rivals = (c.name for c in play.campaign.cast() if not (c.hidden or hidden or c.id == own))
    return naming.fresh(name, rivals)


def _check_unbound(
    play: Play[Any, Any], external_id: str | None, *, hidden: bool, own: str = ""
) -> None:
    """As with names, hidden characters are never compared."""
    for other in play.campaign.cast() if external_id and not hidden else ():
        if other.external_id == external_id and not (other.hidden or other.id == own):
            raise Refusal("name_taken", f"{other.name} has that external id already.")


def _check_player(play: Play[Any, Any], player: str | None, *, hidden: bool) -> None:
    member = play.campaign.facts.members.get(player or "")
    if player and not (member and member.role in ("player", "storyteller")):
        raise Refusal("not_a_player", "Only a player or a Storyteller can have a character.")
    if player and hidden:
        raise Refusal("hidden_character", "A hidden character cannot have a player.")


def reveal_character(play: Play[Any, Any], id: str) -> Events:
    character = play.character(id, even_retired=True)
    if not character.hidden:
        raise Refusal("nothing_hidden", f"{character.name} is not hidden.")
    _free_name(play, character.name, hidden=False)
    yield CharacterRevealed(id)


class CreateCharacter(Command, kw_only=True):
    """Each game's `create_character`."""

    access = Access.PLAYER
    positional = "name"
    aliases = ("create",)

    name: Name
    player: MemberRef | None = None
    npc: Annotated[bool, doc("One of the Storyteller's own", reserved=True)] = False
    hidden: Annotated[bool, doc("An NPC that the table does not know of", reserved=True)] = False
    external_id: Annotated[
        Name | None, doc("Such as its token's id in a VTT"), read("after_a_name")
    ] = None

    def permit(self, play: Play[Any, Any]) -> None:
        if self.player not in (None, play.sender.id):
            raise Forbidden("Only the Storyteller creates characters for others.")

    def identity(self, play: Play[Any, Any]) -> dict[str, Any]:
        """The new character's `Identity` fields."""
        # Counted apart, so that hitting the limit tells a player nothing of the hidden.
        alike = sum(c.hidden == self.hidden for c in play.campaign.cast())
        check_limit(alike + 1, MOST_CHARACTERS, "characters", "A campaign")
        name = _free_name(play, self.name, hidden=self.hidden)
        player = play.sender.id if play.sender.role == "player" else self.player
        _check_player(play, player, hidden=self.hidden)
        id = naming.slug(name)
        if self.hidden or not id or id in play.campaign.versions:
            id = play.new_id(name, hidden=self.hidden)
        id = play.kept_id("character", hidden=self.hidden) or id
        _check_unbound(play, self.external_id, hidden=self.hidden)
        kind = {"npc": self.npc or self.hidden, "hidden": self.hidden}
        return {"id": id, "name": name, "player": player, **kind, "external_id": self.external_id}


class RenameCharacter(Command, tag="rename_character"):
    """Give a character a new name. Its id stays."""

    access = Access.OWNER
    positional = "character name"
    aliases = ("rename",)
    example = 'rename Mei "Mei Lin"'

    character: CharacterRef
    name: Annotated[Name, doc("The new name", word="to")]

    def decide(self, play: Play[Character, Any]) -> Events:
        character = play.character(self.character)
        name = _free_name(play, self.name, hidden=character.hidden, own=character.id)
        yield CharacterRenamed(character.id, name, character.name)


class HandOver(Command, tag="hand_over"):
    """Give a character to another player or, with none named, to the Storyteller."""

    access = Access.STORYTELLER
    positional = "character player"
    example = "hand over Mei to Ana"

    character: CharacterRef
    player: Annotated[MemberRef | None, doc("The new player", word="to")] = None

    def decide(self, play: Play[Character, Any]) -> Events:
        _check_player(play, self.player, hidden=play.character(self.character).hidden)
        yield CharacterHandedOver(self.character, self.player)


class BindCharacter(Command, tag="bind_character"):
    """Give a character an external id, such as its token's in a VTT. With none, take it away."""

    access = Access.OWNER
    positional = "character external_id"
    example = 'bind character Mei "Actor.x7Kq"'

    character: CharacterRef
    external_id: Name | None = None

    def decide(self, play: Play[Character, Any]) -> Events:
        character = play.character(self.character, even_retired=True)
        _check_unbound(play, self.external_id, hidden=character.hidden, own=character.id)
        yield CharacterBound(character.id, self.external_id)


class RetireCharacter(Command, tag="retire_character"):
    """Take a character out of play. Its sheet and history stay."""

    access = Access.STORYTELLER
    positional = "character"
    aliases = ("retire",)
    example = "retire Mei"

    character: CharacterRef

    def decide(self, play: Play[Character, Any]) -> Events:
        yield CharacterRetired(play.character(self.character).id)
