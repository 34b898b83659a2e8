"""Recording what was meant, in the place where it belonged.

The command is decided on the campaign as it was there. Its entry holds its events, then the
void of whatever it replaces, and last the values that the later play makes of them.
"""

from collections.abc import Iterable
from typing import Annotated, Any, Self

from msgspec.structs import replace

from ..core.commands import Access, Command, Nesting
from ..core.dice import Dice, FixedDice, TableDice
from ..core.entries import Entry, History, Place, Placed, recall
from ..core.events import Event, Events, evolve
from ..core.names import Names
from ..core.play import Play
from ..core.refusals import Conflict, Gone, Missing, Refusal
from ..core.rerun import Insertion, Rerun
from ..core.state import Campaign
from ..core.values import EntryRef, Reason, doc
from ..core.words import aside
from .clock import ClockEvent
from .inheriting import check_no_new_secret
from .reasons import hides_something
from .restate import restate
from .void import (
    Aftermath,
    Choice,
    Dependents,
    Redo,
    Undo,
    Void,
    aftermath,
    check_voidable,
    entries_that,
    is_sealed,
    strike,
)


class EntryPlaced(Placed, tag="entry_placed"):
    """It is `secret` where it would tell the table of a sealed entry, or of a sealed command."""

    reason: str | None
    secret: bool
    secret_reason: bool = False

    def concerns(self) -> Iterable[int]:
        return (self.replaces or self.place[0],)

    def for_table(self) -> Self | None:
        reason = None if self.secret_reason else self.reason
        return None if self.secret else replace(self, kept=(), reason=reason, secret_reason=False)

    def narrate(self, names: Names) -> str:
        if self.replaces:
            return "This entry takes its place."
        told = (
            f"This is recorded late, and belongs after entry {self.place[0]}{aside(self.reason)}."
        )
        return told + entries_that(self.kept, "stays as played", "stay as played")


def check_placeable(kind: type[Command]) -> None:
    if issubclass(kind, Void | Undo | Redo | Nesting) or not kind.voidable:
        detail = f"Only play can be put into the past: send {kind.in_words()} by itself."
        raise Refusal("not_placeable", detail)


def _place(
    play: Play[Any, Any], insert: Insertion, choice: Choice | None, reason: str | None
) -> Events:
    check_placeable(type(insert.command))
    rerun, old = Rerun(play.game, play.history, insert.after, play.entry - 1), insert.replaces
    after = _play_through(play, rerun, insert, choice)
    assert rerun.inserted
    decided, shown = rerun.inserted[1], play.campaign
    play.throws += decided.throws
    play.secrets += decided.secrets
    yield from decided.events
    if old:
        meant = decided.events
        yield from strike(play, rerun, old.number, after, reason, takes_back=False, instead=meant)
        yield EntryPlaced(decided.place, old.number, (), None, is_sealed(play, old))
    else:
        if after.dependents:
            first, *rest = after.dependents
            going = after._replace(dependents=tuple(rest))
            yield from strike(play, rerun, first, going, None, takes_back=False)
        sealed = bool(decided.events) and all(_withheld(play, e) for e in decided.events)
        is_secret = bool(reason) and hides_something(play.campaign, decided.events)
        yield EntryPlaced(decided.place, None, after.kept, reason, sealed, is_secret)
    yield from restate(play.campaign, after.campaign, shown)


def _play_through(
    play: Play[Any, Any], rerun: Rerun, insert: Insertion, choice: Choice | None
) -> Aftermath:
    def attempt(dice: Dice, choice: Choice | None) -> Aftermath:
        after = aftermath(rerun, choice, None, insert._replace(dice=dice))
        assert rerun.inserted
        there, decided = rerun.inserted
        _check_recordable(play, decided.events)
        _check_unrevealed(play, there, decided.events)
        hidden = [c.id for c in decided.campaign.cast() if c.hidden]
        names = {**decided.campaign.names(), **decided.table.things()}
        check_no_new_secret(rerun.entries, decided.events, names, hidden)
        return after

    try:
        return attempt(TableDice(), choice)
    except Refusal as refusal:
        if refusal.code != "typed_dice_only":
            raise
    # The server has to roll. A refusal must not give its dice away, so try the extremes first.
    attempt(FixedDice(highest=False), choice)
    attempt(FixedDice(highest=True), choice)
    return attempt(play.dice, choice or "keep")


