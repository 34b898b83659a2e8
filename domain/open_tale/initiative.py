"""Defining combat order (4.3)."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from ..core import odds
from ..core.commands import Access, Command
from ..core.dice import TypedDice
from ..core.events import CharacterEvent, Events, Factor, Open, TableEvent
from ..core.names import Names
from ..core.refusals import Refusal
from ..core.state import Campaign
from ..core.values import doc
from ..core.words import listed, terms
from .attempts import Roll, Several, figures, preview_each, throw_each
from .rolls import Rolled
from .state import Character
from .table import Combat, Combatant, Play, Table


class InitiativeRolled(Rolled, tag="initiative_rolled"):
    def evolve(self, character: Character) -> Character:
        return replace(super().evolve(character), ambush=None, may_recover=True)

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} rolls initiative: {self.arithmetic()}."


class AmbushKept(CharacterEvent[Character], Open, tag="ambush_kept"):
    score: int

    def evolve(self, character: Character) -> Character:
        return replace(character, ambush=None, may_recover=True)

    def factors(self, before: Campaign[Any, Any]) -> Iterable[Factor]:
        text = f"the ambush's {self.score}"
        return (Factor(self.character, text, lambda c: c.ambush, paths=("ambush",)),)

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} keeps the ambush's {self.score}."


class CombatStarted(TableEvent[Table], Open, tag="combat_started"):
    def evolve(self, table: Table) -> Table:
        return replace(table, combat=Combat())

    def narrate(self, names: Names) -> str:
        return "Combat begins."


class CombatEvent(TableEvent[Table], Open):
    def amend(self, combat: Combat) -> Combat:
        raise NotImplementedError

    def evolve(self, table: Table) -> Table:
        return replace(table, combat=self.amend(table.fight()))


class CombatantsPlaced(CombatEvent, tag="combatants_placed"):
    """`order` is what the queue comes to. On a tie, whoever was there or named first leads."""

    placed: tuple[Combatant, ...]
    order: tuple[Combatant, ...]

    def amend(self, combat: Combat) -> Combat:
        others = reduce(Combat.without, (each.character for each in self.placed), combat).order
        return replace(combat, order=tuple(sorted((*others, *self.placed), key=Combatant.rank)))

    def involves(self) -> Iterable[str]:
        return (each.character for each in self.order)

    def narrate(self, names: Names) -> str:
        ranks = [each.rank() for each in self.order]

        def told(each: Combatant) -> str:
            tied = ranks.count(each.rank()) > 1
            place = terms(str(each.score), each.surprised and "surprised", tied and "tied")
            return names[each.character] + place

        return f"The order: {', '.join(map(told, self.order))}."


class TieBroken(CombatEvent, tag="tie_broken"):
    order: tuple[str, ...]

    def amend(self, combat: Combat) -> Combat:
        """They change places among themselves, and nobody else moves."""
        tied = iter(filter(None, map(combat.place_of, self.order)))
        order = (next(tied) if each.character in self.order else each for each in combat.order)
        return replace(combat, order=tuple(sorted(order, key=Combatant.rank)))

    def involves(self) -> Iterable[str]:
        return self.order

    def narrate(self, names: Names) -> str:
        return f"The tie is broken: {', then '.join(names[id] for id in self.order)}."


def _enter(
    play: Play, ids: Sequence[str], surprised: Sequence[str], rolls: Iterable[Rolled]
) -> Events:
    """Give these characters their places: by their `rolls`, or by the ambush that they kept."""
    scores = {roll.character: roll.score for roll in rolls}
    for id in ids:
        if id not in scores:
            scores[id] = play.character(id).ambush or 0
            yield AmbushKept(id, scores[id])
    placed = CombatantsPlaced(tuple(Combatant(id, scores[id], id in surprised) for id in ids), ())
    if ids:
        yield replace(placed, order=placed.amend(play.table.fight()).order)


class StartCombat(Command, tag="start_combat"):
    """Begin a combat, and roll initiative for those named. Others can roll their own."""

    access = Access.STORYTELLER
    rolls = True
    positional = "characters"
    aliases = ("combat",)
    example = "combat Rat, Bram surprised Cora"

    characters: Annotated[Several, doc("Who fights")] = ()
    surprised: Annotated[Several, doc("Who fights too, but goes last")] = ()
    dice: Annotated[TypedDice, doc("Each one's faces in order; ambushers roll none")] = None

    def _ids(self) -> list[str]:
        return list(dict.fromkeys((*self.characters, *self.surprised)))

    def _rolls(self, play: Play) -> list[Rolled]:
        if play.table.combat:
            raise Refusal("combat_running", "A combat is running: roll initiative to join it.")
        fighters = [play.in_view(id) for id in self._ids()]
        return [InitiativeRolled(**figures(c, "dexterity")) for c in fighters if c.ambush is None]

    def decide(self, play: Play) -> Events:
        rolls = list(throw_each(play, self._rolls(play), self.dice))
        yield CombatStarted()
        yield from rolls
        yield from _enter(play, self._ids(), self.surprised, rolls)

    def preview(self, play: Play) -> odds.Preview:
        return preview_each(self._rolls(play))


class RollInitiative(Roll[InitiativeRolled], tag="roll_initiative", kw_only=True):
    """Join the running combat by rolling for Dexterity. An ambusher keeps the roll already made."""

    aliases = ("initiative",)
    example = "initiative Bram"

    surprised: Annotated[bool, doc("Go at the end of the queue", reserved=True)] = False

    def assemble(self, play: Play) -> InitiativeRolled:
        character = play.in_view(self.character)
        if play.table.fight().place_of(character.id):
            raise Refusal("in_combat", f"{character.name} has a place in the order already.")
        if character.ambush is not None and (self.dice or self.badge or self.modifier):
            detail = f"{character.name} keeps the ambush's {character.ambush}, and rolls no more."
            raise Refusal("already_rolled", detail)
        return InitiativeRolled(**self.figures(play, "dexterity"))

    def decide(self, play: Play) -> Events:
        if play.character(self.assemble(play).character).ambush is None:
            yield from super().decide(play)
        else:
            yield from self._join(play, [])

    def conclude(self, play: Play, roll: InitiativeRolled) -> Events:
        yield from self._join(play, [roll])

    def _join(self, play: Play, rolls: list[Rolled]) -> Events:
        ids = [self.character]
        return _enter(play, ids, ids if self.surprised else [], rolls)

    def preview(self, play: Play) -> odds.Preview:
        preview, kept = super().preview(play), play.character(self.character).ambush
        return preview if kept is None else odds.Preview((), None, {kept: "1"})


class BreakTie(Command, tag="break_tie"):
    """Decide the order of combatants who tied."""

    access = Access.STORYTELLER
    positional = "characters"
    aliases = ("tie",)
    example = "break tie Bram, Rat"

    characters: Annotated[Several, Meta(min_length=2), doc("In the order that they are to go")]

    def decide(self, play: Play) -> Events:
        combat, ids = play.table.fight(), tuple(dict.fromkeys(self.characters))
        ranks = {place and place.rank() for place in map(combat.place_of, ids)}
        if len(ids) < 2 or len(ranks) > 1 or None in ranks:
            names = listed(play.character(id, even_retired=True).name for id in self.characters)
            raise Refusal("no_tie", f"{names} are not tied in the order.")
        yield TieBroken(ids)
