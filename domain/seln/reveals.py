"""Opening a hidden foe, Difficulty or outcome. A Flourish's Charge has waited for this."""

from msgspec.structs import replace

from ..common.calls import CallEvent, answer_to, open_terms, versions_of
from ..common.reveal import open_secrets
from ..common.things import hidden_by, to_reveal
from ..core.entries import Record
from ..core.events import Event, Events
from ..core.names import Names
from ..core.refusals import Refusal
from .calls import ChallengeCalled
from .chains.links import LinkEvent
from .chains.state import Chain
from .consequences import follow
from .foes import FoeAssessed, FoeEvent, OnFoe
from .group_rolls import Group, group_in
from .rolls import (
    ChallengeRolled,
    Figures,
    RollGraded,
    RollRevealed,
    graded_in,
    reveals_in,
    rolls_in,
)
from .table import Call, Play, Table


class CallRevealed(CallEvent, tag="call_revealed"):
    permanent = True

    difficulty: int | None

    def amend(self, call: Call) -> Call:
        return replace(call, secrecy="open")

    def narrate(self, names: Names) -> str:
        return f"Revealed: the Difficulty called in entry {self.call} is {self.difficulty}."


class FoeRevealed(FoeEvent, tag="foe_revealed"):
    permanent = True

    def evolve(self, table: Table) -> Table:
        return table.revealing(self.foe)

    def narrate(self, names: Names) -> str:
        return f"{names[self.foe]} steps into view."


class LinkRevealed(LinkEvent, tag="link_revealed"):
    """It follows from the reveal of the link's roll, and goes if that roll is voided."""

    def amend(self, chain: Chain) -> Chain:
        return chain.change(self.link, secrecy="open")

    def narrate(self, names: Names) -> str:
        return ""


def reveal(play: Play, record: Record) -> Events:
    """A call, its answer and a late grade share one secret, so any of them opens it."""
    entry = record.entry
    if hidden_by(play.table, record):
        while foe := hidden_by(play.table, record):
            yield FoeRevealed(foe.id)
    elif group := group_in(play, record):
        yield from _reveal_group(play, group)
    elif graded := entry.first(RollGraded):
        yield from reveal(play, play.recall(graded.roll))
    elif called := entry.first(ChallengeCalled):
        answer = answer_to(play, record, Group if called.call.group else ChallengeRolled)
        if answer and entry.number not in play.table.calls:
            yield from reveal(play, answer)
        elif called.call.secrecy != "open" and not record.last(CallRevealed):
            yield CallRevealed(entry.number, called.call.difficulty)
    else:
        for roll in rolls_in(record):
            yield from _reveal_roll(play, record, roll)


def _reveal_roll(play: Play, record: Record, roll: ChallengeRolled) -> Events:
    grade = graded_in(record).number
    if roll.secrecy == "open" or grade > play.entry:  # in a rerun, one amended since this reveal
        return
    figures = roll.pool, roll.result, roll.difficulty, roll.outcome
    yield RollRevealed(roll.roll, roll.character, *figures, record.last_graded())
    yield from _reveal_link(play, record)
    # A void that brings back a grade decides any later reveal again, and so gives its effects.
    since = (e.first(RollRevealed) for e in record.sequels if e.number > grade)
    followed = any(earlier and earlier.roll == roll.roll for earlier in since)
    if roll.secrecy == "hidden_outcome" and not followed:
        yield from follow(play, replace(roll, secrecy="open"))
    grades = (sequel.number for sequel in record.sequels if sequel.first(RollGraded))
    yield from open_secrets(play, record)
    yield from open_terms(play, roll.roll, roll.call)
    for number in grades:
        yield from open_secrets(play, play.recall(number))


def _reveal_link(play: Play, record: Record) -> Events:
    """Open the link that a roll was made for, unless it has been given another Difficulty since."""
    roll = record.entry.first(ChallengeRolled)
    assert roll
    met = roll.difficulty and roll.difficulty - (roll.penalty or 0)
    for chain in play.table.chains.values():
        for link in chain.links:
            if link.taken_in == roll.roll and link.secrecy != "open" and link.difficulty == met:
                yield LinkRevealed(chain.id, link.name)


def _reveal_group(play: Play, group: Group) -> Events:
    if group.secrecy == "open":
        return
    # The entry that first made the call: an amendment of it must leave this the same reveal.
    calls = versions_of(play, group.call)[:1] if group.call else ()
    parts = tuple(sorted({*(call.entry.place[-1] for call in calls), *group.parts.values()}))
    as_of = play.recall(group.roll).last_graded()
    yield RollRevealed(group.roll, None, (), None, group.difficulty, group.outcome, as_of, parts)
    if group.secrecy == "hidden_outcome":
        yield from replace(group, secrecy="open").follow(play)
    yield from open_terms(play, group.roll, group.call)


def reveal_again(record: Record) -> Events:
    """A revealed roll stays in the open, whichever of its corrections a void has taken."""
    number, as_of = record.entry.number, record.last_graded()
    reveals = [event for event in reveals_in(record) if event.roll == number]
    graded = (e for e in record.events(Event) if isinstance(e, Figures | Group) and e.outcome)
    grades = [event for event in graded if event.roll == number]
    if not (reveals and grades):
        return
    last = grades[-1]
    if last.secrecy != "open" and all(r.as_of != as_of for r in reveals):
        figures = {"result": last.verdict().result, "pool": last.verdict().pool, "as_of": as_of}
        yield replace(reveals[-1], difficulty=last.difficulty, outcome=last.outcome, **figures)


class RevealFoe(OnFoe, tag="reveal_foe"):
    """Show the table a hidden foe; or, if it is in view, its hidden Defenses."""

    voidable = False
    borrows = ("reveal",)
    example = "reveal foe Warden"

    def decide(self, play: Play) -> Events:
        foe = play.table.foe(self.foe)
        if not foe.secretive:
            raise Refusal("nothing_hidden", f"Nothing about {foe.name} is hidden.")
        if foe.hidden:
            yield FoeRevealed(to_reveal(play.table, foe.id).id)
        else:
            yield FoeAssessed(foe.id, foe.stance(), foe.needs())
