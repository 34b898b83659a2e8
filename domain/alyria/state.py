"""An Alyria character, and the stats worked out from their moral characteristics."""

from typing import Annotated, Literal, Self, get_args

from msgspec import Meta
from msgspec.structs import asdict, replace

from ..common.calls import BaseCall
from ..core import state
from ..core.names import fresh
from ..core.refusals import Missing, Refusal
from ..core.values import Name, Natural, Value

Stat = Literal["force", "insight", "determination", "virtue"]
STATS: tuple[Stat, ...] = get_args(Stat)

BEST, STARTING, WORST = 1, 6, 10  # a stat is the face to meet, so lower is better
POINTS_PER_INTENSITY = 5
HARDEST = 10  # dice in the Narrator's pool
MOST_INTENSE = 100
MOST_TRAITS = 20  # of characteristics, and of descriptors

Intensity = Annotated[int, Meta(ge=1, le=MOST_INTENSE)]
Stats = Annotated[tuple[Stat, ...], Meta(max_length=len(STATS))]
Descriptors = Annotated[tuple[Name, ...], Meta(max_length=MOST_TRAITS)]
Difficulty = Annotated[int, Meta(ge=1, le=HARDEST)]


class Characteristic(Value):
    intensity: Intensity
    good_for: Stats
    bad_for: Stats
    development: Natural = 0

    @property
    def rises_at(self) -> int:
        return POINTS_PER_INTENSITY * self.intensity

    def developed(self) -> Self:
        """With one more development point, and the rise in Intensity if that earns it."""
        if self.development + 1 < self.rises_at:
            return replace(self, development=self.development + 1)
        return replace(self, intensity=min(MOST_INTENSE, self.intensity + 1), development=0)

    def effect(self, stat: Stat) -> int:
        return self.intensity * ((stat in self.bad_for) - (stat in self.good_for))

    def check(self, name: str) -> None:
        if not self.good_for and not self.bad_for:
            raise Refusal("no_stat", f"{name} must be good or bad for at least one stat.")
        if both := [stat for stat in self.good_for if stat in self.bad_for]:
            detail = f"{name} cannot be both good and bad for {both[0].title()}."
            raise Refusal("good_and_bad", detail)


class Against(Value):
    """The Narrator's side of a roll: a number of dice, or an opponent's stat and descriptors."""

    difficulty: Difficulty | None = None
    opponent: str | None = None
    stat: Stat | None = None
    helping: Descriptors = ()
    hindering: Descriptors = ()


class Call(BaseCall):
    """A roll that the Narrator asked for in entry `call`. A `secret` one hides `against`."""

    stat: Stat
    hindering: Descriptors
    label: Name | None
    against: Against | None
    secret: bool

    def conceal(self) -> Self:
        return replace(self, against=None) if self.secret else self


class Memo(Value):
    """The entry that a trump would apply to."""

    latest_roll: int = 0


class Character(state.Character):
    characteristics: dict[str, Characteristic]
    descriptors: Descriptors
    trump_spent: bool = False
    call: Call | None = None
    memo: Memo = Memo()

    def stat(self, stat: Stat) -> int:
        effects = sum(each.effect(stat) for each in self.characteristics.values())
        return max(BEST, min(WORST, STARTING + effects))

    def stats(self) -> dict[Stat, int]:
        return {stat: self.stat(stat) for stat in STATS}

    def characteristic(self, name: str) -> Characteristic:
        if name not in self.characteristics:
            raise Missing("unknown_characteristic", f"{self.name} is not {name}.")
        return self.characteristics[name]

    def with_characteristic(self, name: str, characteristic: Characteristic) -> Self:
        return replace(self, characteristics={**self.characteristics, name: characteristic})

    def conceal(self) -> Self:
        return replace(self, call=self.call and self.call.conceal(), memo=Memo())

    def carried(self) -> Self:
        return replace(self, trump_spent=False)

    def check(self) -> None:
        for name, characteristic in self.characteristics.items():
            characteristic.check(name)
        for index, descriptor in enumerate(self.descriptors):
            fresh(descriptor, self.descriptors[:index])

    def sheet(self) -> "Sheet":
        return Sheet(
            **self.identity(),
            stats=self.stats(),
            characteristics={
                name: CharacteristicSheet(**asdict(each), rises_at=each.rises_at)
                for name, each in self.characteristics.items()
            },
            descriptors=self.descriptors,
            trump_spent=self.trump_spent,
            call=self.call,
        )


class CharacteristicSheet(Value):
    """Its Intensity goes up when `development` reaches `rises_at`."""

    intensity: int
    good_for: tuple[Stat, ...]
    bad_for: tuple[Stat, ...]
    development: int
    rises_at: int


class Sheet(state.Identity):
    stats: dict[Stat, int]
    characteristics: dict[str, CharacteristicSheet]
    descriptors: tuple[str, ...]
    trump_spent: bool
    call: Call | None
