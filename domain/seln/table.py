"""What lies on a Seln Alora table: called Challenges, foes and Dissonance."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from msgspec import Meta, field
from msgspec.structs import replace

from .. import play, state
from ..refusals import Gone, Missing
from ..values import Name, Natural, Value, doc
from .grades import Secrecy
from .state import Character, Circle, Element

Difficulty = Annotated[int, Meta(ge=1, le=10_000)]
Defenses = dict[Literal["air", "water", "earth", "fire", "any"], Difficulty]
FoeRef = Annotated[Name, doc("A foe, by name or id", names="thing")]


class Rules(state.Rules):
    compensation_ki_sessions: Annotated[
        Literal[1, 2], doc("How many Sessions' ends it takes for Compensation Ki to expire")
    ] = 1


class Call(Value):
    """A Challenge that waits for its roll. With no `characters`, anyone may take it up."""

    call: int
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

    def awaited(self) -> list[str]:
        return [id for id in self.characters if id not in (*self.declined, *self.answers)]


class Foe(Value):
    """After each hit it moves to the next of its `swaps`, and then round to `defenses` again."""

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

    def sheet(self) -> "FoeSheet":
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
        )


class Table(state.Table):
    rules: Rules = field(default_factory=Rules)
    dissonance: Natural | None = 0  # the Storyteller's own: null to the table
    calls: dict[int, Call] = {}
    foes: dict[str, Foe] = {}

    def call(self, number: int) -> Call:
        if number not in self.calls:
            raise Gone("call_closed", f"The Challenge called in entry {number} is no longer open.")
        return self.calls[number]

    def foe(self, id: str) -> Foe:
        if id not in self.foes:
            raise Missing("unknown_foe", f"There is no foe {id}.")
        return self.foes[id]

    def with_call(self, call: Call) -> Self:
        return replace(self, calls={**self.calls, call.call: call})

    def with_foe(self, foe: Foe) -> Self:
        return replace(self, foes={**self.foes, foe.id: foe})

    def things(self) -> Mapping[str, str]:
        return {id: foe.name for id, foe in self.foes.items()}

    def conceal(self) -> Self:
        calls = {number: call.conceal() for number, call in self.calls.items()}
        foes = {id: foe.conceal() for id, foe in self.foes.items() if not foe.hidden}
        return replace(self, dissonance=None, calls=calls, foes=foes)

    def sheet(self) -> "TableSheet":
        calls = tuple(self.calls[number] for number in sorted(self.calls))
        foes = sorted(self.foes.values(), key=lambda foe: int(foe.id.rpartition("_")[2]))
        return TableSheet(self.rules, self.dissonance, calls, tuple(foe.sheet() for foe in foes))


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


class TableSheet(Value):
    rules: Rules
    dissonance: int | None
    calls: tuple[Call, ...]
    foes: tuple[FoeSheet, ...]


Play = play.Play[Character, Table]
