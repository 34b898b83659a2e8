"""What a Blow's record holds, whoever strikes it."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from ..dice import DiceFrom, Faces, Pool, shown
from ..events import CharacterEvent, Factor
from ..refusals import Forbidden
from ..state import Campaign
from ..values import doc
from ..words import listed
from .methods import TELLING_FACE, Method, Severity
from .state import Character
from .table import Play

SetSeverity = Annotated[Severity, doc("A lesser, mean or hard Blow: 1, 2 or 3")]


class BlowEvent(CharacterEvent[Character], kw_only=True):
    """`vulnerable` and `opening` are set where they added a die. With no dice, none is from."""

    method: Method
    severity: Severity
    vulnerable: bool
    opening: bool = False
    pool: Pool
    dice: Faces
    dice_from: DiceFrom | None
    result: int

    def factors(self, before: Campaign[Any, Any]) -> Iterable[Factor]:
        if self.vulnerable:
            yield Factor(self.character, "Vulnerable", lambda character: character.vulnerable)
        if self.opening:
            yield Factor(self.character, "the opening", lambda character: character.opening)

    def extra_dice(self) -> Iterator[str]:
        if self.opening:
            yield "1 for the opening"
        if self.vulnerable:
            yield "1 for being Vulnerable"

    def thrown(self) -> str:
        """`3d6 (2, 5, 6), with 1 for being Vulnerable: no 1`."""
        extra = listed(self.extra_dice())
        told = shown(self.pool, self.dice) + (f", with {extra}" if extra else "")
        face = TELLING_FACE.get(self.method)
        return f"{told}: {'a' if self.result else 'no'} {face}" if face else told


def leave_to_the_gm(play: Play, advice: str) -> None:
    """Refuse a player what this method gives to the GM, unless the house rules trust players."""
    rules = play.table.rules
    if not rules.trust_players:
        raise Forbidden(f"Under the {rules.method} method {advice}.")
