"""Making the campaign what it would be had an entry not happened. The entry stays on record."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from msgspec.structs import replace

from ..core.commands import Access, Command
from ..core.entries import Entry, voided_by
from ..core.events import Events
from ..core.names import Names
from ..core.play import Play
from ..core.refusals import Conflict, Refusal
from ..core.rerun import REACH, Dependent, Rerun, Strikes
from ..core.values import EntryRef, Reason, doc
from ..core.words import aside, listed
from .restate import restate

Choice = Literal["void", "keep"]


def _entries(numbers: Iterable[int], singular: str, plural: str) -> str:
    numbers = list(numbers)
    if len(numbers) < 2:
        return "".join(f" Entry {number} {singular}." for number in numbers)
    return f" Entries {listed(numbers)} {plural}."


class EntryVoided(Strikes, tag="entry_voided"):
    """`voided` and `restored` are all the entries whose standing it turns, voids included."""

    mends = True

    reason: str | None
    sealed: tuple[int, ...]

    def concerns(self) -> Iterable[int]:
        return (*self.voided, *self.restored)

    def for_table(self) -> Self | None:
        lists = ("voided", "restored", "dependents", "kept", "sealed")
        seen = {
            name: tuple(n for n in getattr(self, name) if n not in self.sealed) for name in lists
        }
        public = replace(self, **seen)
        if self.target not in self.sealed:
            return public
        # What is kept has not changed for the table, and to name it would tie it to the secret.
        public = replace(public, target=None, reason=None, kept=())
        return public if public.voided or public.restored else None

    def narrate(self, names: Names) -> str:
        target = f"Entry {self.target}" if self.target else "A sealed entry"
        return (
            f"{target} is voided{aside(self.reason)}."
            + _entries((n for n in self.voided if n != self.target), "goes with it", "go with it")
            + _entries(self.restored, "stands again", "stand again")
            + _entries(self.kept, "stays as played", "stay as played")
        )


def check_voidable(entry: Entry) -> None:
    if not entry.voidable:
        kinds = "flags, reveals, members and the campaign's own housekeeping stand for good"
        raise Refusal("not_voidable", f"Entry {entry.number} cannot be voided: {kinds}.")


def _void(play: Play[Any, Any], target: Entry, choice: Choice | None, reason: str | None) -> Events:
    check_voidable(target)
    rerun = Rerun(play.game, play.history, target.number, play.entry - 1)
    found: list[Dependent] = []

    def keep(dependent: Dependent) -> bool:
        found.append(dependent)
        if choice == "keep" and not dependent.keepable:
            detail = f"Entry {dependent.entry.number} cannot be kept. {dependent.explain()}"
            raise Refusal("cannot_keep", detail)
        return choice == "keep"

    after = rerun.play(keep, without={target.number})
    if found and choice is None:
        raise _has_dependents(target.number, found)
    numbers = tuple(dependent.entry.number for dependent in found)
    dependents, kept = ((), numbers) if choice == "keep" else (numbers, ())
    was, now = rerun.struck(), rerun.struck({target.number, *dependents})
    named = (was ^ now) | {*numbers}
    yield EntryVoided(
        voided=tuple(sorted(now - was)),
        restored=tuple(sorted(was - now)),
        target=target.number,
        dependents=dependents,
        kept=kept,
        reason=reason,
        sealed=tuple(e.number for e in rerun.entries if e.sealed and e.number in named),
    )
    yield from restate(play.campaign, after)


def _has_dependents(target: int, found: list[Dependent]) -> Conflict:
    numbers = [dependent.entry.number for dependent in found]
    named = listed([*numbers[:10], "more"] if len(numbers) > 10 else numbers)
    return Conflict(
        "has_dependents",
        f"Later entries depend on entry {target}: {named}. "
        'Set dependents to "void" to void them too, or "keep" to let them stand as played.',
        dependents=[{"entry": d.entry.number, "text": d.explain()} for d in found],
    )


class Void(Command, tag="void"):
    """Make the campaign what it would be had an entry not happened."""

    access = Access.STORYTELLER
    positional = "entry reason"
    example = "void 12 dependents keep because wrong character"

    entry: EntryRef
    dependents: Annotated[
        Choice | None, doc("What to do with later entries that would have gone differently")
    ] = None
    reason: Reason = None

    def decide(self, play: Play[Any, Any]) -> Events:
        yield from _void(play, play.recall(self.entry).entry, self.dependents, self.reason)


class Undo(Command, tag="undo"):
    """Void the latest entry of play that still stands."""

    access = Access.STORYTELLER
    positional = "reason"
    example = "undo"

    reason: Reason = None

    def decide(self, play: Play[Any, Any]) -> Events:
        for number in range(play.entry - 1, max(0, play.entry - 1 - REACH), -1):
            entry = play.history.entry(number)
            of_play = entry.voidable and not entry.first(Strikes)
            if of_play and not voided_by(number, play.history.about(number)):
                yield from _void(play, entry, None, self.reason)
                return
        raise Refusal("nothing_to_undo", "There is nothing to undo.")
