"""Taking a character from one campaign to another, as a document."""

import hashlib
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self, cast

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from ..core.commands import Access, Command
from ..core.events import CharacterEvent, Event, Events, Open
from ..core.names import Names
from ..core.names import key as name_key
from ..core.play import Play
from ..core.refusals import Refusal
from ..core.state import Character, Identity
from ..core.validation_messages import find_fault
from ..core.values import END, EntryRef, MemberRef, Name, Text, Value, doc, plain, without
from .characters import CreateCharacter, Created

MOST_KEYS = 200
FORMAT, VERSION = "kiledger-character", 1
# Who they are is settled on arrival, and the other two are about the old campaign's entries.
LEFT_OUT = *Identity.__struct_fields__, "memo", "call"

Hash = Annotated[str, Meta(pattern=f"^[0-9a-f]{{64}}{END}", description="64 hex digits")]


class CharacterDocument(Value):
    """A character at one entry of a campaign. `sheet` is for reading, and `values` are imported.

    With a null `checksum`, it may have been changed by hand.
    """

    format: Literal["kiledger-character"]
    version: Literal[1]
    system: Name
    campaign: Name
    entry: EntryRef
    hash: Hash
    view: Literal["storyteller", "table"]
    sheet: dict[str, Any]
    values: dict[str, Any]
    checksum: Hash | None

    def summed(self) -> Self:
        """With the checksum that it should have, however its JSON has been laid out."""
        summed = plain(replace(self, sheet=without(self.sheet, "player"), checksum=None))
        digest = hashlib.sha256(msgspec.json.encode(summed, order="sorted")).hexdigest()
        return replace(self, checksum=digest)


class _Traveller(msgspec.Struct):
    """What is read of a document's `sheet`."""

    name: Name
    npc: bool
    hidden: bool


class CharacterImported(CharacterEvent[Character], Open, tag="character_imported"):
    """Where the character came from, as its document had it."""

    source: str
    source_entry: int
    source_hash: str

    def narrate(self, names: Names) -> str:
        where = f"campaign {self.source}, as of its entry {self.source_entry}"
        return f"{names[self.character]} comes from {where}."


def _damaged(why: str) -> Refusal:
    return Refusal("bad_document", f"That character cannot be imported. {why}")


def _read(value: Any, kind: Any, *place: str) -> Any:
    try:
        return msgspec.convert(value, kind, str_keys=True)
    except msgspec.ValidationError:
        fault = find_fault(value, kind, str_keys=True)
        raise _damaged(replace(fault, path=(*place, *fault.path)).sentence()) from None


def _document(given: Any, system: str) -> CharacterDocument:
    head = cast("dict[str, Any]", given) if isinstance(given, dict) else {}
    if head.get("format") != FORMAT:
        from_a_file = " A file goes after kiledger import-character." * isinstance(given, str)
        raise _damaged(f"It is not the document that exporting a character gives.{from_a_file}")
    if type(version := head.get("version")) is int and version > VERSION:
        raise Refusal("later_format", "That character was exported by a later release: upgrade.")
    document: CharacterDocument = _read(given, CharacterDocument)
    if document.system != system:
        detail = f"That character is of the game {document.system}, and this is {system}."
        raise Refusal("wrong_game", detail)
    if document.checksum not in (None, document.summed().checksum):
        on_purpose = "If you changed its values on purpose, set its checksum to null."
        raise _damaged(f"It has changed since it was exported: export it again. {on_purpose}")
    return document


def _texts(value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, Any, tuple[str, ...]]]:
    """Each key and text, with the type that it must fit: a sheet's own types take any string."""
    if isinstance(value, dict):
        named = cast("dict[str, Any]", value)
        if len({*map(name_key, named)}) < len(named) or len(named) > MOST_KEYS:
            raise _damaged(f"Its {path[-1]} have one name twice, or over {MOST_KEYS} of them.")
        for key, item in named.items():
            yield key, Name, (*path, "a key")
            yield from _texts(item, (*path, key))
    elif isinstance(value, list):
        for item in cast("list[Any]", value):
            yield from _texts(item, path)
    elif value and isinstance(value, str):
        yield value, Text, path


class ImportCharacter(Command, tag="import_character"):
    """Bring in a character that was exported from another campaign of this game."""

    access = Access.STORYTELLER
    positional = "document"
    example = '{"type": "import_character", "document": {}, "name": "Mei Lin"}'

    document: Annotated[Any, Meta(description="The JSON that exporting a character gives")]
    name: Annotated[Name | None, doc("Another name for them")] = None
    player: MemberRef | None = None

    def as_recorded(self) -> Self:
        """Without the name of their old player, who may yet ask to be forgotten."""
        match self.document:
            case {"sheet": {"player": _, **sheet}}:  # pyright: ignore[reportUnknownVariableType]
                return replace(self, document={**self.document, "sheet": sheet})
            case _:
                return self

    def decide(self, play: Play[Any, Any]) -> Events:
        document = _document(self.document, play.game.system)
        was: _Traveller = _read(document.sheet, _Traveller, "sheet")
        npc, hidden = (was.npc, was.hidden) if self.player is None else (False, False)
        new = CreateCharacter(
            name=self.name or was.name, player=self.player, npc=npc, hidden=hidden
        )
        character = _checked(document.values, new.identity(play), play.game.character)
        if document.view == "table" and character.is_concealed():
            raise _damaged("It lacks what was kept from the table: a Storyteller must export it.")
        yield _creation(play)(character.id, character)
        yield CharacterImported(character.id, document.campaign, document.entry, document.hash)


def _checked(values: dict[str, Any], identity: dict[str, Any], kind: type[Character]) -> Character:
    for text, limits, path in _texts(values, ("values",)):
        _read(text, limits, *path)
    if stray := next((name for name in LEFT_OUT if name in values), None):
        raise _damaged(f"Its values cannot include {stray}.")
    character: Character = _read(values | identity, kind, "values")
    try:
        character.check()
        character = character.carried()
        plain((character.sheet(), character.conceal().sheet()))
    except Refusal as refusal:
        raise _damaged(refusal.detail) from None
    except LookupError:  # a game's check need not say which keys its mappings must have
        raise _damaged("Its values are not all there.") from None
    return character


def _creation(play: Play[Any, Any]) -> type[Created[Any]]:
    for kind in play.game.declared(Event).values():
        if issubclass(kind, Created):
            return cast("type[Created[Any]]", kind)
    raise Refusal("wrong_game", f"{play.game.title} has no characters.")
