"""Damage and healing, whatever brings them."""

from collections.abc import Iterable
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from ..core.commands import Effect
from ..core.events import CharacterEvent, Events
from ..core.names import Names
from ..core.values import Reason, Value, doc
from ..core.words import aside, part_of
from .state import Character, Guard
from .table import Play

Points = Annotated[int, Meta(ge=1, le=10_000)]


class Cause(Value, omit_defaults=True):
    """Where an amount comes from: a `power`, divided and rounded up, less a `guard`.

    `of` is the entry in which a `skill` was used. `unseen` keeps whose doing it is from the table.
    """

    character: str | None = None
    unseen: bool = False
    skill: str | None = None
    of: int | None = None
    power: int = 0
    divisor: int = 1
    guard: Guard | None = None
    withstood: int = 0

    def amount(self) -> int:
        return -(-self.power // self.divisor) - self.withstood

    def against(self, target: Character, guard: Guard | None) -> Self:
        return replace(self, guard=guard, withstood=target.guard(guard) if guard else 0)

    def conceal(self) -> Self:
        return replace(self, character=None, skill=None, of=None) if self.unseen else self

    def told(self) -> str:
        source = self.skill or ("someone unseen" if self.unseen and not self.character else "")
        share = f" / {self.divisor}" if self.divisor > 1 else ""
        less = f" - {self.guard.title()} {self.withstood}" if self.guard else ""
        working = f"{self.power}{share}{less}"
        return f"{source}: {working}" if source else working


class Befalls(CharacterEvent[Character], kw_only=True):
    """It has a `cause` if a roll brought it, or a `reason` if the Storyteller did."""

    cause: Cause | None = None
    reason: str | None = None

    def for_table(self) -> Self:
        return replace(self, cause=self.cause.conceal()) if self.cause else self

    def involves(self) -> Iterable[str | None]:
        return (self.cause.character,) if self.cause else ()

    def concerns(self) -> Iterable[int | None]:
        return (self.cause.of,) if self.cause else ()

    def why(self) -> str:
        return aside(self.cause.told() if self.cause else self.reason)


class HealthChanged(Befalls):
    """`excess` is how much of the `amount` did nothing, Health being at its bound."""

    amount: int
    health: int
    excess: int = 0

    def how_much(self) -> str:
        return part_of(self.amount, self.excess)


class DamageTaken(HealthChanged, tag="damage_taken"):
    def evolve(self, character: Character) -> Character:
        return character.change(health=character.health - self.amount, may_recover=True)

    def upshot(self, names: Names) -> str | None:
        falls = not self.health and self.amount > self.excess
        return f"the fall of {names[self.character]} to 0 Health" if falls else None

    def narrate(self, names: Names) -> str:
        who = names[self.character]
        return f"{who} takes {self.how_much()} damage{self.why()}, down to {self.health} Health."


class Withstood(Befalls, tag="withstood"):
    def upshot(self, names: Names) -> str:
        return f"a complete defense by {names[self.character]}"

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} makes a complete defense{self.why()}."


class Healed(HealthChanged, tag="healed"):
    def evolve(self, character: Character) -> Character:
        return character.change(health=character.health + self.amount)

    def narrate(self, names: Names) -> str:
        who = names[self.character]
        return f"{who} heals {self.how_much()}{self.why()}, to {self.health} Health."


def damage(target: Character, amount: int, cause: Cause | None = None) -> Befalls:
    if amount < 1:
        return Withstood(target.id, cause=cause)
    lost = min(amount, target.health)
    return DamageTaken(target.id, amount, target.health - lost, amount - lost, cause=cause)


def healing(target: Character, amount: int, cause: Cause | None = None) -> Befalls:
    amount = max(0, amount)
    gained = min(amount, target.max_health - target.health)
    return Healed(target.id, amount, target.health + gained, amount - gained, cause=cause)


class ChangeHealth(Effect, kw_only=True):
    positional = "character amount reason"

    amount: Annotated[Points, doc("Health Points")]
    reason: Reason = None


class Damage(ChangeHealth, tag="damage"):
    """Take Health away, with no roll and no Defense."""

    example = "damage Bram 3 because the floor gave way"

    def affect(self, play: Play, character: Character) -> Events:
        yield replace(damage(character, self.amount), reason=self.reason)


class Heal(ChangeHealth, tag="heal"):
    """Give Health back, up to its maximum."""

    example = "heal Bram 5 because a night at the inn"

    def affect(self, play: Play, character: Character) -> Events:
        yield replace(healing(character, self.amount), reason=self.reason)
