"""Making a character out of moral characteristics and descriptors."""

from collections.abc import Collection, Mapping
from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from ..common.characters import CreateCharacter, Created
from ..core.commands import Effect
from ..core.events import CharacterEvent, Events, Open
from ..core.names import Names, fresh, pick, tidy
from ..core.refusals import check_limit
from ..core.values import Name, Value, doc, without
from ..core.words import listed
from .state import MOST_TRAITS, Character, Characteristic, Descriptors, Intensity, Stat, Stats
from .table import Play

CharacteristicName = Annotated[Name, doc("A moral trait, such as Cruel")]
DescriptorName = Annotated[Name, doc("A talent, a flaw or a piece of gear")]
SetIntensity = Annotated[Intensity, doc("How far it moves each stat that it affects")]
GoodFor = Annotated[Stats, doc("The stats that it lowers", word="good")]
BadFor = Annotated[Stats, doc("The stats that it raises", word="bad")]


def _told(stats: Mapping[Stat, int]) -> str:
    return listed(f"{stat.title()} {value}" for stat, value in stats.items())


def stats_moved(before: Character, after: Character) -> dict[Stat, int]:
    return {stat: value for stat, value in after.stats().items() if value != before.stat(stat)}


class CharacterCreated(Created[Character], tag="character_created"):
    def narrate(self, names: Names) -> str:
        nature = listed(f"{name} {c.intensity}" for name, c in self.sheet.characteristics.items())
        stats = ": ".join(filter(None, (nature, _told(self.sheet.stats()))))
        descriptors = f" {listed(self.sheet.descriptors)}." if self.sheet.descriptors else ""
        return f"{super().narrate(names)} {stats}.{descriptors}"


class NatureChanged(CharacterEvent[Character], Open, kw_only=True):
    """A change to a characteristic. `stats` holds the new value of each that it moved."""

    characteristic: str
    stats: dict[Stat, int] = {}

    def upon(self, character: Character) -> "NatureChanged":
        """The same event, with the stats that it would move on this sheet."""
        return replace(self, stats=stats_moved(character, self.evolve(character)))

    def moved(self) -> str:
        return f": now {_told(self.stats)}." if self.stats else "."


class CharacteristicAdded(NatureChanged, tag="characteristic_added"):
    intensity: int
    good_for: tuple[Stat, ...]
    bad_for: tuple[Stat, ...]

    def evolve(self, character: Character) -> Character:
        added = Characteristic(self.intensity, self.good_for, self.bad_for)
        return character.with_characteristic(self.characteristic, added)

    def narrate(self, names: Names) -> str:
        who = names[self.character]
        return f"{who} becomes {self.characteristic}, at Intensity {self.intensity}{self.moved()}"


class CharacteristicRemoved(NatureChanged, tag="characteristic_removed"):
    def evolve(self, character: Character) -> Character:
        left = without(character.characteristics, self.characteristic)
        return replace(character, characteristics=left)

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} is no longer {self.characteristic}{self.moved()}"


class DescriptorAdded(CharacterEvent[Character], Open, tag="descriptor_added"):
    descriptor: str

    def evolve(self, character: Character) -> Character:
        descriptors = tuple(dict.fromkeys((*character.descriptors, self.descriptor)))
        return replace(character, descriptors=descriptors[:MOST_TRAITS])

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} gains the descriptor {self.descriptor}."


class DescriptorRemoved(CharacterEvent[Character], Open, tag="descriptor_removed"):
    descriptor: str

    def evolve(self, character: Character) -> Character:
        left = tuple(each for each in character.descriptors if each != self.descriptor)
        return replace(character, descriptors=left)

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} loses the descriptor {self.descriptor}."


def _new_name(name: str, taken: Collection[str], nouns: str) -> str:
    check_limit(len(taken) + 1, MOST_TRAITS, nouns, "A character")
    return fresh(name, taken)


class NewCharacteristic(Value):
    positional: ClassVar[str] = "name intensity"

    name: Name
    intensity: SetIntensity = 1
    good_for: GoodFor = ()
    bad_for: BadFor = ()


class Create(CreateCharacter, tag="create_character", kw_only=True):
    """Make a character. Four characteristics and four descriptors are usual."""

    example = "create Vane characteristics Cruel 2 good for force bad for virtue descriptors Armed"

    characteristics: Annotated[
        tuple[NewCharacteristic, ...],
        Meta(max_length=MOST_TRAITS),
        doc("The moral traits that the stats come from"),
    ] = ()
    descriptors: Annotated[Descriptors, doc("Talents, flaws and gear that add or take a die")] = ()

    def decide(self, play: Play) -> Events:
        characteristics: dict[str, Characteristic] = {}
        for new in self.characteristics:
            name = fresh(new.name, characteristics)
            characteristics[name] = Characteristic(new.intensity, new.good_for, new.bad_for)
        descriptors = tuple(map(tidy, self.descriptors))
        character = Character(characteristics, descriptors, **self.identity(play))
        character.check()
        yield CharacterCreated(character.id, character)


class AddCharacteristic(Effect, tag="add_characteristic"):
    """Give a character another moral characteristic. Their stats follow."""

    positional = "character characteristic intensity"
    example = "add characteristic Vane Fatherly 1 good for determination virtue"

    characteristic: CharacteristicName
    intensity: SetIntensity = 1
    good_for: GoodFor = ()
    bad_for: BadFor = ()

    def affect(self, play: Play, character: Character) -> Events:
        name = _new_name(self.characteristic, character.characteristics, "characteristics")
        terms = self.intensity, self.good_for, self.bad_for
        Characteristic(*terms).check(name)
        yield CharacteristicAdded(character.id, *terms, characteristic=name).upon(character)


class RemoveCharacteristic(Effect, tag="remove_characteristic"):
    """Take a characteristic away, with its development. The stats follow."""

    positional = "character characteristic"
    example = "remove characteristic Vane Cruel"

    characteristic: CharacteristicName

    def affect(self, play: Play, character: Character) -> Events:
        name = pick(self.characteristic, character.characteristics, "characteristic")
        yield CharacteristicRemoved(character.id, characteristic=name).upon(character)


class AddDescriptor(Effect, tag="add_descriptor"):
    """Give a character a descriptor: a talent, a flaw, or a piece of gear."""

    positional = "character descriptor"
    example = 'add descriptor Vane "Adept with a Bow"'

    descriptor: DescriptorName

    def affect(self, play: Play, character: Character) -> Events:
        yield DescriptorAdded(
            character.id, _new_name(self.descriptor, character.descriptors, "descriptors")
        )


class RemoveDescriptor(Effect, tag="remove_descriptor"):
    """Take a descriptor away."""

    positional = "character descriptor"
    example = "remove descriptor Vane Armed"

    descriptor: DescriptorName

    def affect(self, play: Play, character: Character) -> Events:
        yield DescriptorRemoved(
            character.id, pick(self.descriptor, character.descriptors, "descriptor")
        )
