from kiledger.game import Access, CharacterRef, Command, Events, Preview, TypedDice, written

from .outcomes import POOL, chances, judge
from .rolls import NerveTested
from .table import Play


class Dare(Command, tag="dare"):
    """Test a character's Nerve."""

    access = Access.OWNER
    rolls = True
    positional = "character"
    example = "dare Ida"

    character: CharacterRef
    dice: TypedDice = None

    def decide(self, play: Play) -> Events:
        character = play.character(self.character)
        dice = play.roll(POOL, self.dice, character.id)
        outcome = judge(sum(dice), character.nerve)
        dice_from = play.origin(self.dice)
        yield NerveTested(character.id, character.nerve, POOL, dice, dice_from, outcome)

    def preview(self, play: Play) -> Preview:
        return Preview(POOL, written(chances(play.character(self.character).nerve)))
