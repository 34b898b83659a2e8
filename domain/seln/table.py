"""What lies on a Seln Alora table: foes, calls, Chains, the Encounter and what is prepared."""

from typing import Annotated, Literal, Self

from msgspec import Meta, field
from msgspec.structs import replace

from ..common.calls import BaseCall, CallTable
from ..common.things import ThingTable, in_view
from ..core import play, state
from ..core.refusals import Refusal
from ..core.values import Amount, Name, Natural, Value, doc
from .chains.state import Chain, ChainSheet
from .encounters.state import Encounter, EncounterSheet
from .outcomes import Secrecy
from .preparation.state import CallPlan, ChainPlan, FoePlan, Prepared
from .state import Character, Circle, Defenses, Difficulty, Element, Timed

FoeRef = Annotated[Name, doc("A foe, by name or id", names="thing")]
ActorRef = Annotated[Name, doc("A character or a foe, by name or id", names="actor")]


class Rules(state.Rules):
    compensation_ki_sessions: Annotated[
        Literal[1, 2], doc("How many Sessions' ends it takes for Compensation Ki to expire")
    ] = 1
    one_health_a_hit: Annotated[bool, doc("Damage that passes Aura takes 1 Health at most")] = False
    no_charge_from_standard: Annotated[
        bool, doc("A Standard Result's Flourish gives no Charge")
    ] = False
    storyteller_allows_standard: Annotated[
        bool, doc("Only the Storyteller may give someone their Standard Result")
    ] = False
    storyteller_advances: Annotated[bool, doc("Only the Storyteller advances characters")] = False


class Call(BaseCall):
    """A Challenge that waits for its roll. With no `characters`, anyone may take it up."""

    elements: tuple[Element, ...]
    difficulty: Annotated[int, Meta(ge=1)] | None  # with its Penalty
    penalty: Natural | None
    secrecy: Secrecy
    hint: str | None
    label: str | None
    mandatory: bool
    group: bool
    characters: tuple[str, ...]
    assess: str | None
    declined: tuple[str, ...] = ()
    answers: dict[str, int] = {}  # the entry of each part of a group's so far

    def conceal(self) -> Self:
        return self if self.secrecy == "open" else replace(self, difficulty=None, penalty=None)

    def awaits(self, character: str) -> bool:
        called = character in self.characters or not self.characters
        return called and character not in (*self.declined, *self.answers)

    def is_complete(self) -> bool:
        """Whether all whom it names have rolled or declined."""
        return bool(self.characters) and not any(map(self.awaits, self.characters))


class FoeCondition(Timed):
    """A Restraint's `severity` would give hidden Defenses away, so it is null while they are."""

    severity: Amount | None
    binds: Element | None = None
    difficulty: Difficulty | None = None

    def conceal(self) -> Self:
        return replace(self, severity=None) if self.binds else self


class Foe(Value):
    """A foe.

    After each hit its Defenses become the next of its `swaps`, and after the last, `defenses`
    again.
    """

    id: str
    name: str
    circle: Circle
    hits: Annotated[int, Meta(ge=1)]
    defenses: Defenses | None
    swaps: tuple[Defenses, ...]
    order: tuple[Element, ...]
    attack: str | None
    enrage: Natural
    hidden: bool
    hidden_defenses: bool
    taken: Natural = 0
    fury: Natural = 0
    boss: bool | None = None
    conditions: dict[str, FoeCondition] = {}

    @property
    def is_boss(self) -> bool:
        return self.hits > 1 if self.boss is None else self.boss

    @property
    def defeated(self) -> bool:
        return self.taken >= self.hits

    @property
    def secretive(self) -> bool:
        return self.hidden or self.hidden_defenses

    def check_in_view(self) -> None:
        in_view(self, "foe")

    def stance(self) -> Defenses | None:
        """Its Defenses just now."""
        return (self.defenses, *self.swaps)[self.taken % (len(self.swaps) + 1)]

    def needs(self) -> Element | None:
        return self.order[self.taken % len(self.order)] if self.order else None

    def defense(self, element: Element) -> int | None:
        """What an attack in this element must meet, or None where it is ineffective."""
        stance = self.stance() or {}
        return stance.get(element, stance.get("any")) if self.needs() in (None, element) else None

    def conceal(self) -> Self:
        if not self.hidden_defenses:
            return self
        conditions = {name: condition.conceal() for name, condition in self.conditions.items()}
        return replace(
            self, defenses=None, swaps=(), order=(), enrage=0, fury=0, conditions=conditions
        )

    def tactics(self) -> "Tactics | None":
        if not (self.swaps or self.order or self.enrage):
            return None
        stances = (self.defenses or {}, *self.swaps) if self.swaps else ()
        return Tactics(stances, self.order, self.enrage)

    def sheet(self, *, with_tactics: bool = False) -> "FoeSheet":
        return FoeSheet(
            id=self.id,
            name=self.name,
            circle=self.circle,
            hits=self.hits,
            taken=self.taken,
            defeated=self.defeated,
            defenses=self.stance(),
            needs=self.needs(),
            attack=self.attack,
            fury=self.fury,
            hidden=self.hidden,
            hidden_defenses=self.hidden_defenses,
            tactics=self.tactics() if with_tactics else None,
            boss=self.is_boss,
            conditions=self.conditions,
        )


