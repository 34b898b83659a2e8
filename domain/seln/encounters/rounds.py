"""Starting an Encounter, its Rounds, and its end."""

from collections.abc import Iterable
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from ...core.commands import Access, Command
from ...core.events import Event, Events, Open, TableEvent
from ...core.names import Names
from ...core.refusals import Refusal
from ...core.values import CharacterRef, doc
from ...core.words import listed
from ..table import Play, Table
from .expiry import bearers, count_a_round, expire
from .state import Encounter


class EncounterStarted(TableEvent[Table], Open, tag="encounter_started"):
    allies: tuple[str, ...]

    def evolve(self, table: Table) -> Table:
        return replace(table, encounter=Encounter(1, self.allies))

    def involves(self) -> Iterable[str]:
        return self.allies

    def narrate(self, names: Names) -> str:
        who = listed(names[id] for id in self.allies)
        begins = f"An Encounter begins for {who}" if who else "An Encounter begins"
        return f"{begins}. Round 1."


class EncounterEvent(TableEvent[Table]):
    """A change to the Encounter. It does nothing if that is voided, so that a roll can stand."""

    def amend(self, encounter: Encounter) -> Encounter | None:
        raise NotImplementedError

    def evolve(self, table: Table) -> Table:
        return replace(table, encounter=table.encounter and self.amend(table.encounter))

    def for_table(self) -> Self | None:
        return self


class RoundStarted(EncounterEvent, tag="round_started"):
    round: int

    def amend(self, encounter: Encounter) -> Encounter:
        return Encounter(encounter.round + 1, encounter.allies)

    def narrate(self, names: Names) -> str:
        return f"Round {self.round} begins."


class EncounterLeft(EncounterEvent, tag="encounter_left"):
    who: str

    def amend(self, encounter: Encounter) -> Encounter:
        return replace(encounter, allies=tuple(id for id in encounter.allies if id != self.who))

    def involves(self) -> Iterable[str]:
        return (self.who,)

    def narrate(self, names: Names) -> str:
        return f"{names[self.who]} leaves the Encounter."


class EncounterEnded(EncounterEvent, tag="encounter_ended"):
    def amend(self, encounter: Encounter) -> None:
        return None

    def narrate(self, names: Names) -> str:
        return "The Encounter ends."


def running(play: Play) -> Encounter:
    if play.table.encounter is None:
        raise Refusal("no_encounter", "No Encounter is running: start one first.")
    return play.table.encounter


class StartEncounter(Command, tag="start_encounter"):
    """Start counting Rounds and Turns, for the party and every foe on the table."""

    access = Access.STORYTELLER
    positional = "characters"
    aliases = ("encounter", "start_combat", "start_fight")
    example = "start encounter"

    characters: Annotated[
        tuple[CharacterRef, ...],
        Meta(max_length=100),
        doc("Who is in it, if not just the party", word="with"),
    ] = ()

    def decide(self, play: Play) -> Events:
        play.require_session()
        if play.table.encounter:
            raise Refusal("encounter_running", "An Encounter is running already: end it first.")
        allies = [play.in_view(id) for id in dict.fromkeys(self.characters)] or play.party()
        yield EncounterStarted(tuple(ally.id for ally in allies))


class NextRound(Command, tag="next_round"):
    """Begin the next Round, whether or not everyone has had a Turn."""

    access = Access.STORYTELLER
    aliases = ("new_round", "end_round")
    example = "next round"

    def decide(self, play: Play) -> Events:
        play.require_session()
        running(play)
        yield from self.keep(play, ())

    def keep(self, play: Play, played: Iterable[Event]) -> Events:
        """The Round passes for whatever is there now, even if its Encounter has been voided."""
        encounter = play.table.encounter or Encounter(1, ())
        present = {character.id for character in play.characters()}
        yield RoundStarted(encounter.round + 1)
        yield from (EncounterLeft(id) for id in encounter.allies if id not in present)
        for bearer in bearers(play):
            yield from count_a_round(bearer)


class LeaveEncounter(Command, tag="leave_encounter"):
    """Take a character out of the Encounter. They are back in it if they take a Turn."""

    access = Access.OWNER
    positional = "character"
    example = "leave encounter Mei"

    character: CharacterRef

    def decide(self, play: Play) -> Events:
        character = play.character(self.character, even_retired=True)
        if character.id not in running(play).allies:
            raise Refusal("not_in_encounter", f"{character.name} is not in the Encounter.")
        yield EncounterLeft(character.id)


class EndEncounter(Command, tag="end_encounter"):
    """End the Encounter, and whatever was to last for some Rounds or until a Turn."""

    access = Access.STORYTELLER
    aliases = ("end_combat", "end_fight")
    example = "end encounter"

    def decide(self, play: Play) -> Events:
        running(play)
        yield from self.keep(play, ())

    def keep(self, play: Play, played: Iterable[Event]) -> Events:
        yield EncounterEnded()
        for bearer in bearers(play):
            yield from expire(bearer, lambda timed: timed.ends_with_encounter)
