"""Chakra: the Arts and equipment synced in them, and the locks that switch those off."""

from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import replace

from ..core.commands import Access, Command
from ..core.events import CharacterEvent, Events, Open
from ..core.names import Names, pick, same, tidy
from ..core.refusals import Misnamed, Refusal
from ..core.values import CharacterRef, Name, Signed, doc, spelt
from ..core.words import aside
from .elements import ElementEffect, ElementEvent, Source
from .state import GEAR, MOST_CHAKRA, ChakraLock, Character, Element, Ki, Synced
from .table import Play

Slot = Annotated[
    int, Meta(ge=1, le=MOST_CHAKRA), doc("Which of the element's Chakra, counting from 1")
]
SyncSlot = Annotated[Slot | None, doc("Which Chakra; the first empty one if left out")]


class ChakraSynced(ElementEvent, tag="chakra_synced"):
    """A null `synced` empties the Chakra."""

    chakra: int
    synced: Synced | None

    def alter(self, ki: Ki) -> dict[str, Any]:
        held = enumerate(ki.chakra, 1)
        return {"chakra": tuple(self.synced if n == self.chakra else old for n, old in held)}

    def narrate(self, names: Names) -> str:
        chakra = f"{self.whose(names)} Chakra {self.chakra}"
        if self.synced is None:
            return f"{chakra} is emptied."
        return f"{chakra} holds {self.synced.name} ({self.synced.category}, {self.synced.bonus:+})."


class UnownedDropped(CharacterEvent[Character], Open, tag="unowned_dropped"):
    remarks = True

    name: str

    def narrate(self, names: Names) -> str:
        return f"{self.name} was not among their belongings, so it is off the sheet."

    def notice(self) -> str:
        return "To keep such a thing, undo this and give it to them first."


class ChakraLocked(ElementEvent, tag="chakra_locked"):
    condition: str | None
    source: str | None

    def alter(self, ki: Ki) -> dict[str, Any]:
        locks = (*ki.chakra_locks, ChakraLock(None, self.condition))
        return {"chakra_locks": locks[: len(ki.chakra)]}

    def narrate(self, names: Names) -> str:
        return f"{self.whose(names)} has a Chakra locked{aside(self.condition or self.source)}."


class ChakraChosen(ElementEvent, tag="chakra_chosen"):
    chakra: int
    holds: str | None

    def alter(self, ki: Ki) -> dict[str, Any]:
        locks = list(ki.chakra_locks)
        waiting = [n for n, lock in enumerate(locks) if lock.chakra is None]
        if waiting and self.chakra in ki.unlocked_chakra():
            locks[waiting[0]] = replace(locks[waiting[0]], chakra=self.chakra)
        return {"chakra_locks": tuple(locks)}

    def narrate(self, names: Names) -> str:
        lost = f", and with it {self.holds}" if self.holds else ""
        return f"{self.whose(names)} Chakra {self.chakra} goes dark{lost}."


class ChakraUnlocked(ElementEvent, tag="chakra_unlocked"):
    lock: ChakraLock

    def alter(self, ki: Ki) -> dict[str, Any]:
        locks = list(ki.chakra_locks)
        if self.lock in locks:
            locks.remove(self.lock)
        return {"chakra_locks": tuple(locks)}

    def narrate(self, names: Names) -> str:
        return f"{self.whose(names)} has a Chakra freed."


def lock_chakra(
    play: Play,
    id: str,
    element: Element,
    *,
    condition: str | None = None,
    source: str | None = None,
) -> Events:
    """Lock one more Chakra. Which one is the player's choice, where there is any."""
    character = play.character(id)
    ki = character.elements[element]
    if len(ki.chakra_locks) >= len(ki.chakra):
        raise Refusal("no_chakra", f"{character.whose(element)} has no Chakra left to lock.")
    yield ChakraLocked(id, element, condition, source)
    ki = play.character(id).elements[element]
    if ki.locks_to_choose() == len(ki.unlocked_chakra()):
        for chakra in ki.unlocked_chakra():
            yield _chosen(character, element, chakra)


def check_chosen(character: Character, element: Element) -> None:
    """Refuse to go on until the player has chosen which Chakra is locked.

    Otherwise a delay would keep its bonus.
    """
    if character.elements[element].locks_to_choose():
        detail = f"{character.name} must first choose which {element.title()} Chakra is locked."
        raise Refusal("chakra_to_choose", detail)


def _chosen(character: Character, element: Element, chakra: int) -> ChakraChosen:
    synced = character.elements[element].chakra[chakra - 1]
    return ChakraChosen(character.id, element, chakra, synced.name if synced else None)


def check_unlocked(
    character: Character, element: Element, chakra: int, *, restraints_count: bool = True
) -> None:
    ki, whose = character.elements[element], character.whose(element)
    if chakra > len(ki.chakra):
        raise Refusal("no_chakra", f"{whose} has {len(ki.chakra)} Chakra.")
    locked = character.is_locked(element, chakra) if restraints_count else ki.is_locked(chakra)
    if locked:
        raise Refusal("chakra_locked", f"{whose} Chakra {chakra} is locked, with what it holds.")


