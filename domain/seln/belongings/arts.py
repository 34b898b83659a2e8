"""Arts: learned for Essence, and used for Charge."""

from typing import Annotated

from msgspec.structs import replace

from ...core.commands import Access, Command
from ...core.events import CharacterEvent, Events, Open
from ...core.names import Names, pick, same
from ...core.refusals import Refusal
from ...core.values import Amount, CharacterRef, Name, doc, read
from ...core.words import sentence, terms
from ..chakra import check_chosen, check_unlocked, homes
from ..charge import spend
from ..counters import CounterChanged
from ..state import Art, Character, Element
from ..table import Play
from .items import BelongingBonus, BelongingText, new_belonging

ESSENCE = 1  # to learn one


class ArtLearned(CharacterEvent[Character], Open, tag="art_learned"):
    name: str
    art: Art

    def evolve(self, character: Character) -> Character:
        return replace(character, arts={**character.arts, self.name: self.art})

    def narrate(self, names: Names) -> str:
        art = self.art
        use = terms(f"{art.cost} {art.element.title()} Charge", art.bonus and f"{art.bonus:+}")
        told = f"{names[self.character]} learns {self.name}{use}"
        return sentence(f"{told}: {art.text}" if art.text else told)


class ArtUsed(CharacterEvent[Character], Open, tag="art_used"):
    name: str

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} uses {self.name}."


class LearnArt(Command, tag="learn_art"):
    """Learn an Art, for 1 Essence. It does nothing until it is synced."""

    access = Access.OWNER
    positional = "character name element bonus"
    aliases = ("learn",)
    example = 'learn Mei "Ember Palm" fire +1 cost 1'

    character: CharacterRef
    name: Name
    element: Annotated[Element, doc("Whose Charge it spends"), read("after_a_name")]
    cost: Annotated[Amount, doc("The Charge that each use spends")] = 1
    bonus: BelongingBonus = None
    text: BelongingText = None
    free: Annotated[bool, doc("It costs no Essence", reserved=True)] = False

    def decide(self, play: Play) -> Events:
        character = play.character(self.character)
        new = new_belonging(character, self.name, "art", self.bonus)
        left = character.counters.get("essence", 0) - ESSENCE
        if left < 0 and not self.free:
            grant = f"counter {character.name} essence +1"
            detail = (
                f"{character.name} has no Essence. The Storyteller can say {grant}, or add free."
            )
            raise Refusal("no_essence", detail)
        yield ArtLearned(character.id, new.name, Art(self.element, self.cost, new.bonus, self.text))
        if not self.free:
            yield CounterChanged(character.id, "essence", -ESSENCE, left, None)


class UseArt(Command, tag="use_art"):
    """Use a learned Art that is synced to an unlocked Chakra, and spend its Charge."""

    access = Access.OWNER
    positional = "character art"
    aliases = ("use",)
    example = 'use art Mei "Ember Palm"'

    character: CharacterRef
    art: Name

    def decide(self, play: Play) -> Events:
        character = play.character(self.character)
        if not same(self.art, character.arts) and (item := same(self.art, character.items)):
            raise Refusal("not_an_art", f"{item} is an item. To use one up, write: use item {item}")
        name = pick(self.art, character.arts, "Art")
        if (home := homes(character).get(name)) is None:
            raise Refusal("not_synced", f"{name} does nothing until it is synced to a Chakra.")
        check_chosen(character, home[0])
        check_unlocked(character, *home)
        yield ArtUsed(character.id, name)
        if (art := character.arts[name]).cost:
            yield spend(character, art.element, art.cost, name)
