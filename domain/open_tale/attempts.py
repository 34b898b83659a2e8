"""Assembling a roll and throwing it, for one character or for several."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any, Generic, TypeVar

from msgspec import Meta

from ..core import odds
from ..core.commands import Access, Command
from ..core.dice import Faces, Misfit, TypedDice, notation
from ..core.events import Events
from ..core.refusals import Refusal
from ..core.values import CharacterRef, doc
from ..core.words import listed
from . import scores
from .badges import BadgeSpent
from .rolls import Rolled
from .scores import Modifier
from .state import Attribute, Character
from .table import Play

Several = Annotated[tuple[CharacterRef, ...], Meta(max_length=50)]
R = TypeVar("R", bound=Rolled)


def figures(
    character: Character,
    attribute: Attribute,
    modifiers: Iterable[Modifier | None] = (),
    *,
    badge: bool = False,
) -> dict[str, Any]:
    """The fields of a `Rolled` before its dice fall."""
    modifier = scores.net([*modifiers, "disadvantage" if character.setback else None])
    heroic = badge or character.heroic
    return {
        "character": character.id,
        "attribute": attribute,
        "bonus": character.attributes[attribute],
        "modifier": modifier,
        "setback": character.setback,
        "heroic": heroic,
        "pool": scores.pool_for(modifier, heroic=heroic),
    }


def throw_each(play: Play, rolls: Sequence[Rolled], typed: Faces | None) -> Iterator[Rolled]:
    """Typed faces are dealt out in order, and the last to roll takes all that are left."""
    if typed and not rolls:
        raise Misfit("There are no dice to throw: an ambusher may not roll again.")
    try:
        for roll in rolls:
            count = len(typed or ()) if roll is rolls[-1] else len(roll.pool)
            yield roll.thrown(play, typed and typed[:count])
            typed = typed and typed[count:]
    except Misfit as misfit:
        each = (f"{notation(r.pool)} for {play.character(r.character).name}" for r in rolls)
        raise Misfit(f"{misfit.detail} In order, give {listed(each)}.") from None


def preview_each(rolls: Sequence[Rolled]) -> odds.Preview:
    """Nobody passes or fails, so its `results` are the odds of the highest score rolled."""
    best = odds.totals(())
    for roll in rolls:
        best = odds.graded(odds.paired(best, roll.scores()), max)
    pool = tuple(sides for roll in rolls for sides in roll.pool)
    owners = tuple(roll.character for roll in rolls for _ in roll.pool)
    return odds.Preview(pool, None, odds.written(best) if rolls else None, owners=owners)


class Roll(Command, Generic[R], kw_only=True):
    """A command in which one character rolls."""

    access = Access.OWNER
    rolls = True
    positional = "character"

    character: CharacterRef
    modifier: Annotated[Modifier | None, doc("The better or the worse of two throws counts")] = None
    badge: Annotated[bool, doc("Spend a Heroic Badge for a d4")] = False
    dice: Annotated[TypedDice, doc("The 2d6, then any second 2d6, then any d4")] = None

    def assemble(self, play: Play) -> R:
        """The roll with everything in place but its dice."""
        raise NotImplementedError

    def conclude(self, play: Play, roll: R) -> Events:
        yield from ()

    def figures(self, play: Play, attribute: Attribute, *more: Modifier | None) -> dict[str, Any]:
        character = play.character(self.character)
        if self.badge and not (character.badge or character.heroic):
            raise Refusal("no_badge", f"{character.name} has no Heroic Badge to spend.")
        return figures(character, attribute, (self.modifier, *more), badge=self.badge)

    def decide(self, play: Play) -> Events:
        roll, combat = self.assemble(play), play.table.combat
        if self.badge and not play.character(self.character).heroic:
            yield BadgeSpent(self.character, bool(combat and combat.turn == self.character))
        roll = roll.thrown(play, self.dice)
        yield roll
        yield from self.conclude(play, roll)

    def preview(self, play: Play) -> odds.Preview:
        return self.assemble(play).preview()
