"""Checking that a recorded entry follows from the rules, its command and its dice."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..core import access
from ..core.commands import Access
from ..core.decisions import Dependent, RecordedDice
from ..core.dice import Faces, Pool, fit, notation
from ..core.entries import Entry, History, Placed, recall
from ..core.events import Event, Verdict, evolve
from ..core.game import Game
from ..core.play import Play
from ..core.refusals import Refusal
from ..core.rerun import Rerun
from ..core.state import Campaign, Member
from ..core.window import Strikes
from .ledger import SeedCommitted, SeedRevealed
from .reasons import ReasonGiven
from .restate import Restated, restate
from .reveal import EntryRevealed, Reveal, account_of

_EARLIER_VOID = (
    "Release 1.0 did not count a fall, or the Defense that a foe met, as an outcome, "
    "nor what a typed name meant."
)
_EARLIER_REVEAL = "Release 1.0's reveal retold other secrets too, and left out who acted unseen."

_ADDED_BY_THE_SERVICE = SeedCommitted, SeedRevealed, ReasonGiven


class Finding(NamedTuple):
    """Why an entry is not what today's rules make it. It is no fault if an `earlier` ruling did."""

    text: str
    earlier: bool = False


class _CheckedDice(RecordedDice):
    def throw(self, pool: Pool, typed: Faces | None, *, secret: bool) -> Faces:
        recorded = super().throw(pool, typed, secret=secret)
        return recorded if typed is None else fit(pool, typed)


def audit(game: Game, history: History, entry: Entry) -> Finding | None:
    """Decide an entry again. `history` ends just before it, and is in the Storyteller's view."""
    before = history.campaign_at(entry.number - 1)
    recorded = [e for e in entry.events if not isinstance(e, _ADDED_BY_THE_SERVICE)]
    try:
        play, waived = _decided(game, before, history, entry)
    except Refusal as refusal:
        if refusal.code == "nothing_hidden" and _earlier_reveal(history, entry, []):
            return Finding(_EARLIER_REVEAL, earlier=True)
        finding = Finding(f"The rules refuse it: {refusal.detail}")
    else:
        fixed = [(secret.label, secret.value) for secret in play.secrets]
        if tuple(play.throws) != entry.throws:
            return Finding("Its dice are not those that its command gave or called for.")
        if not entry.sealed and fixed != [(secret.label, secret.value) for secret in entry.secrets]:
            return Finding("The secret that it commits to is not the one that it was played with.")
        today = [event for event in play.events if not event.remarks or event in recorded]
        if today == recorded:
            return waived
        for ruling in game.earlier_rulings:
            if ruling.explains(recorded, today):
                return Finding(ruling.text, earlier=True)
        if _earlier_reveal(history, entry, today):
            return Finding(_EARLIER_REVEAL, earlier=True)
        finding = Finding(_difference(recorded, today))
    return (entry.is_void and _earlier_void(game, before, history, entry)) or finding


def _decided(
    game: Game, before: Campaign[Any, Any], history: History, entry: Entry
) -> tuple[Play[Any, Any], Finding | None]:
    command, waived = entry.command, None
    assert command is not None
    sender = before.facts.members[entry.by] if before.entry else Member(entry.by, "storyteller")
    dice = _CheckedDice(throw for throw in entry.throws if not throw.of)
    play = Play(game, before, sender, dice, history, sees_all=sender.role == "storyteller")
    if command.access is not Access.LEDGER:
        access.check_kind(sender, command, before.table.rules)
        try:
            access.check_actors(play, command)
        except Refusal as refusal:
            ruling = next((r for r in game.earlier_rulings if r.waives is type(refusal)), None)
            if ruling is None:
                raise
            waived = Finding(ruling.text, earlier=True)
    play.decide(command)
    return play, waived


def _difference(recorded: Sequence[Event], today: Sequence[Event]) -> str:
    was, due = (_told(filter(None, (e.verdict() for e in side))) for side in (recorded, today))
    if was != due:
        return f"It records {was or 'no roll'}, where the rules give {due or 'no roll'}."
    odd = next((e for e in (*recorded, *today) if (e in recorded) != (e in today)), None)
    if odd is None:
        return "Its events are not in the order or the number that the rules give."
    if odd in recorded:
        return f"Its {odd.type()} is not what the rules give."
    return f"It lacks the {odd.type()} that the rules give."


def _told(verdicts: Iterable[Verdict]) -> str:
    rolls = ((v.pool and notation(v.pool), v.result, v.outcome) for v in verdicts)
    return "; ".join(", ".join(str(x) for x in roll if x not in (None, ())) for roll in rolls)


def _earlier_reveal(history: History, entry: Entry, today: Sequence[Event]) -> bool:
    """Whether it is today's reveal, but with the very account that release 1.0 gave."""
    if not (isinstance(entry.command, Reveal) and entry.command.entry):
        return False
    record = recall(history, of := history.entry(entry.command.entry))
    account = account_of(of, (e for e in of.events if of.sealed or e.for_table() is None))
    told = [EntryRevealed(of.number, account)] if account and not record.last(EntryRevealed) else []
    due = (*told, *(event for event in today if type(event) is not EntryRevealed))
    return bool(due) and entry.events == due and not of.first(Placed)


def _earlier_void(
    game: Game, before: Campaign[Any, Any], history: History, entry: Entry
) -> Finding | None:
    """Whether release 1.0 could have made this void: it named fewer kinds of dependent."""
    void, *rest = entry.events
    if not (isinstance(void, Strikes) and void.target and all(type(e) is Restated for e in rest)):
        return None
    unnamed: list[Dependent] = []

    def keep(dependent: Dependent) -> bool | None:
        if dependent.entry.number in (*void.dependents, *void.kept):
            return dependent.entry.number in void.kept
        unnamed.append(dependent)
        return None

    try:
        rerun = Rerun(game, history, void.target, entry.number - 1)
        due = rerun.play(keep, [void.target])
    except Refusal:
        return None
    was, now = rerun.struck(), rerun.struck([void.target], dropped=void.dependents)
    if ({*void.voided}, {*void.restored}) != (now - was, was - now):
        return None
    if not all(d.other_rules or _same_rolls(d) for d in unnamed):
        return None
    if not (paths := set(_differing(evolve(before, entry.number, entry.events), due))):
        return Finding(_EARLIER_VOID, earlier=True) if unnamed else _SAME
    for ruling in game.earlier_rulings:
        applies = ruling.after and any(e.first(ruling.after) for e in rerun.entries)
        if applies and all(re.fullmatch(ruling.values, path) for path in paths):
            return Finding(ruling.text, earlier=True)
    return None


_SAME = Finding("Release 1.0 wrote this void otherwise, to the same effect.", earlier=True)


def _same_rolls(dependent: Dependent) -> bool:
    return not dependent.refusal and _told(dependent.verdicts) == _told(dependent.entry.verdicts())


def _differing(one: Campaign[Any, Any], other: Campaign[Any, Any]) -> Iterator[str]:
    paths = (change.path for event in restate(one, other) for change in event.changes)
    return (".".join(path) for path in paths if "memo" not in path)
