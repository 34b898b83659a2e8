"""The generic Wound."""

from typing import Annotated

from ...core.dice import DiceFrom, Faces, Pool, TypedDice, shown
from ...core.events import CharacterEvent, Events, Open
from ...core.names import Names
from ...core.refusals import Malformed
from ...core.values import Amount, Name, doc
from ..chakra import lock_chakra
from ..conditions import check_room, unused_name, with_numbered
from ..elements import ElementEffect, ElementEvent
from ..state import ATTRIBUTES, Character, Condition
from ..table import Play
from .track import WOUNDING

POOL, TIMES = (4, 4), 10


class SeverityRolled(CharacterEvent[Character], Open, tag="severity_rolled"):
    pool: Pool
    dice: Faces
    dice_from: DiceFrom
    times: int = 1

    @property
    def severity(self) -> int:
        return sum(self.dice) * self.times

    def narrate(self, names: Names) -> str:
        times = f" x {self.times}" if self.times > 1 else ""
        return f"Severity: {shown(self.pool, self.dice)}{times} = {self.severity}."


class WoundInflicted(ElementEvent, tag="wound_inflicted"):
    condition: str
    severity: int

    def evolve(self, character: Character) -> Character:
        wound = Condition(self.severity, {}, {self.element: 1}, halves=self.element)
        return with_numbered(character, self.condition, wound)

    def upshot(self, names: Names) -> str:
        return f"{names[self.character]}'s {self.condition}"  # later lines go by that name

    def narrate(self, names: Names) -> str:
        effects = f"{self.element.title()} Broken, {ATTRIBUTES[self.element]} halved"
        suffers = f"{names[self.character]} suffers {self.condition}"
        return f"{suffers} (Severity {self.severity}, {effects})."


class WoundCalledFor(CharacterEvent[Character], Open, tag="wound_called_for"):
    """The character was Wounded or Downed. If mending undoes that, the Wound is a dependent."""

    def upshot(self, names: Names) -> str:
        return f"a Wound that {names[self.character]}'s lost Health called for"

    def narrate(self, names: Names) -> str:
        return ""


def roll_severity(
    play: Play, character: str, pool: Pool, typed: Faces | None, times: int = 1
) -> SeverityRolled:
    dice = play.roll(pool, typed, character)
    return SeverityRolled(character, pool, dice, play.origin(typed), times)


class Wound(ElementEffect, tag="wound"):
    """Inflict a Wound. It occupies a Chakra, Breaks the element and halves its Attribute."""

    positional = "character element severity"
    example = "wound Mei fire dice 2 3"

    severity: Annotated[Amount | None, doc("2d4 x 10 if left out")] = None
    dice: TypedDice = None
    name: Annotated[Name | None, doc("Such as Fire Wound, if left out", word="called")] = None

    def affect(self, play: Play, character: Character) -> Events:
        check_room(character.conditions)
        name = unused_name(self.name or f"{self.element.title()} Wound", character.conditions)
        if (severity := self.severity) is None:
            play.require_session()
            yield (rolled := roll_severity(play, character.id, POOL, self.dice, TIMES))
            severity = rolled.severity
        elif self.dice is not None:
            raise Malformed("Give a severity or its dice, not both.")
        yield WoundInflicted(character.id, self.element, name, severity)
        if character.harm() in WOUNDING:
            yield WoundCalledFor(character.id)
        ki = character.elements[self.element]
        if len(ki.chakra_locks) < len(ki.chakra):
            yield from lock_chakra(play, character.id, self.element, condition=name)
