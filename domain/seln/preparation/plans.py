"""Keeping a plan, finding it by name, and throwing it away."""

from typing import Annotated, Any, ClassVar, Self, get_args

from msgspec.structs import replace

from ...core.commands import Access, Command
from ...core.events import Events, TableEvent
from ...core.names import Names, pick, same
from ...core.refusals import Refusal, check_limit
from ...core.values import Name, doc, without
from ..table import Play, Table
from .state import PlanKind

MOST_PLANS = 200  # of each kind
NOUNS: dict[PlanKind, str] = {"foe": "foe", "chain": "Chain", "call": "call"}


class PlanEvent(TableEvent[Table]):
    """The table sees nothing of preparation."""

    def for_table(self) -> Self | None:
        return None


def _holding(table: Table, kind: PlanKind, plans: dict[str, Any]) -> Table:
    return replace(table, prepared=replace(table.prepared, **{kind: plans}))


class PlanKept(PlanEvent):
    """It takes the place of any plan of the same kind and name."""

    kind: ClassVar[PlanKind]

    plan: Any

    def evolve(self, table: Table) -> Table:
        plans = table.prepared.of(self.kind)
        others = without(plans, same(self.plan.name, plans) or "")
        return _holding(table, self.kind, {**others, self.plan.name: self.plan})

    def within_limit(self, play: Play) -> Self:
        plans = self.evolve(play.table).prepared.of(self.kind)
        check_limit(len(plans), MOST_PLANS, "plans", "Each kind of preparation", "discard some")
        return self


class PlanRemoved(PlanEvent, tag="plan_removed"):
    """It is `used` if it has gone to the table."""

    kind: PlanKind
    name: str
    used: bool

    def evolve(self, table: Table) -> Table:
        return _holding(table, self.kind, without(table.prepared.of(self.kind), self.name))

    def narrate(self, names: Names) -> str:
        return "" if self.used else f"The prepared {NOUNS[self.kind]} {self.name} is discarded."


def plan_called(play: Play, kind: PlanKind, name: str) -> str:
    """The key of the plan that a name means."""
    return pick(name, play.table.prepared.of(kind), f"prepared {NOUNS[kind]}")


class Discard(Command, tag="discard"):
    """Throw away a prepared foe, Chain or call."""

    access = Access.STORYTELLER
    positional = "kind name"
    example = "discard foe Bandit"

    name: Name
    kind: Annotated[PlanKind | None, doc("Not needed if only one has that name")] = None

    def decide(self, play: Play) -> Events:
        kinds: tuple[PlanKind, ...] = (self.kind,) if self.kind else get_args(PlanKind)
        prepared = play.table.prepared
        name = pick(self.name, (name for kind in kinds for name in prepared.of(kind)), "plan")
        having: list[PlanKind] = [kind for kind in kinds if name in prepared.of(kind)]
        if len(having) > 1:
            raise Refusal("ambiguous_name", f"Say which {name}: {' or '.join(having)}.")
        yield PlanRemoved(having[0], name, used=False)