def homes(character: Character) -> dict[str, tuple[Element, int]]:
    """The Chakra that each synced thing is in."""
    return {
        synced.name: (element, chakra)
        for element, ki in character.elements.items()
        for chakra, synced in enumerate(ki.chakra, 1)
        if synced
    }


def unsync(character: Character, element: Element, chakra: int) -> ChakraSynced:
    check_chosen(character, element)
    check_unlocked(character, element, chakra)
    return ChakraSynced(character.id, element, chakra, None)


class Sync(Command, tag="sync"):
    """Put an Art or a piece of equipment in a Chakra, or move it there from another."""

    access = Access.OWNER
    positional = "character element category name bonus"
    example = 'sync Mei fire art "Ember Palm" +2'

    character: CharacterRef
    element: Element
    category: Annotated[Literal["art", "equipment"], spelt(GEAR)]
    name: Name
    bonus: Signed = 0
    chakra: SyncSlot = None

    def decide(self, play: Play) -> Events:
        character = play.character(self.character)
        synced, held = self._synced(character), homes(character)
        if known := same(self.name, held):
            yield unsync(character, *held[known])
        character = play.character(self.character)
        check_chosen(character, self.element)
        ki = character.elements[self.element]
        chakra = self.chakra or next((n for n in ki.unlocked_chakra() if not ki.chakra[n - 1]), 0)
        if not chakra:
            detail = (
                f"{character.name} has no empty {self.element.title()} Chakra: name one to reuse."
            )
            raise Refusal("no_chakra", detail)
        check_unlocked(character, self.element, chakra)
        yield ChakraSynced(character.id, self.element, chakra, synced)

    def _synced(self, character: Character) -> Synced:
        belongings = character.belongings()
        if (name := same(self.name, belongings)) is None:
            return Synced(tidy(self.name), self.category, self.bonus)
        owned = belongings[name]
        if self.category != owned.category or self.bonus not in (0, owned.bonus):
            detail = f"{character.name} owns {name} as {owned.category} with {owned.bonus:+}."
            raise Refusal("not_as_owned", detail)
        return owned


class SyncOwned(Command, tag="sync_owned"):
    """Sync an item that the character owns or an Art that they have learned, by its name alone."""

    access = Access.OWNER
    positional = "character element name"
    aliases = ("equip",)
    borrows = ("sync",)
    defers = True
    example = "equip Tao earth Spear"

    character: CharacterRef
    element: Element
    name: Name
    chakra: SyncSlot = None

    def decide(self, play: Play) -> Events:
        belongings = play.character(self.character).belongings()
        try:
            owned = belongings[pick(self.name, belongings, "Art or item")]
        except Misnamed as refusal:
            refusal.advise("To sync something that is not owned, say art or equipment before it.")
            raise
        sync = Sync(self.character, self.element, owned.category, owned.name, chakra=self.chakra)
        yield from sync.decide(play)


class Unsync(Command, tag="unsync"):
    """Take an Art or a piece of equipment out of its Chakra."""

    access = Access.OWNER
    positional = "character name"
    example = 'unsync Mei "Ember Palm"'

    character: CharacterRef
    name: Name

    def decide(self, play: Play) -> Events:
        character = play.character(self.character)
        held = homes(character)
        name = pick(self.name, held, "synced Art or item")
        yield unsync(character, *held[name])
        if not same(name, character.belongings()):
            yield UnownedDropped(character.id, name)


class LockChakra(ElementEffect, tag="lock_chakra"):
    """Lock one of an element's Chakra. The player chooses which."""

    example = "lock chakra Mei fire from Shackles"

    source: Source = None

    def affect(self, play: Play, character: Character) -> Events:
        yield from lock_chakra(play, character.id, self.element, source=self.source)


class ChooseChakra(Command, tag="choose_chakra"):
    """Choose which Chakra a lock falls on."""

    access = Access.OWNER
    positional = "character element chakra"
    example = "choose chakra Mei fire 2"

    character: CharacterRef
    element: Element
    chakra: Slot

    def decide(self, play: Play) -> Events:
        character = play.character(self.character)
        if not character.elements[self.element].locks_to_choose():
            detail = f"{character.name} has no {self.element.title()} Chakra lock to place."
            raise Refusal("not_locked", detail)
        check_unlocked(character, self.element, self.chakra, restraints_count=False)
        yield _chosen(character, self.element, self.chakra)


class UnlockChakra(ElementEffect, tag="unlock_chakra"):
    """Free a locked Chakra: the one named, or the last to be locked."""

    positional = "character element chakra"
    example = "unlock chakra Mei fire"

    chakra: Slot | None = None

    def affect(self, play: Play, character: Character) -> Events:
        locks = character.elements[self.element].chakra_locks
        named = [lock for lock in locks if self.chakra in (None, lock.chakra)]
        free = [lock for lock in named if not lock.condition]
        if not free:
            why = f"is held by {named[0].condition}, until that ends" if named else "is not locked"
            raise Refusal("not_locked", f"{character.whose(self.element)} Chakra {why}.")
        yield ChakraUnlocked(character.id, self.element, free[-1])
