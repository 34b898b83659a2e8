"""Dealing direct damage (4.5): Attack Power, range and several targets."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from msgspec import Meta
from msgspec.structs import replace

from ..core import odds
from ..core.events import Events, Factor
from ..core.names import Names, pick
from ..core.refusals import Malformed, Refusal
from ..core.state import Campaign
from ..core.values import Amount, CharacterRef, Name, doc
from ..core.words import added, listed
from .attempts import Roll
from .harm import Cause, damage
from .outcomes import HIT_OR_DEFENDED, hurts
from .rolls import Rolled, attribute_factor
from .state import GUARDS, Attribute, Character, Item
from .table import Play

CLOSE_RANGE = 1
MOST_TARGETS = 50

Range = Literal["close", "long"]
Targets = Annotated[tuple[CharacterRef, ...], Meta(max_length=MOST_TARGETS)]


class PowerRolled(Rolled, kw_only=True):
    """A score with what `equipment` adds, less the `spread` over more than two targets."""

    targets: tuple[str, ...]
    range: Range
    equipment: dict[str, int]
    spread: int

    def result_of(self, score: int) -> int:
        return score + sum(self.equipment.values()) - self.spread

    def involves(self) -> Iterable[str]:
        return self.targets

    def preview(self) -> odds.Preview:
        preview = super().preview()
        terms = [*self.equipment.items(), ("targets beyond two", -self.spread)]
        bonuses = tuple(odds.Modifier(source, value) for source, value in terms if value)
        return replace(preview, bonuses=preview.bonuses + bonuses)

    def factors(self, before: Campaign[Any, Any]) -> Iterator[Factor]:
        yield from super().factors(before)
        for item, value in self.equipment.items():
            text, paths = f"{value:+} from {item}", (f"equipment.{item}",)
            yield Factor(self.character, text, partial(_item, item), paths=paths)

    def power(self, name: str) -> str:
        terms = "".join(added(value, item) for item, value in self.equipment.items())
        terms += added(-self.spread, f"for {len(self.targets)} targets")
        working = f"{self.score}{terms} = " if terms else ""
        return f"{self.arithmetic()}. {name} {working}{self.result_of(self.score)}."


def _item(name: str, character: Character) -> Item | None:
    return character.equipment.get(name)


class AttackRolled(PowerRolled, tag="attack_rolled", kw_only=True):
    """One roll serves every target."""

    outcomes = HIT_OR_DEFENDED

    defenses: tuple[int, ...]
    attack_power: int = 0

    def outcome_of(self, score: int) -> str:
        return hurts(self.result_of(score), self.defenses)

    def scored(self, score: int) -> Self:
        return replace(super().scored(score), attack_power=self.result_of(score))

    def factors(self, before: Campaign[Any, Any]) -> Iterator[Factor]:
        yield from super().factors(before)
        for target in (before.characters[id] for id in self.targets):
            yield from (attribute_factor(target, a, f"{target.name}'s ") for a in GUARDS["defense"])

    def narrate(self, names: Names) -> str:
        whom = listed(names[id] for id in self.targets)
        far = " at long range" if self.range == "long" else ""
        return f"{names[self.character]} attacks {whom}{far}: {self.power('Attack Power')}"


P = TypeVar("P", bound=PowerRolled)


class Aimed(Roll[P], Generic[P], kw_only=True):
    """A roll for Attack Power or Magical Power."""

    targets: Annotated[Targets, doc("Whom it is aimed at", word="at")] = ()
    equipment: Annotated[
        tuple[Name, ...], Meta(max_length=10), doc("The items that it uses", word="with")
    ] = ()
    range: Annotated[Range, doc("Close reaches 1 du, and long 5 + Dexterity")] = "close"
    distances: Annotated[
        tuple[Amount, ...],
        Meta(max_length=MOST_TARGETS),
        doc("In du, rounded up: one for each target, or one for them all", word="distance"),
    ] = ()
    aligned: Annotated[bool, doc("The targets stand in a perfect line")] = False

    def aim(self, play: Play, attribute: Attribute) -> dict[str, Any]:
        """The fields of a `PowerRolled`. Range and numbers do not bear on Magicy."""
        character, physical = play.character(self.character), attribute != "magicy"
        targets = self._targets(play, character)
        if physical:
            self._check_reach(character, targets)
        count = len(targets) if physical else 0
        names = (pick(name, character.equipment, "item") for name in self.equipment)
        items = {name: character.equipment[name] for name in names}
        return self.figures(play, attribute, "disadvantage" if count > 1 else None) | {
            "targets": tuple(target.id for target in targets),
            "range": self.range,
            "equipment": {
                name: item.attack_power if physical else item.magical_power
                for name, item in items.items()
            },
            "spread": max(0, count - 2),
        }

    def _targets(self, play: Play, character: Character) -> list[Character]:
        if len(set(self.targets)) < len(self.targets):
            raise Malformed("Name each target once.")
        if len(self.distances) not in (0, 1, len(self.targets)):
            raise Malformed("Give one distance for each target, or one for them all.")
        # A hidden character's roll is withheld whole, so only it can aim at another in hiding.
        find = play.character if character.hidden else play.in_view
        return [find(id) for id in self.targets]

    def _check_reach(self, character: Character, targets: list[Character]) -> None:
        reach = CLOSE_RANGE if self.range == "close" else character.long_range
        for target, distance in zip(targets, self.distances, strict=False):
            if distance > reach:
                whose = f"{character.name}'s {self.range} range is {reach} du"
                raise Refusal("out_of_range", f"{target.name} is {distance} du away: {whose}.")
        if self.range == "long" and len(targets) > 1 and not self.aligned:
            detail = "At long range, several targets must stand in a line: say aligned if they do."
            raise Refusal("not_aligned", detail)


class Attack(Aimed[AttackRolled], tag="attack", kw_only=True):
    """Roll for Attack Power. Each target takes what is left after its Defense."""

    positional = "character targets attribute"
    example = "attack Bram at Rat, Ogre strength with Sword"

    targets: Annotated[Targets, Meta(min_length=1), doc("Whom it is aimed at", word="at")]  # pyright: ignore[reportGeneralTypeIssues]
    attribute: Annotated[Literal["strength", "dexterity"], doc("What to roll for")]

    def assemble(self, play: Play) -> AttackRolled:
        aim = self.aim(play, self.attribute)
        defenses = tuple(play.character(id).guard("defense") for id in self.targets)
        return AttackRolled(**aim, defenses=defenses)

    def conclude(self, play: Play, roll: AttackRolled) -> Events:
        blow = Cause(self.character, play.character(self.character).hidden, power=roll.attack_power)
        for target in map(play.character, self.targets):
            cause = blow.against(target, "defense")
            yield damage(target, cause.amount(), cause)
