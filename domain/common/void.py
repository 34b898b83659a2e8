"""Making the campaign what it would be had an entry not happened. The entry stays on record."""

from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any, Literal, NamedTuple, Self

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from ..core.commands import Access, Command
from ..core.decisions import Dependent
from ..core.entries import Entry, Record, in_order, recall, voided_by
from ..core.events import Event, Events
from ..core.names import Names
from ..core.play import Play
from ..core.refusals import Conflict, Refusal
from ..core.rerun import REACH, Insertion, Rerun
from ..core.state import Campaign
from ..core.values import EntryRef, Reason, doc
from ..core.window import Strikes
from ..core.words import aside, listed
from .inheriting import check_no_new_secret
from .reasons import hides_something
from .restate import restate
from .reveal import EntryRevealed

Choice = Literal["void", "keep"]
Dependents = Annotated[
    Choice | None, doc("What to do with later entries that would have gone differently")
]

_PAGE = 32  # entries read at a time, in looking back for the latest of a kind


def entries_that(numbers: Iterable[int], singular: str, plural: str) -> str:
    """A sentence to append, such as " Entries 4 and 5 go with it."; for no entries, nothing."""
    numbers = list(numbers)
    if len(numbers) < 2:
        return "".join(f" Entry {number} {singular}." for number in numbers)
    return f" Entries {listed(numbers)} {plural}."


class EntryVoided(Strikes, tag="entry_voided"):
    """`voided` and `restored` are all the entries whose standing it turns, voids included."""

    mends = True

    reason: str | None
    sealed: tuple[int, ...]
    secret_reason: Literal[True] | UnsetType = UNSET

    def concerns(self) -> Iterable[int]:
        return (*self.voided, *self.restored)

    def quotes(self) -> int | None:
        return self.target

    def for_table(self) -> Self | None:
        lists = ("voided", "restored", "dependents", "kept", "sealed")
        seen = {
            name: tuple(n for n in getattr(self, name) if n not in self.sealed) for name in lists
        }
        reason = None if self.secret_reason else self.reason
        public = replace(self, **seen, reason=reason, secret_reason=UNSET)
        if self.target not in self.sealed:
            return public
        # What is kept has not changed for the table, and to name it would tie it to the secret.
        public = replace(public, target=None, reason=None, kept=())
        return public if public.voided or public.restored else None

    def narrate(self, names: Names) -> str:
        target = f"Entry {self.target}" if self.target else "A sealed entry"
        others = (number for number in self.voided if number != self.target)
        return (
            f"{target} is voided{aside(self.reason)}."
            + (f" It was {names.quotation}" if names.quotation else "")
            + entries_that(others, "goes with it", "go with it")
            + entries_that(self.restored, "stands again", "stand again")
            + entries_that(self.kept, "stays as played", "stay as played")
        )


def check_voidable(entry: Entry) -> None:
    if not entry.voidable:
        kinds = "flags, reveals, members and the campaign's own housekeeping stand for good"
        raise Refusal("not_voidable", f"Entry {entry.number} cannot be voided: {kinds}.")


class Aftermath(NamedTuple):
    """The campaign once the past has changed, and what became of the later entries."""

    campaign: Campaign[Any, Any]
    dependents: tuple[int, ...]
    kept: tuple[int, ...]


def aftermath(
    rerun: Rerun, choice: Choice | None, without: int | None, insert: Insertion | None = None
) -> Aftermath:
    """Rerun the change, treating dependents as the sender chose.

    With no `choice`, any dependent is a refusal.
    """
    found: list[Dependent] = []

    def keep(dependent: Dependent) -> bool:
        found.append(dependent)
        if choice == "keep" and not dependent.keepable:
            detail = f"Entry {dependent.entry.number} cannot be kept. {dependent.explain()}"
            raise Refusal("cannot_keep", detail)
        return choice == "keep"

    after = rerun.play(keep, [without] if without else [], insert)
    if found and choice is None:
        change = f"entry {without}" if without else "that change"
        raise _has_dependents(change, found, can_keep=_can_keep(rerun, without, insert))
    numbers = tuple(sorted(dependent.entry.number for dependent in found))
    return Aftermath(after, (), numbers) if choice == "keep" else Aftermath(after, numbers, ())


def _can_keep(rerun: Rerun, without: int | None, insert: Insertion | None) -> bool:
    """Only trying tells, since a dependent that is kept changes how the later ones come out."""
    try:
        aftermath(rerun, "keep", without, insert)
    except Refusal:
        return False
    return True


def _has_dependents(change: str, found: list[Dependent], *, can_keep: bool) -> Conflict:
    numbers = [dependent.entry.number for dependent in found]
    named = listed([*numbers[:10], "more"] if len(numbers) > 10 else numbers)
    keeping = ', or "keep" to let them stand as played' if can_keep else ". They cannot be kept"
    return Conflict(
        "has_dependents",
        f"Later entries depend on {change}: {named}. "
        f'Set dependents to "void" to void them too{keeping}.',
        dependents=[{"entry": d.entry.number, "text": d.explain()} for d in found],
        can_keep=can_keep,
    )


