"""Creating and dismissing Oppositions."""

from collections.abc import Iterable, Iterator
from typing import Annotated, ClassVar, Self

from msgspec import Meta

from ..common.things import Introduced, new_thing
from ..core.commands import Access, Command
from ..core.events import Events, TableEvent
from ..core.names import Names, fresh
from ..core.refusals import Refusal
from ..core.values import Count, Name, Value, doc
from ..core.words import counted, listed, terms
from .methods import METHODS, Method
from .table import Damage, Opposition, OppositionRef, Play, Resistance, Table

MOST_OPPOSITIONS = 100
EASY, VERY_HARD = 5, 15  # the totals of points that the rules recommend


def _told(name: str, resistance: Resistance) -> str:
    points, damage = resistance.points, resistance.damage
    return name + terms(points and counted(points, "point"), damage and f"{damage} damage")


class OppositionCreated(Introduced[Opposition], tag="opposition_created"):
    warnings: tuple[str, ...]

    def narrate(self, names: Names) -> str:
        resistances = listed(_told(*each) for each in self.sheet.resistances.items())
        act = "lurks" if self.sheet.hidden else "stands in the way"
        return " ".join((f"{self.sheet.name} {act}, with {resistances}.", *self.warnings))


class OppositionEvent(TableEvent[Table], kw_only=True):
    """Something that happens to an Opposition. It is `secret` while the Opposition is hidden."""

    opposition: str
    secret: bool = False

    def for_table(self) -> Self | None:
        return None if self.secret else self

    def involves(self) -> Iterable[str]:
        return (self.opposition,)


class OppositionDismissed(OppositionEvent, tag="opposition_dismissed"):
    def evolve(self, table: Table) -> Table:
        return table.without_thing(self.opposition)

    def narrate(self, names: Names) -> str:
        return f"{names[self.opposition]} leaves the table."


class NewResistance(Value):
    positional: ClassVar[str] = "name points"

    name: Name
    points: Annotated[Count | None, doc("Needed under `established` and `feelings`")] = None
    damage: Annotated[Damage, doc("What it starts with, under `resist` and `active`")] = 0


class CreateOpposition(Command, tag="create_opposition"):
    """Set an Opposition in the characters' way, and name its Resistances."""

    access = Access.STORYTELLER
    positional = "name"
    aliases = ("opposition",)
    example = "opposition Vault with Golden Sigils 2, Traps 3"

    name: Name
    resistances: Annotated[
        tuple[NewResistance, ...],
        Meta(min_length=1, max_length=20),
        doc("What must be overcome", word="with"),
    ]
    hidden: Annotated[bool, doc("The table does not know that it is there")] = False

    def decide(self, play: Play) -> Events:
        id, name = new_thing(play, self.name, hidden=self.hidden, most=MOST_OPPOSITIONS)
        opposition = Opposition(id, name, self._resistances(play), self.hidden)
        yield OppositionCreated(opposition, tuple(self._warnings(play.table.rules.method)))

    def _resistances(self, play: Play) -> dict[str, Resistance]:
        method = play.table.rules.method
        resistances: dict[str, Resistance] = {}
        for new in self.resistances:
            if METHODS[method].has_points and not new.points:
                raise Refusal("no_points", f"Under the {method} method, {new.name} needs points.")
            name = fresh(new.name, resistances)
            resistances[name] = Resistance(new.damage, new.points, memo=(play.entry,))
        return resistances

    def _warnings(self, method: Method) -> Iterator[str]:
        blow, total = METHODS[method], sum(new.points or 0 for new in self.resistances)
        if blow.has_points and not EASY <= total <= VERY_HARD:
            yield f"That is {counted(total, 'point')}, where {EASY} to {VERY_HARD} is usual."
        if total and not blow.has_points:
            yield f"Points play no part under the {method} method."
        if any(new.damage for new in self.resistances) and not blow.has_damage:
            yield f"Damage plays no part under the {method} method."


class OnOpposition(Command):
    access = Access.STORYTELLER
    positional = "opposition"

    opposition: OppositionRef


class DismissOpposition(OnOpposition, tag="dismiss_opposition"):
    """Take an Opposition off the table. One that is overcome leaves when the Scene ends."""

    aliases = ("dismiss",)
    example = "dismiss Vault"

    def decide(self, play: Play) -> Events:
        opposition = play.table.opposition(self.opposition)
        yield OppositionDismissed(opposition=opposition.id, secret=opposition.hidden)
