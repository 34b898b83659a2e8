"""A combat's turns, moving in them (4.4), and its end."""

from collections.abc import Iterable

from msgspec.structs import replace

from ..core.access import check_owner
from ..core.commands import Access, Command
from ..core.events import Events, Open, TableEvent
from ..core.names import Names
from ..core.refusals import Forbidden, Refusal
from ..core.values import CharacterRef
from .attempts import Roll
from .badges import end_heroism
from .initiative import CombatEvent
from .rolls import Rolled
from .surprise import AmbushLapsed
from .table import Combat, Play, Table


class TurnStarted(CombatEvent, tag="turn_started"):
    combatant: str
    round: int

    def amend(self, combat: Combat) -> Combat:
        turn = self.combatant if combat.place_of(self.combatant) else None
        return replace(combat, turn=turn, round=self.round)

    def involves(self) -> Iterable[str]:
        return (self.combatant,)

    def narrate(self, names: Names) -> str:
        return f"Round {self.round}: {names[self.combatant]}'s turn."


class CombatLeft(CombatEvent, tag="combat_left"):
    combatant: str

    def amend(self, combat: Combat) -> Combat:
        turn = None if combat.turn == self.combatant else combat.turn
        return replace(combat.without(self.combatant), turn=turn)

    def involves(self) -> Iterable[str]:
        return (self.combatant,)

    def narrate(self, names: Names) -> str:
        return f"{names[self.combatant]} leaves the combat."


class CombatEnded(TableEvent[Table], Open, tag="combat_ended"):
    def evolve(self, table: Table) -> Table:
        return replace(table, combat=None)

    def narrate(self, names: Names) -> str:
        return "The combat is over."


class Moved(Rolled, tag="moved"):
    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} moves: {self.arithmetic()} du at most."


def _next_turn(play: Play, leaving: str | None = None) -> TurnStarted | None:
    """The turn of the next in the order who is still standing."""
    combat = play.table.fight()
    ids = combat.ids()
    after = ids.index(combat.turn) + 1 if combat.turn in ids else len(ids)
    queue = [(id, combat.round) for id in ids[after:]] + [(id, combat.round + 1) for id in ids]
    for id, round in queue:
        character = play.character(id, even_retired=True)
        if character.health and not character.retired and id != leaving:
            return TurnStarted(id, round)
    return None


def end_combat(play: Play) -> Events:
    if play.table.combat:
        yield CombatEnded()
    yield from end_heroism(play)
    yield from (AmbushLapsed(c.id) for c in play.campaign.cast() if c.ambush is not None)


class NextTurn(Command, tag="next_turn"):
    """Pass the turn on, skipping those at 0 Health. A player can end their own."""

    access = Access.PLAYER
    aliases = ("end_turn",)
    example = "next turn"

    def permit(self, play: Play) -> None:
        turn = play.table.fight().turn
        if turn is None:
            raise Forbidden("The Storyteller starts the first turn.")
        check_owner(play, turn)

    def decide(self, play: Play) -> Events:
        turn = _next_turn(play)
        if turn is None:
            raise Refusal("nobody_standing", "Nobody in the order can take a turn.")
        yield from end_heroism(play)
        yield turn


class Move(Roll[Moved], tag="move"):
    """Roll for Motion. The score is the farthest that the character can move."""

    example = "move Bram"

    def assemble(self, play: Play) -> Moved:
        return Moved(**self.figures(play, "motion"))


class LeaveCombat(Command, tag="leave_combat"):
    """Take a character out of the order. If it was their turn, it passes on."""

    access = Access.STORYTELLER
    positional = "character"
    example = "leave combat Rat"

    character: CharacterRef

    def decide(self, play: Play) -> Events:
        combat, name = play.table.fight(), play.character(self.character, even_retired=True).name
        if not combat.place_of(self.character):
            raise Refusal("not_in_combat", f"{name} is not in the order.")
        turn = _next_turn(play, self.character)
        yield CombatLeft(self.character)
        if combat.turn == self.character:
            yield from end_heroism(play)
            if turn:
                yield turn


class EndCombat(Command, tag="end_combat"):
    """End the combat, so that those who fought can recover. The Scene's end does so too."""

    access = Access.STORYTELLER
    example = "end combat"

    def decide(self, play: Play) -> Events:
        play.table.fight()
        yield from end_combat(play)
