"""What lies on a Seln Alora table: called Challenges, foes and Dissonance."""

from typing import Annotated, Literal, Self

from msgspec import Meta, field
from msgspec.structs import replace

from ..common.calls import BaseCall, CallTable
from ..common.things import ThingTable, in_view
from ..core import play, state
from ..core.values import Name, Natural, Value, doc
from .outcomes import Secrecy
from .state import Character, Circle, Element

Difficulty = Annotated[int, Meta(ge=1, le=10_000)]
Defenses = dict[Literal["air", "water", "earth", "fire", "any"], Difficulty]
FoeRef = Annotated[Name, doc("A foe, by name or id", names="thing")]


class Rules(state.Rules):
    compensation_ki_sessions: Annotated[
        Literal[1, 2], doc("How many Sessions' ends it takes for Compensation Ki to expire")
    ] = 1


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
        return replace(self, defenses=None, swaps=(), order=(), enrage=0, fury=0)

    def tactics(self) -> "Tactics | None":
        stances = (self.defenses or {}, *self.swaps) if self.swaps else ()
        return (
            Tactics(stances, self.order, self.enrage)
            if stances or self.order or self.enrage
            else None
        )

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
        )


class Table(ThingTable[Foe], CallTable[Call]):
    kept_in = "foes"
    noun = "foe"

    rules: Rules = field(default_factory=Rules)
    dissonance: Natural | None = 0  # the Storyteller's own: null to the table
    foes: dict[str, Foe] = {}

    def foe(self, id: str) -> Foe:
        return self.thing(id)

    def with_foe(self, foe: Foe) -> Self:
        return self.with_thing(foe)

    def conceal(self) -> Self:
        return replace(super().conceal(), dissonance=None)

    def sheet(self) -> "TableSheet":
        sees_all = self.dissonance is not None
        foes = tuple(foe.sheet(with_tactics=sees_all) for foe in state.oldest_first(self.foes))
        return TableSheet(self.rules, self.dissonance, self.open_calls(), foes)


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


class TableSheet(Value):
    rules: Rules
    dissonance: int | None
    calls: tuple[Call, ...]
    foes: tuple[FoeSheet, ...]


Play = play.Play[Character, Table]
