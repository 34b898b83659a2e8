"""What becomes of a Resistance: it is worn down, it falls, and it may be healed."""

from typing import Annotated, Any

from msgspec.structs import replace

from ..core.events import Events
from ..core.names import Names, pick
from ..core.refusals import Gone, Refusal
from ..core.state import Campaign
from ..core.values import Name, doc
from ..core.words import counted
from .oppositions import OnOpposition, OppositionEvent
from .table import MOST_DAMAGE, Play, Resistance, Status, Table

REMEMBERED = 20

ResistanceName = Annotated[Name, doc("One of the Opposition's Resistances")]


class ResistanceEvent(OppositionEvent, kw_only=True):
    resistance: str

    def amend(self, resistance: Resistance) -> Resistance:
        raise NotImplementedError

    def apply(self, campaign: Campaign[Any, Table]) -> Campaign[Any, Table]:
        opposition = campaign.table.opposition(self.opposition)
        if (was := opposition.resistances.get(self.resistance)) is None:
            raise Gone("gone", f"{opposition.name} has no {self.resistance}.")
        now = replace(self.amend(was), memo=(*was.memo, campaign.entry)[-REMEMBERED:])
        amended = replace(opposition, resistances={**opposition.resistances, self.resistance: now})
        return replace(campaign, table=campaign.table.with_opposition(amended))


class ResistanceDamaged(ResistanceEvent, tag="resistance_damaged"):
    damage: int

    def amend(self, resistance: Resistance) -> Resistance:
        return replace(resistance, damage=min(MOST_DAMAGE, resistance.damage + 1))

    def narrate(self, names: Names) -> str:
        return f"{self.resistance} now has {self.damage} damage."


class PointsLost(ResistanceEvent, tag="points_lost"):
    """`excess` is how much of the `amount` was not there to lose."""

    amount: int
    points: int
    excess: int = 0

    def amend(self, resistance: Resistance) -> Resistance:
        points = max(0, (resistance.points or 0) - self.amount)
        return replace(
            resistance, points=points, status=resistance.status if points else "overcome"
        )

    def narrate(self, names: Names) -> str:
        lost = f"{self.resistance} loses {counted(self.amount - self.excess, 'point')}"
        return f"{lost}, and has {self.points or 'none'} left."


class ResistanceFell(ResistanceEvent, tag="resistance_fell"):
    status: Status

    def amend(self, resistance: Resistance) -> Resistance:
        return replace(resistance, status=self.status)

    def upshot(self, names: Names) -> str:
        return f"the fall of {self.resistance}"

    def narrate(self, names: Names) -> str:
        ending = "!" if self.status == "overcome" else ", and the situation changes."
        return f"{self.resistance} is {self.status}{ending}"


class ResistanceHealed(ResistanceEvent, tag="resistance_healed"):
    def amend(self, resistance: Resistance) -> Resistance:
        healable = resistance.status == "beaten"
        return replace(resistance, status="standing") if healable else resistance

    def narrate(self, names: Names) -> str:
        return f"{names[self.opposition]} withdraws and heals its {self.resistance}."


class OppositionOvercome(OppositionEvent, tag="opposition_overcome"):
    def upshot(self, names: Names) -> str:
        return f"the fall of {names[self.opposition]}"

    def narrate(self, names: Names) -> str:
        return f"{names[self.opposition]} has no Resistance left standing."


def add_damage(play: Play, id: str, name: str) -> Events:
    damage = play.table.opposition(id).resistances[name].damage
    yield ResistanceDamaged(min(MOST_DAMAGE, damage + 1), opposition=id, resistance=name)


def take_points(play: Play, id: str, name: str, amount: int) -> Events:
    """Take points from a Resistance, which is overcome when it has none left."""
    points = play.table.opposition(id).resistances[name].points or 0
    lost = min(amount, points)
    yield PointsLost(amount, points - lost, amount - lost, opposition=id, resistance=name)
    if amount >= points:
        yield from fell(play, id, name, "overcome")


def fell(play: Play, id: str, name: str, status: Status) -> Events:
    yield ResistanceFell(status, opposition=id, resistance=name)
    if not play.table.opposition(id).standing():
        yield OppositionOvercome(opposition=id)


class HealResistance(OnOpposition, tag="heal_resistance"):
    """Make a beaten Resistance active again. A destroyed one is past healing."""

    positional = "opposition resistance"
    aliases = ("heal",)
    example = "heal Vault Traps"

    resistance: ResistanceName

    def decide(self, play: Play) -> Events:
        opposition = play.table.opposition(self.opposition)
        name = pick(self.resistance, opposition.resistances, "Resistance")
        if (status := opposition.resistances[name].status) != "beaten":
            raise Refusal("not_beaten", f"Only a beaten Resistance heals, and {name} is {status}.")
        yield ResistanceHealed(opposition=opposition.id, resistance=name, secret=opposition.hidden)
