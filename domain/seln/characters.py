"""Making a character, and its growth: Circles, Boons, Light and Dark."""

from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from ..common.characters import CreateCharacter, Created
from ..core.commands import Access, Command, Effect
from ..core.events import CharacterEvent, Events, Open
from ..core.names import Names, fresh, pick
from ..core.refusals import Malformed, Refusal, check_limit
from ..core.values import Amount, CharacterRef, Count, Name, Signed, doc, read, without
from ..core.words import listed
from .elements import ElementEvent
from .encounters.durations import Lasts, Rounds, duration, set_duration
from .growth.advancing import Advancing, ElementOrAttribute
from .growth.backgrounds import BackgroundName, Description, headings_in
from .state import (
    ELEMENTS,
    HIGHEST_CIRCLE,
    MOST_CHAKRA,
    MOST_KI,
    STARTING_COUNTERS,
    Aspect,
    Background,
    Base,
    Boon,
    Character,
    Circle,
    Element,
    Ki,
)
from .table import Play

MOST_BOONS = 50

BoonName = Annotated[Name, doc("The Boon's name")]
FullHealth = Annotated[Count, doc("Their full Health"), read("after_a_name")]


class CharacterCreated(Created[Character], tag="character_created"):
    def narrate(self, names: Names) -> str:
        if not any(ki.ki for ki in self.sheet.elements.values()):
            return super().narrate(names)
        ki = (f"{k.ki}d{k.base} {element.title()}" for element, k in self.sheet.elements.items())
        return f"{super().narrate(names)} Circle {self.sheet.circle}: {listed(ki)}."


class CircleAdvanced(CharacterEvent[Character], Open, tag="circle_advanced"):
    circle: int

    def evolve(self, character: Character) -> Character:
        elements = {e: replace(k, ki=min(MOST_KI, k.ki + 1)) for e, k in character.elements.items()}
        circle = min(HIGHEST_CIRCLE, character.circle + 1)
        return replace(character, circle=circle, elements=elements)

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} advances to Circle {self.circle}."


class ElementMarked(ElementEvent, tag="element_marked"):
    aspect: Aspect | None

    def alter(self, ki: Ki) -> dict[str, Any]:
        return {"aspect": self.aspect}

    def narrate(self, names: Names) -> str:
        mark = f"marked {self.aspect.title()}" if self.aspect else "no longer marked"
        return f"{self.whose(names)} is {mark}."


class BoonGranted(CharacterEvent[Character], Open, tag="boon_granted"):
    boon: str
    bonus: int
    element: Element | None

    def evolve(self, character: Character) -> Character:
        boons = {**character.boons, self.boon: Boon(self.bonus, self.element)}
        return replace(character, boons=boons)

    def narrate(self, names: Names) -> str:
        where = self.element.title() if self.element else "every element"
        return f"{names[self.character]} gains the Boon {self.boon}: {self.bonus:+} in {where}."


class BoonRemoved(CharacterEvent[Character], Open, tag="boon_removed"):
    expires = True

    boon: str

    def evolve(self, character: Character) -> Character:
        return replace(character, boons=without(character.boons, self.boon))

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} loses the Boon {self.boon}."


class Create(CreateCharacter, tag="create_character", kw_only=True):
    """Make a character, with as many Ki in each element as their Circle."""

    example = "create Mei ki air 8 water 10 earth 8 fire 6 attributes fire 2 water 3"

    ki: Annotated[
        dict[Element, Base],
        doc("Each element's strength at rest. An NPC needs none", counted_by="circle"),
        read("like_a_needed_one"),
    ] = {}
    circle: Circle = 2
    attributes: Annotated[
        dict[ElementOrAttribute, Signed],
        doc("By element: air for Insight, water Charm, earth Prowess, fire Drive; 0 if left out"),
    ] = {}
    charge_limit: Annotated[dict[Element, Amount], doc("By element; 1 if left out")] = {}
    chakra: Annotated[
        dict[Element, Annotated[int, Meta(ge=0, le=MOST_CHAKRA)]], doc("By element; 1 if left out")
    ] = {}
    health: FullHealth = STARTING_COUNTERS["health"]
    path: BackgroundName = None
    grace: BackgroundName = None
    lineage: BackgroundName = None
    clan: BackgroundName = None
    description: Description = None

    def decide(self, play: Play) -> Events:
        if not (self.ki or self.npc or self.hidden):
            raise Malformed("That still needs ki for each element. Only an npc can do without.")
        if self.ki and (missing := [element for element in ELEMENTS if element not in self.ki]):
            raise Malformed(f"ki needs a strength for {listed(missing)} too.")
        character = Character(
            **self.identity(play),
            circle=self.circle,
            elements={element: self._ki(element) for element in ELEMENTS},
            counters=STARTING_COUNTERS | {"health": self.health},
            aura_limit=STARTING_COUNTERS["aura"],
            health_limit=self.health,
            background=Background(**headings_in(self)),
        )
        yield CharacterCreated(character.id, character)

    def _ki(self, element: Element) -> Ki:
        limit = self.charge_limit.get(element, 1)
        chakra = (None,) * self.chakra.get(element, 1)
        base, count = (self.ki[element], self.circle) if self.ki else (6, 0)
        return Ki(base, count, self.attributes.get(element, 0), limit, limit, chakra)


class Advance(Advancing, tag="advance"):
    """Rise a Circle, and gain a Ki in each element."""

    positional = "character"
    example = "advance Mei"

    def decide(self, play: Play) -> Events:
        character = play.character(self.character)
        if character.circle == HIGHEST_CIRCLE:
            raise Refusal("highest_circle", f"{character.name} is of the Fourth Circle already.")
        yield CircleAdvanced(character.id, character.circle + 1)


class MarkElement(Command, tag="mark_element"):
    """From the Third Circle, mark an element Light or Dark; with neither, clear the mark."""

    access = Access.OWNER
    positional = "character element aspect"
    aliases = ("mark",)
    example = "mark Mei fire light"

    character: CharacterRef
    element: Element
    aspect: Aspect | None = None

    def decide(self, play: Play) -> Events:
        character = play.character(self.character)
        if character.circle < 3:
            detail = f"Light and Dark come at Circle 3; {character.name} is at {character.circle}."
            raise Refusal("circle_too_low", detail)
        yield ElementMarked(character.id, self.element, self.aspect)


class GrantBoon(Effect, tag="grant_boon"):
    """Give a lasting bonus, in one element or in all."""

    positional = "character boon bonus element"
    aliases = ("boon",)
    example = 'boon Mei "Ember Heart" +1 fire'

    boon: BoonName
    bonus: Signed
    element: Element | None = None
    rounds: Rounds = None
    until: Lasts = None

    def affect(self, play: Play, character: Character) -> Events:
        check_limit(len(character.boons) + 1, MOST_BOONS, "Boons", "A character")
        name = fresh(self.boon, character.boons)
        yield BoonGranted(character.id, name, self.bonus, self.element)
        yield from set_duration(character.id, "boons", name, duration(self.rounds, self.until))


class RemoveBoon(Effect, tag="remove_boon"):
    """Take a Boon away."""

    positional = "character boon"
    example = 'remove boon Mei "Ember Heart"'

    boon: BoonName

    def affect(self, play: Play, character: Character) -> Events:
        yield BoonRemoved(character.id, pick(self.boon, character.boons, "Boon"))
