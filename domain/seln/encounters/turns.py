"""Turns. Arts let people act twice or out of phase, so that is remarked on and never refused."""

from collections.abc import Iterable
from itertools import dropwhile, takewhile
from typing import Literal, Self

from msgspec.structs import replace

from ...core.access import check_owner
from ...core.commands import Access, Command
from ...core.events import Event, Events
from ...core.names import Names
from ...core.refusals import Forbidden
from ...core.words import capitalised, listed
from ..table import ActorRef, Foe, Play, Table
from .expiry import Bearer, Expiry, bearers, expire
from .rounds import EncounterEvent, running
from .state import Encounter, Turn


class TurnEvent(Event):
    """An event about someone's Turn. It is `secret` if they are a hidden foe."""

    who: str
    secret: bool

    def for_table(self) -> Self | None:
        return None if self.secret else self

    def involves(self) -> Iterable[str]:
        return (self.who,)


class TurnStarted(TurnEvent, EncounterEvent, tag="turn_started"):
    """A character who `joins` was not in the Encounter before."""

    round: int
    joins: bool

    def amend(self, encounter: Encounter) -> Encounter:
        others = (turn for turn in encounter.turns if turn.who != self.who)
        allies = encounter.allies
        if self.joins and self.who not in allies:
            allies = (*allies, self.who)
        return Encounter(encounter.round, allies, (*others, Turn(self.who, self.secret)))

    def narrate(self, names: Names) -> str:
        return f"Round {self.round}: {names[self.who]}'s Turn."


class ActionTaken(TurnEvent, EncounterEvent, tag="action_taken"):
    def amend(self, encounter: Encounter) -> Encounter:
        turns = (replace(t, spent=True) if t.who == self.who else t for t in encounter.turns)
        return replace(encounter, turns=tuple(turns))

    def narrate(self, names: Names) -> str:
        return ""


class OutOfTurn(TurnEvent, tag="out_of_turn"):
    """Someone who is `early` has gone ahead of those `passed`."""

    remarks = True

    how: Literal["again", "early", "late"]
    passed: tuple[str, ...] = ()

    def involves(self) -> Iterable[str]:
        return (self.who, *self.passed)

    def narrate(self, names: Names) -> str:
        told = {
            "again": "has already acted this Round",
            "early": f"acts out of phase, ahead of {listed(names[id] for id in self.passed)}",
            "late": "acts after their Turn has passed",
        }
        return f"{capitalised(names[self.who])} {told[self.how]}."


def act(play: Play, actor: Bearer) -> Events:
    """What an attack, an Assess or a Challenge does to the Encounter, before its dice fall."""
    if not play.table.encounter or (actor.hidden and not isinstance(actor, Foe)):
        return
    encounter = _as_known_to(play, actor).encounter
    assert encounter
    if (turn := encounter.turn_of(actor.id)) is None:
        yield from _start_turn(play, actor)
    elif turn.spent or turn != encounter.turns[-1]:
        yield OutOfTurn(actor.id, actor.hidden, "again" if turn.spent else "late")
    yield ActionTaken(actor.id, actor.hidden)


def act_again(play: Play, actor: Bearer | None, played: Iterable[Event]) -> Events:
    """A roll that a void keeps, with the Turn that it starts worked out anew."""
    if actor:
        yield from act(play, actor)
    yield from dropwhile(lambda event: isinstance(event, TurnEvent | Expiry), played)


def _as_known_to(play: Play, actor: Bearer) -> Table:
    """The table without hidden foes, unless the actor is one: a remark must not reveal them."""
    return play.table if actor.hidden else play.table.conceal()


def _start_turn(play: Play, actor: Bearer) -> Events:
    encounter = running(play)
    joins = not isinstance(actor, Foe) and actor.id not in encounter.allies
    yield TurnStarted(actor.id, actor.hidden, encounter.round, joins)
    if encounter.turn_of(actor.id):
        yield OutOfTurn(actor.id, actor.hidden, "again")
    elif passed := _passed(play, actor):
        yield OutOfTurn(actor.id, actor.hidden, "early", passed)
    yield from _expire_at_turn(actor)


def _expire_at_turn(actor: Bearer) -> Events:
    return expire(actor, lambda timed: timed.until == "next_turn")


def _passed(play: Play, actor: Bearer) -> tuple[str, ...]:
    """Those of an earlier phase who have yet to go. Nobody has to wait for the Downed."""
    able = {*play.table.foes, *(c.id for c in play.characters() if c.harm() != "downed")}
    earlier = takewhile(lambda phase: actor.id not in phase, _as_known_to(play, actor).phases())
    ids = (id for phase in earlier for id in phase)
    return tuple(id for id in ids if id in able and not running(play).turn_of(id))


class StartTurn(Command, tag="start_turn"):
    """Begin someone's Turn. An attack, an Assess or a Challenge does that by itself."""

    access = Access.OWNER
    positional = "who"
    aliases = ("turn", "take_turn")
    example = "start turn Mei"

    who: ActorRef

    def actors(self) -> Iterable[str]:
        return ()

    def permit(self, play: Play) -> None:
        if self.who in play.table.foes:
            raise Forbidden("Only the Storyteller starts a foe's Turn.")
        check_owner(play, self.who)

    def decide(self, play: Play) -> Events:
        play.require_session()
        is_a_foe = self.who in play.table.foes
        actor = play.table.standing(self.who) if is_a_foe else play.in_view(self.who)
        yield from _start_turn(play, actor)

    def keep(self, play: Play, played: Iterable[Event]) -> Events:
        if actor := next((each for each in bearers(play) if each.id == self.who), None):
            yield from _start_turn(play, actor) if play.table.encounter else _expire_at_turn(actor)
