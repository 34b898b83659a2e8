"""Making a roll, unopposed or opposed."""

from typing import Annotated

from ..common.calls import not_called
from ..core.commands import Access
from ..core.dice import Faces, TypedDice, fit
from ..core.events import Events
from ..core.odds import Modifier, Preview, written
from ..core.refusals import Malformed, Refusal
from ..core.values import Name, doc
from .hands import Hand, applicable, contest_odds, hand_of, narrators_hand
from .rolls import ContestOpposed, ContestResolved
from .state import HARDEST, Call, Descriptors, Stat
from .table import Play
from .terms import Terms, commit, opposing_hand
from .trumps import How, spend, trump_of


def _declare(play: Play, hand: Hand, characteristic: str | None) -> Hand:
    if characteristic is None:
        return hand
    if hand.character is None:
        raise Refusal("no_opponent", "Only a character can trump, and this roll has no opponent.")
    return hand.trumped(trump_of(play.character(hand.character), characteristic))


def _throw(play: Play, hand: Hand, typed: Faces | None, *, secret: bool) -> Hand:
    """A trump needs no dice, but any that were thrown go on record."""
    if hand.trump and typed is None:
        return hand
    return hand.thrown(
        play.roll(hand.pool, typed, hand.character, secret=secret), play.origin(typed)
    )


def _by_difficulty(hand: Hand) -> dict[int, dict[str, str]]:
    difficulties = range(1, HARDEST + 1)
    return {dice: written(contest_odds(hand, narrators_hand(dice))) for dice in difficulties}


class Challenge(Terms, tag="challenge", kw_only=True):
    """Roll against the Narrator or an opponent. With neither named, it answers the open call."""

    access = Access.OWNER
    rolls = True
    positional = "character stat difficulty"
    aliases = ("roll",)
    example = "roll Vane force vs 3 with Armed"

    stat: Annotated[Stat | None, doc("The stat to roll against; the call's if left out")] = None
    helping: Annotated[Descriptors, doc("Descriptors that add a die", word="with")] = ()
    trump: Annotated[Name | None, doc("A characteristic to trump with, instead of rolling")] = None
    how: How = None
    dice: TypedDice = None
    opposing_trump: Annotated[
        Name | None, doc("A characteristic that the opponent trumps with", reserved=True)
    ] = None
    opposing_dice: Annotated[
        TypedDice, doc("The faces that the Narrator or the opponent threw", reserved=True)
    ] = None

    def decide(self, play: Play) -> Events:
        call, hand, opposing = self._hands(play)
        if self.opposing_dice is not None:
            fit(opposing.pool, self.opposing_dice)
        if self.sets_terms():
            commit(play, call)
        unseen = play.character(self.character).hidden
        hand = _throw(play, hand, self.dice, secret=unseen)
        opposing = _throw(play, opposing, self.opposing_dice, secret=unseen or call.secret)
        yield ContestResolved.between(
            hand,
            opposing,
            roll=play.entry,
            secret=call.secret,
            label=self.label or call.label,
            call=None if self.sets_terms() else call.call,
        )
        if opposing.character:
            yield ContestOpposed(opposing.character, play.entry, call.secret)
        yield from spend(play, hand, self.how)
        yield from spend(play, opposing, None)

    def preview(self, play: Play) -> Preview:
        call, hand, opposing = self._hands(play)
        known = play.sees_all or not call.secret
        return Preview(
            pool=hand.pool,
            odds=written(contest_odds(hand, opposing)) if known else None,
            results=written(hand.chances()),
            bonuses=(
                *(Modifier(name, 1, category="dice") for name in hand.helping),
                *(Modifier(name, -1, category="dice") for name in hand.hindering),
            ),
            difficulty=len(opposing.pool) if known else None,
            by_difficulty=_by_difficulty(hand) if play.sees_all else None,
        )

    def _call(self, play: Play) -> Call:
        """The terms that this command sets, or else those of the character's open call."""
        character = play.character(self.character)
        if self.sets_terms():
            if not self.stat:
                raise Malformed(f"Say which stat {character.name} rolls against.")
            return self.terms(play, self.stat)
        if not character.call:
            raise not_called(character, "the Narrator sets a difficulty or an opponent")
        if self.stat not in (None, character.call.stat):
            detail = f"The Narrator called for {character.name}'s {character.call.stat.title()}."
            raise Refusal("wrong_stat", detail)
        return character.call

    def _hands(self, play: Play) -> tuple[Call, Hand, Hand]:
        character, call = play.character(self.character), self._call(play)
        assert call.against is not None
        if self.how and not self.trump:
            raise Malformed("how tells of a trump: name its characteristic too.")
        imposed = (name for name in call.hindering if name in character.descriptors)
        descriptors = applicable(character, self.helping, (*imposed, *self.hindering))
        hand = hand_of(character, call.stat, *descriptors)
        opposing = opposing_hand(play, call.against)
        return call, _declare(play, hand, self.trump), _declare(play, opposing, self.opposing_trump)