def _check_recordable(play: Play[Any, Any], events: list[Event]) -> None:
    if any(isinstance(event, ClockEvent) for event in events):
        detail = "Sessions and Scenes begin, end and get their titles only in the present."
        raise Refusal("not_placeable", detail)
    try:
        evolve(play.campaign, play.entry, events)
    except Gone:
        detail = "What that is about has left the table since: void the entry that took it first."
        raise Refusal("not_placeable", detail) from None


def _check_unrevealed(play: Play[Any, Any], there: Campaign[Any, Any], events: list[Event]) -> None:
    """The table is told by who is hidden now, so it would learn what a character did unseen."""
    afterwards = evolve(there, there.entry, events).characters
    for id in (event.subject() or "" for event in events):
        then, now = there.characters.get(id) or afterwards.get(id), play.campaign.characters.get(id)
        if then and now and then.hidden and not now.hidden:
            detail = (
                f"{now.name} was still hidden there, and the table would now be told of it. "
                "Void, correct or adjust instead, or record it in the present."
            )
            raise Refusal("not_placeable", detail)


def _withheld(play: Play[Any, Any], event: Event) -> bool:
    subject = play.campaign.characters.get(event.subject() or "")
    return event.for_table() is None or bool(subject and subject.hidden)


class Amend(Nesting, tag="amend"):
    """Replace an entry with what was meant. A roll keeps its faces where they fit."""

    access = Access.STORYTELLER
    positional = "entry command"
    example = "amend 12 note The ferryman owes us two favours"

    entry: EntryRef
    dependents: Dependents = None
    reason: Reason = None

    def goes_before(self, history: History) -> Place:
        return history.entry(self.entry).place

    def decide(self, play: Play[Any, Any]) -> Events:
        old = play.recall(self.entry).entry
        check_voidable(old)
        if old.is_void:
            detail = f"Entry {self.entry} is a void: void it, and then amend what it took."
            raise Refusal("not_amendable", detail)
        insert = Insertion(old.place[0], play.sender, self.command, replaces=old)
        yield from _place(play, insert, self.dependents, self.reason)


class Insert(Nesting, tag="insert"):
    """Record something that was forgotten, after the entry that it should have followed."""

    access = Access.STORYTELLER
    positional = "after command"
    example = "insert 12 note The ferryman owes us a favour"

    after: Annotated[EntryRef, doc("The entry that it should have followed")]
    dependents: Dependents = None
    reason: Reason = None
    again: Annotated[bool, doc("Though the same has been put in there already")] = False

    def goes_before(self, history: History) -> Place:
        return (history.entry(self.after).place[0] + 1,)

    def decide(self, play: Play[Any, Any]) -> Events:
        if self.after >= play.entry:
            raise Missing("unknown_entry", f"There is no entry {self.after}.")
        after = play.history.entry(self.after).place[0]
        if not self.again and (done := inserted(play.history, after, self.command)):
            detail = (
                f"Entry {done.number} has put that in already. If it happened twice, add again."
            )
            raise Conflict("already_recorded", detail, entry=done.number)
        insert = Insertion(after, play.sender, self.command)
        yield from _place(play, insert, self.dependents, self.reason)


def inserted(history: History, after: int, command: Command) -> Entry | None:
    """The standing entry that has put this very command in after that entry, if there is one."""
    sequels = recall(history, history.entry(after)).sequels
    late = (e for e in sequels if isinstance(e.command, Insert) and e.place[0] == after)
    return next((entry for entry in late if entry.played == command), None)
