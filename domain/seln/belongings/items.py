"""Items: given, passed on and used up."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import replace

from ...core.commands import Access, Command, Effect
from ...core.events import CharacterEvent, Event, Events, Open
from ...core.names import Names, fresh, pick, same, singular
from ...core.refusals import Gone, Refusal, check_limit
from ...core.state import Campaign
from ...core.values import CharacterRef, Name, Signed, Text, doc, without
from ...core.words import aside, sentence
from ..chakra import ChakraSynced, homes, unsync
from ..state import ELEMENTS, MOST_ALIKE, Character, Item, Synced
from ..table import Play

MOST_BELONGINGS = 200
# What `give Mei 2 essence` and the like were meant to say.
_NOT_ITEMS = {
    "essence": "counter {who} essence +{count}",
    "aura": "heal {who} {count} aura",
    "health": "heal {who} {count}",
    "charge": "grant charge {who} ELEMENT {count}",
}

Several = Annotated[int, Meta(ge=1, le=MOST_ALIKE), doc("How many")]
ItemName = Annotated[Name, doc("The item's name")]
BelongingBonus = Annotated[Signed | None, doc("What it adds while it is synced")]
BelongingText = Annotated[Text | None, doc("What it is or does")]


def _some(name: str, count: int) -> str:
    return name if count == 1 else f"{name} x{count}"


class ItemGained(CharacterEvent[Character], Open, tag="item_gained"):
    """It adds to any of that name that are held. `giver` has passed it on."""

    name: str
    item: Item
    giver: str | None = None

    def evolve(self, character: Character) -> Character:
        held = character.items.get(self.name)
        count = min(MOST_ALIKE, self.item.count + (held.count if held else 0))
        items = {**character.items, self.name: replace(self.item, count=count)}
        return replace(character, items=items)

    def involves(self) -> Iterable[str | None]:
        return (self.giver,)

    def narrate(self, names: Names) -> str:
        who, item = names[self.character], self.item
        what = _some(self.name, item.count) + aside(f"{item.bonus:+}" if item.bonus else None)
        if self.giver:
            return f"{names[self.giver]} passes {what} to {who}."
        told = f"{who} gains {what}"
        return sentence(f"{told}: {item.text}" if item.text else told)


class ItemLost(CharacterEvent[Character], Open, tag="item_lost"):
    """It is `passed` where the same entry tells the table who has it now."""

    name: str
    amount: int
    passed: bool

    def check_keepable(self, campaign: Campaign[Character, Any]) -> None:
        if character := campaign.characters.get(self.character):
            if (held := character.items.get(self.name)) is None:
                raise Gone("gone", f"{character.name} has no {self.name}.")
            if held.count < self.amount:
                raise Gone("gone", f"{character.name} has only {held.count} of {self.name}.")

    def evolve(self, character: Character) -> Character:
        held = character.items.get(self.name)
        if held is None or held.count <= self.amount:
            return replace(character, items=without(character.items, self.name))
        fewer = replace(held, count=held.count - self.amount)
        return replace(character, items={**character.items, self.name: fewer})

    def narrate(self, names: Names) -> str:
        lost = f"{names[self.character]} parts with {_some(self.name, self.amount)}."
        return "" if self.passed else lost


def new_belonging(
    character: Character, name: str, category: Literal["art", "equipment"], bonus: int | None
) -> Synced:
    """An item or an Art to add to a sheet. One that is synced already keeps its bonus."""
    belongings = character.belongings()
    check_limit(len(belongings) + 1, MOST_BELONGINGS, "belongings", "A character")
    name = fresh(name, belongings)
    held = (synced for ki in character.elements.values() for synced in ki.chakra if synced)
    synced = next((synced for synced in held if same(name, [synced.name])), None)
    if synced and (synced.category != category or bonus not in (None, synced.bonus)):
        detail = f"{synced.name} is synced as {synced.category} with {synced.bonus:+}"
        raise Refusal("not_as_synced", f"{detail}: unsync it first.")
    return synced or Synced(name, category, bonus or 0)


def _gain(
    character: Character, name: str, count: int, bonus: int | None, text: str | None
) -> ItemGained:
    items = character.items
    if (known := same(singular(name, items), items) or same(f"{name}s", items)) is None:
        new = new_belonging(character, name, "equipment", bonus)
        return ItemGained(character.id, new.name, Item(count, new.bonus, text))
    held = character.items[known]
    if bonus not in (None, held.bonus):
        detail = f"{character.name} has a {known} with {held.bonus:+}: give this one another name."
        raise Refusal("name_taken", detail)
    check_limit(held.count + count, MOST_ALIKE, "alike", "A character")
    return ItemGained(character.id, known, Item(count, held.bonus, text or held.text))


class Parting(Command):
    access = Access.OWNER

    character: CharacterRef
    item: ItemName

    def part(self, play: Play, count: int, *, passed: bool = False) -> Events:
        """The last one leaves its Chakra. Only the Storyteller can take it from a locked one."""
        character = play.character(self.character)
        name = self.name_on(character)
        if count > (held := character.items[name].count):
            raise Refusal("not_enough", f"{character.name} has only {held} of {name}.")
        if count == held and (home := homes(character).get(name)):
            if play.sender.role == "storyteller":
                yield ChakraSynced(character.id, *home, None)
            else:
                yield unsync(character, *home)
        yield ItemLost(character.id, name, count, passed)

    def keep(self, play: Play, played: Iterable[Event]) -> Events:
        """The Chakra that it leaves is whichever holds it now."""
        for event in played:
            if isinstance(event, ItemLost):
                character = play.character(event.character, even_retired=True)
                is_last = character.items[event.name].count == event.amount
                if is_last and (home := homes(character).get(event.name)):
                    yield ChakraSynced(character.id, *home, None)
            if not isinstance(event, ChakraSynced):
                yield event

    def name_on(self, character: Character) -> str:
        return pick(singular(self.item, character.items), character.items, "item")


class GiveItem(Effect, tag="give_item", kw_only=True):
    """Add an item to a sheet, or more of one that is there."""

    positional = "character name count bonus"
    aliases = ("give", "loot")
    example = "give Tao spear +2"

    character: Annotated[CharacterRef | None, doc("Who gets it", word="to")] = None
    name: ItemName
    count: Several = 1
    bonus: BelongingBonus = None
    text: BelongingText = None

    def affect(self, play: Play, character: Character) -> Events:
        words = [word for word in self.name.split() if word not in ELEMENTS]
        if words and all(word in _NOT_ITEMS for word in words):
            line = _NOT_ITEMS[words[0]].format(who=character.name, count=self.count)
            raise Refusal("not_an_item", f"Write {line}. An item of that name takes a capital.")
        yield _gain(character, self.name, self.count, self.bonus, self.text)


class PassItem(Parting, tag="pass_item"):
    """Hand an item to another character."""

    positional = "character item target count"
    aliases = ("pass",)
    example = "pass Tao Spear to Mei"

    target: Annotated[CharacterRef, doc("Who gets it", word="to")]
    count: Several = 1

    def decide(self, play: Play) -> Events:
        giver, target = play.character(self.character), play.character(self.target)
        if giver is target:
            raise Refusal("own_item", f"{giver.name} needs someone else to pass it to.")
        name = self.name_on(giver)
        gained = _gain(target, name, self.count, giver.items[name].bonus, giver.items[name].text)
        yield from self.part(play, self.count, passed=not target.hidden)
        yield replace(gained, giver=None if giver.hidden else giver.id)


class RemoveItem(Parting, tag="remove_item"):
    """Take an item off a sheet, once it is used up, sold or lost."""

    positional = "character item count"
    aliases = ("drop", "use_item")
    example = "remove item Tao Spear"

    count: Several = 1

    def decide(self, play: Play) -> Events:
        yield from self.part(play, self.count)