def strike(
    play: Play[Any, Any],
    rerun: Rerun,
    target: int,
    aftermath: Aftermath,
    reason: str | None,
    *,
    takes_back: bool = True,
    instead: Iterable[Event] = (),
) -> Events:
    """Record which entries no longer stand, or stand again.

    The reason is secret if the target hid something, or if what stands `instead` or again does.
    """
    dependents, was = aftermath.dependents, rerun.struck()
    now = rerun.struck([target] * takes_back, dropped=(target, *dependents))
    turned = was ^ now
    named = turned | {*aftermath.kept}
    struck = play.history.entry(target)
    restored = [entry for entry in rerun.entries if entry.number in was - now]
    for entry in restored:
        check_no_new_secret(rerun.entries, entry.played_events, entry.names, entry.unseen)
    is_secret = reason and (
        hides_something(play.campaign, instead)
        or any(
            e.unseen or hides_something(play.campaign, e.played_events) for e in (struck, *restored)
        )
    )
    yield EntryVoided(
        voided=tuple(sorted(now - was)),
        restored=tuple(sorted(was - now)),
        target=target,
        dependents=dependents,
        kept=aftermath.kept,
        reason=reason,
        sealed=tuple(e.number for e in rerun.entries if e.number in named and is_sealed(play, e)),
        secret_reason=True if is_secret and not is_sealed(play, struck) else UNSET,
    )
    rolls = {v.of for e in rerun.entries if e.number in turned for v in e.verdicts() if v.of}
    for roll in sorted(rolls - now):
        yield from play.game.on_void(_once_struck(play, roll, turned))


def is_sealed(play: Play[Any, Any], entry: Entry) -> bool:
    """Whether it still is. The table must hear of a void of what it has since been told."""
    return entry.sealed and not recall(play.history, entry).last(EntryRevealed)


def _once_struck(play: Play[Any, Any], number: int, turned: set[int]) -> Record:
    """An entry as it will stand, once the entries `turned` have been voided or restored."""
    entry, about = play.history.entry(number), play.history.about(number)
    stood = {sequel.number for sequel in recall(play.history, entry, about).sequels}
    return Record(entry, in_order(e for e in about if (e.number in stood) != (e.number in turned)))


def _void(play: Play[Any, Any], target: Entry, choice: Choice | None, reason: str | None) -> Events:
    check_voidable(target)
    rerun = Rerun(play.game, play.history, target.number, play.entry - 1)
    after = aftermath(rerun, choice, target.number)
    yield from strike(play, rerun, target.number, after, reason)
    yield from restate(play.campaign, after.campaign)


def _latest(play: Play[Any, Any], wanted: Callable[[Entry], bool]) -> Entry | None:
    """The latest entry of a kind that still stands, within a void's reach."""
    history = play.history
    found = filter(wanted, _backwards(play))
    return next((e for e in found if not voided_by(e.number, history.about(e.number))), None)


def _backwards(play: Play[Any, Any]) -> Iterator[Entry]:
    floor = max(0, play.entry - 1 - REACH)
    for upto in range(play.entry - 1, floor, -_PAGE):
        yield from reversed(list(play.history.entries(max(floor, upto - _PAGE), upto)))


class Void(Command, tag="void"):
    """Make the campaign what it would be had an entry not happened."""

    access = Access.STORYTELLER
    positional = "entry reason"
    example = "void 12 dependents keep because wrong character"

    entry: EntryRef
    dependents: Dependents = None
    reason: Reason = None

    def decide(self, play: Play[Any, Any]) -> Events:
        yield from _void(play, play.recall(self.entry).entry, self.dependents, self.reason)


class Undo(Command, tag="undo"):
    """Void the latest entry of play that still stands."""

    access = Access.STORYTELLER
    positional = "reason"
    example = "undo"

    reason: Reason = None
    mine: Annotated[bool, doc("The latest that you sent, whoever has played since")] = False
    dependents: Dependents = None

    def decide(self, play: Play[Any, Any]) -> Events:
        def wanted(entry: Entry) -> bool:
            of_play = entry.voidable and not entry.is_void
            return of_play and (entry.by == play.sender.id or not self.mine)

        if (target := _latest(play, wanted)) is None:
            raise Refusal("nothing_to_undo", f"There is nothing{' of yours' * self.mine} to undo.")
        yield from _void(play, target, self.dependents, self.reason)


class Redo(Command, tag="redo"):
    """Take back the latest undo or void that still stands."""

    access = Access.STORYTELLER
    positional = "reason"
    example = "redo"

    reason: Reason = None
    dependents: Dependents = None

    def decide(self, play: Play[Any, Any]) -> Events:
        def wanted(entry: Entry) -> bool:
            if isinstance(entry.command, Void):  # to void a void is itself a redo
                return not play.history.entry(entry.command.entry).is_void
            return isinstance(entry.command, Undo)

        if (undo := _latest(play, wanted)) is None:
            raise Refusal("nothing_to_redo", "There is no undo or void to take back.")
        yield from _void(play, undo, self.dependents, self.reason)
