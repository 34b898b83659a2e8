"""The five methods: which dice a character's Blow takes, and what their faces mean."""

from fractions import Fraction
from functools import cache
from typing import ClassVar, Literal

from ..core.dice import Faces, Pool
from ..core.odds import Odds, die, exact, graded
from ..core.values import Value
from .outcomes import Outcome

Method = Literal["resist", "active", "established", "feelings", "deodatus"]
# In the order in which the rules number them.
_TITLES = {
    "resist": "Resist Blows",
    "active": "Active Rolls",
    "established": "Damage as Established",
    "feelings": "Fantasy & Feelings",
}
METHOD_NAMES = {
    name: method
    for number, (method, title) in enumerate(_TITLES.items(), 1)
    for name in (str(number), f"method {number}", title)
}
Severity = Literal["lesser", "mean", "hard"]

WEIGHTS: dict[Severity, int] = {"lesser": 1, "mean": 2, "hard": 3}
TELLING_FACE: dict[Method, int] = {"resist": 1, "active": 6}  # the face that decides a Blow


@cache
def showings(face: int, dice: int) -> Odds[int]:
    """The odds of each number of d6 showing one face."""
    return exact(dice @ (die(6) == face).if_else(1, 0))


def telling_dice(method: Method, pool: Pool) -> Odds[int]:
    """The odds of each number of dice in the GM's Blow that would cost Hold."""
    return showings(TELLING_FACE[method], len(pool))


def blow_suffered(method: Method, severity: Severity, dice: Faces) -> int:
    """How many dice of the GM's Blow show the deciding face; with no dice, its weight."""
    return dice.count(TELLING_FACE[method]) if dice else WEIGHTS[severity]


@cache
def _sorted_throws(dice: int) -> Odds[Faces]:
    return exact(die(6).pool(dice).expand()) if dice else {(): Fraction(1)}


class Blow(Value):
    """A Blow against a Resistance, with all that bears on it before the dice fall."""

    outcomes: ClassVar[tuple[Outcome, ...]] = ("damaged", "overcome")
    has_damage: ClassVar[bool] = False
    has_points: ClassVar[bool] = False

    weight: int
    damage: int
    points: int
    opening: bool
    vulnerable: bool
    doubles: bool

    def pool(self) -> Pool:
        return (6,) * self.weight

    def kept(self, dice: Faces) -> Faces:
        return dice

    def result(self, dice: Faces) -> int:
        """The one number that decides the outcome."""
        raise NotImplementedError

    def outcome(self, dice: Faces) -> Outcome:
        raise NotImplementedError

    def points_lost(self) -> int:
        """What the Blow takes from the Resistance's points."""
        return 0

    def hold_lost(self, dice: Faces) -> int:
        return 0

    def double_six(self, dice: Faces) -> bool:
        return False

    def throws(self) -> Odds[Faces]:
        """The odds of each throw that the method can tell from the others."""
        return _sorted_throws(len(self.pool()))

    def odds(self) -> Odds[str]:
        return graded(self.throws(), self.outcome, self.outcomes)


class Resist(Blow):
    """Method 1, Resist Blows. Each point of damage adds a die, and any 1 overcomes."""

    has_damage = True
    face: ClassVar[int] = TELLING_FACE["resist"]

    def pool(self) -> Pool:
        return (6,) * (self.weight + self.damage)

    def result(self, dice: Faces) -> int:
        return dice.count(self.face)

    def outcome(self, dice: Faces) -> Outcome:
        return "overcome" if self.face in dice else "damaged"

    def throws(self) -> Odds[Faces]:
        # The pool can be large, and the other faces do not matter.
        return graded(showings(self.face, len(self.pool())), lambda count: (self.face,) * count)


class Active(Resist):
    """Method 2, Active Rolls. The same from the other side of the table, on a 6."""

    face = TELLING_FACE["active"]


class Established(Blow):
    """Method 3, Damage as Established. No dice: the Blow takes its weight in points."""

    has_points = True

    def pool(self) -> Pool:
        return ()

    def result(self, dice: Faces) -> int:
        return self.weight

    def outcome(self, dice: Faces) -> Outcome:
        return "overcome" if self.weight >= self.points else "damaged"

    def points_lost(self) -> int:
        return self.weight


class Feelings(Blow):
    """Method 4, Fantasy & Feelings. A die above the points overcomes, and a 1 costs Hold."""

    has_points = True

    def pool(self) -> Pool:
        return (6,) * (self.weight + self.opening + self.vulnerable)

    def kept(self, dice: Faces) -> Faces:
        """An opening drops the lowest die, and being Vulnerable the highest."""
        return tuple(sorted(dice)[self.opening : len(dice) - self.vulnerable])

    def result(self, dice: Faces) -> int:
        return max(self.kept(dice))

    def outcome(self, dice: Faces) -> Outcome:
        worn_out = self.points <= self.points_lost()
        wins = self.result(dice) > self.points or self.double_six(dice) or worn_out
        return "overcome" if wins else "damaged"

    def points_lost(self) -> int:
        return 1

    def hold_lost(self, dice: Faces) -> int:
        return min(self.kept(dice).count(1), 2 if self.doubles else 1)

    def double_six(self, dice: Faces) -> bool:
        return self.doubles and self.kept(dice).count(6) >= 2


class Deodatus(Blow):
    """Deodatus's suggestion. The sum of the two highest dice picks one of four outcomes."""

    outcomes = ("hard_counter", "soft_counter", "beaten", "destroyed")

    def kept(self, dice: Faces) -> Faces:
        return tuple(sorted(dice)[-2:])

    def result(self, dice: Faces) -> int:
        return sum(self.kept(dice))

    def outcome(self, dice: Faces) -> Outcome:
        total = self.result(dice)
        if total >= 10:
            return "destroyed" if total == 12 else "beaten"
        return "soft_counter" if total >= 7 else "hard_counter"


METHODS: dict[Method, type[Blow]] = {
    "resist": Resist,
    "active": Active,
    "established": Established,
    "feelings": Feelings,
    "deodatus": Deodatus,
}
