"""Making a character, and what changes their sheet: Hold, being Vulnerable, and openings."""

from typing import Annotated

from msgspec.structs import replace

from ..common.characters import CreateCharacter, Created
from ..core.commands import Effect
from ..core.events import CharacterEvent, Events, Open
from ..core.names import Names
from ..core.refusals import Refusal
from ..core.values import Count, Reason, doc
from ..core.words import aside
from .state import Character, Hold
from .table import Play


class CharacterCreated(Created[Character], tag="character_created"):
    def narrate(self, names: Names) -> str:
        return f"{super().narrate(names)} Hold {self.sheet.hold}."


class SheetEvent(CharacterEvent[Character], Open, kw_only=True):
    reason: str | None = None

    def tell(self) -> str:
        """What happens, to follow the character's name."""
        raise NotImplementedError

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} {self.tell()}{aside(self.reason)}."


class HoldLost(SheetEvent, tag="hold_lost"):
    """`excess` is how much of the `amount` was not there to lose."""

    amount: int
    hold: int
    excess: int = 0

    def evolve(self, character: Character) -> Character:
        return replace(character, hold=max(0, character.hold - self.amount))

    def tell(self) -> str:
        if self.excess == self.amount:
            return "has no Hold left to lose"
        return f"loses {self.amount - self.excess} Hold, and has {self.hold or 'none'} left"


class HoldRegained(SheetEvent, tag="hold_regained"):
    amount: int
    hold: int

    def evolve(self, character: Character) -> Character:
        return replace(character, hold=min(character.full_hold, character.hold + self.amount))

    def tell(self) -> str:
        if not self.amount:
            return "has full Hold already"
        return f"regains {self.amount} Hold, and has {self.hold}"


class MadeVulnerable(SheetEvent, tag="made_vulnerable"):
    def evolve(self, character: Character) -> Character:
        return replace(character, vulnerable=True)

    def tell(self) -> str:
        return "is Vulnerable"


class VulnerableCleared(SheetEvent, tag="vulnerable_cleared"):
    def evolve(self, character: Character) -> Character:
        return replace(character, vulnerable=False)

    def tell(self) -> str:
        return "is no longer Vulnerable"


class OpeningGranted(SheetEvent, tag="opening_granted"):
    def evolve(self, character: Character) -> Character:
        return replace(character, opening=True)

    def tell(self) -> str:
        return "has an opening"


class OpeningClosed(SheetEvent, tag="opening_closed"):
    def evolve(self, character: Character) -> Character:
        return replace(character, opening=False)

    def tell(self) -> str:
        return "no longer has an opening"


class OpeningSpent(OpeningClosed, tag="opening_spent"):
    def narrate(self, names: Names) -> str:
        return "The opening is spent."


def lose_hold(character: Character, amount: int, reason: str | None = None) -> Events:
    if amount:
        lost = min(amount, character.hold)
        yield HoldLost(character.id, amount, character.hold - lost, amount - lost, reason=reason)


def require_opening(character: Character) -> None:
    if not character.opening:
        raise Refusal("no_opening", f"{character.name} has no opening.")


class Create(CreateCharacter, tag="create_character", kw_only=True):
    """Make a character."""

    example = "create Ash hold 4"

    hold: Annotated[Hold, doc("The Hold that they start with, and can regain up to")]

    def decide(self, play: Play) -> Events:
        character = Character(**self.identity(play), hold=self.hold, full_hold=self.hold)
        yield CharacterCreated(character.id, character)


class SheetEffect(Effect, kw_only=True):
    positional = "character"

    reason: Reason = None


class LoseHold(SheetEffect, tag="lose_hold"):
    """Take Hold away without a Blow, as a hard counter might."""

    positional = "character amount"
    example = "lose hold Ash 2 because the floor gives way"

    amount: Annotated[Count, doc("How much Hold")] = 1

    def affect(self, play: Play, character: Character) -> Events:
        yield from lose_hold(character, self.amount, self.reason)


class RegainHold(SheetEffect, tag="regain_hold"):
    """Give Hold back, up to the character's full Hold."""

    positional = "character amount"
    example = "regain hold Ash 2"

    amount: Annotated[Count | None, doc("How much Hold; all of it if left out")] = None

    def affect(self, play: Play, character: Character) -> Events:
        missing = character.full_hold - character.hold
        amount = min(self.amount or missing, missing)
        yield HoldRegained(character.id, amount, character.hold + amount, reason=self.reason)


class MakeVulnerable(SheetEffect, tag="make_vulnerable"):
    """Make a character Vulnerable, until that is cleared."""

    aliases = ("vulnerable",)
    example = "vulnerable Ash because she is blinded"

    def affect(self, play: Play, character: Character) -> Events:
        yield MadeVulnerable(character.id, reason=self.reason)


class ClearVulnerable(SheetEffect, tag="clear_vulnerable"):
    """End a character's being Vulnerable."""

    example = "clear vulnerable Ash"

    def affect(self, play: Play, character: Character) -> Events:
        if not character.vulnerable:
            raise Refusal("not_vulnerable", f"{character.name} is not Vulnerable.")
        yield VulnerableCleared(character.id, reason=self.reason)


class GrantOpening(SheetEffect, tag="grant_opening"):
    """Give a character an opening to use on a Blow. They hold one at most."""

    aliases = ("opening",)
    example = "opening Ash because the guard looks away"

    def affect(self, play: Play, character: Character) -> Events:
        yield OpeningGranted(character.id, reason=self.reason)


class CloseOpening(SheetEffect, tag="close_opening"):
    """Take away an opening that was not used."""

    example = "close opening Ash"

    def affect(self, play: Play, character: Character) -> Events:
        require_opening(character)
        yield OpeningClosed(character.id, reason=self.reason)
