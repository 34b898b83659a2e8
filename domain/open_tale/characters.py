"""Making a character, its growth and its equipment."""

from typing import Annotated

from msgspec.structs import replace

from ..common.characters import CreateCharacter, Created
from ..core.commands import Access, Command
from ..core.events import CharacterEvent, Events, Open
from ..core.names import Names, pick, same, tidy
from ..core.refusals import Refusal, check_limit
from ..core.values import CharacterRef, Name, Signed, doc, without
from ..core.words import aside, listed
from .state import ATTRIBUTES, HIGHEST, Attribute, Character, Item, Rank
from .table import Play

MOST_ITEMS = 50


class CharacterCreated(Created[Character], tag="character_created"):
    def narrate(self, names: Names) -> str:
        sheet = self.sheet
        raised = (f"{name.title()} {rank}" for name, rank in sheet.attributes.items() if rank > 1)
        told = f"Level {sheet.level}, Health {sheet.health}, Defense {sheet.guard('defense')}"
        return f"{super().narrate(names)} {told}{aside(listed(raised))}."


class LevelGained(CharacterEvent[Character], Open, tag="level_gained"):
    level: int

    def evolve(self, character: Character) -> Character:
        return character.change(level=min(HIGHEST, character.level + 1))

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} reaches Level {self.level}."


class AttributeSet(CharacterEvent[Character], Open, tag="attribute_set"):
    attribute: Attribute
    value: int

    def evolve(self, character: Character) -> Character:
        return character.change(attributes={**character.attributes, self.attribute: self.value})

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]}'s {self.attribute.title()} is now {self.value}."


class ItemEquipped(CharacterEvent[Character], Open, tag="item_equipped"):
    item: str
    attack_power: int
    magical_power: int

    def evolve(self, character: Character) -> Character:
        item = Item(self.attack_power, self.magical_power)
        return replace(character, equipment={**character.equipment, self.item: item})

    def narrate(self, names: Names) -> str:
        powers = (("Attack", self.attack_power), ("Magical", self.magical_power))
        adds = listed(f"{value:+} {power} Power" for power, value in powers if value)
        return f"{names[self.character]} takes up {self.item}{aside(adds)}."


class ItemUnequipped(CharacterEvent[Character], Open, tag="item_unequipped"):
    item: str

    def evolve(self, character: Character) -> Character:
        return replace(character, equipment=without(character.equipment, self.item))

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} gives up {self.item}."


class Create(CreateCharacter, tag="create_character", kw_only=True):
    """Make a character, at full Health."""

    example = "create Bram attributes strength 4 dexterity 2 vitality 3"

    level: Annotated[Rank, doc("1 to 9")] = 1
    attributes: Annotated[dict[Attribute, Rank], doc("Each is 1 to 9, and 1 if left out")] = {}

    def decide(self, play: Play) -> Events:
        attributes: dict[Attribute, int] = {a: self.attributes.get(a, 1) for a in ATTRIBUTES}
        new = Character(**self.identity(play), level=self.level, attributes=attributes, health=0)
        yield CharacterCreated(new.id, replace(new, health=new.max_health))


class OnOwn(Command):
    access = Access.OWNER

    character: CharacterRef


class LevelUp(OnOwn, tag="level_up"):
    """Gain a Level, which raises the maximum of Health."""

    positional = "character"
    example = "level up Bram"

    def decide(self, play: Play) -> Events:
        character = play.character(self.character)
        if character.level == HIGHEST:
            raise Refusal("highest_level", f"{character.name} is at Level {HIGHEST} already.")
        yield LevelGained(character.id, character.level + 1)


class SetAttribute(OnOwn, tag="set_attribute"):
    """Change an attribute. What is worked out from it follows."""

    positional = "character attribute value"
    example = "set attribute Bram strength 5"

    attribute: Annotated[Attribute, doc("Which one")]
    value: Annotated[Rank, doc("1 to 9", word="to")]

    def decide(self, play: Play) -> Events:
        yield AttributeSet(play.character(self.character).id, self.attribute, self.value)


class Equip(OnOwn, tag="equip"):
    """Take up a piece of equipment, or change what one adds to the rolls that use it."""

    positional = "character item attack_power"
    example = "equip Bram Sword +2"

    item: Annotated[Name, doc("Its name")]
    attack_power: Annotated[Signed, doc("Added to Attack Power", word="ap")] = 0
    magical_power: Annotated[Signed, doc("Added to Magical Power", word="mp")] = 0

    def decide(self, play: Play) -> Events:
        character = play.character(self.character)
        item = same(self.item, character.equipment) or tidy(self.item)
        check_limit(len({*character.equipment, item}), MOST_ITEMS, "items", "A character")
        yield ItemEquipped(character.id, item, self.attack_power, self.magical_power)


class Unequip(OnOwn, tag="unequip"):
    """Give up a piece of equipment."""

    positional = "character item"
    example = "unequip Bram Sword"

    item: Annotated[Name, doc("Its name")]

    def decide(self, play: Play) -> Events:
        character = play.character(self.character)
        yield ItemUnequipped(character.id, pick(self.item, character.equipment, "item"))