class Table(ThingTable[Foe], CallTable[Call]):
    kept_in = "foes"
    noun = "foe"

    rules: Rules = field(default_factory=Rules)
    dissonance: Natural | None = 0  # the Storyteller's own: null to the table
    foes: dict[str, Foe] = {}
    encounter: Encounter | None = None
    chains: dict[str, Chain] = {}
    prepared: Prepared = field(default_factory=Prepared)

    def foe(self, id: str) -> Foe:
        return self.thing(id)

    def standing(self, id: str) -> Foe:
        if (foe := self.foe(id)).defeated:
            raise Refusal("foe_defeated", f"{foe.name} has fallen.")
        return foe

    def with_foe(self, foe: Foe) -> Self:
        return self.with_thing(foe)

    def conceal(self) -> Self:
        seen = super().conceal()
        return replace(
            seen,
            dissonance=None,
            encounter=self.encounter and self.encounter.conceal(seen.foes),
            chains={id: chain.conceal() for id, chain in self.chains.items()},
            prepared=Prepared(),
        )

    def phases(self) -> tuple[list[str], list[str], list[str]]:
        """Those who take Turns in the Encounter: the bosses, the party, and the other foes."""
        standing = [foe for foe in state.oldest_first(self.foes) if not foe.defeated]
        return (
            [foe.id for foe in standing if foe.is_boss],
            list(self.encounter.allies if self.encounter else ()),
            [foe.id for foe in standing if not foe.is_boss],
        )

    def sheet(self) -> "TableSheet":
        sees_all = self.dissonance is not None
        foes = tuple(foe.sheet(with_tactics=sees_all) for foe in state.oldest_first(self.foes))
        return TableSheet(
            self.rules,
            self.dissonance,
            self.open_calls(),
            foes,
            self.encounter and self.encounter.sheet(self.phases(), self.foes),
            tuple(chain.sheet() for chain in state.oldest_first(self.chains)),
            *self.prepared.in_order(),
        )


class Tactics(Value):
    """How a boss fights. Each hit moves it to the next of its `stances` and of its `order`."""

    stances: tuple[Defenses, ...]
    order: tuple[Element, ...]
    enrage: int


class FoeSheet(Value):
    id: str
    name: str
    circle: int
    hits: int
    taken: int
    defeated: bool
    defenses: Defenses | None
    needs: Element | None
    attack: str | None
    fury: int
    hidden: bool
    hidden_defenses: bool
    tactics: Annotated[Tactics | None, doc("A boss's, for the Storyteller alone")] = None
    boss: bool = False
    conditions: dict[str, FoeCondition] = {}


class TableSheet(Value):
    """The bestiary and all else that is prepared is empty in the table's view."""

    rules: Rules
    dissonance: int | None
    calls: tuple[Call, ...]
    foes: tuple[FoeSheet, ...]
    encounter: EncounterSheet | None = None
    chains: tuple[ChainSheet, ...] = ()
    bestiary: tuple[FoePlan, ...] = ()
    prepared_chains: tuple[ChainPlan, ...] = ()
    prepared_calls: tuple[CallPlan, ...] = ()


Play = play.Play[Character, Table]
