"""Showing the table the Narrator's side of a secret call or roll."""

from collections.abc import Iterable

from msgspec.structs import replace

from ..common.calls import answer_to, open_terms
from ..common.characters import reveal_character
from ..core.entries import Record
from ..core.events import CharacterEvent, Events, Open
from ..core.names import Names
from .calls import ChallengeCalled, tell_against
from .hands import Hand
from .outcomes import Outcome, announce
from .rolls import Contest, ContestResolved, ContestTrumped, told
from .state import Against, Character
from .table import Play


class CallRevealed(CharacterEvent[Character], Open, tag="call_revealed"):
    permanent = True

    call: int
    against: Against

    def evolve(self, character: Character) -> Character:
        call = character.call
        if call is None or call.call != self.call:
            return character
        return replace(character, call=replace(call, secret=False))

    def involves(self) -> Iterable[str | None]:
        return (self.against.opponent,)

    def concerns(self) -> Iterable[int]:
        return (self.call,)

    def narrate(self, names: Names) -> str:
        against = tell_against(self.against, names)
        return f"Revealed: the call in entry {self.call} is against {against}."


class ContestRevealed(Open, tag="contest_revealed"):
    permanent = True

    roll: int
    rolled_by: str
    opposing: Hand
    margin: int | None
    outcome: Outcome

    def involves(self) -> Iterable[str | None]:
        return (self.rolled_by, self.opposing.character)

    def concerns(self) -> Iterable[int]:
        return (self.roll,)

    def narrate(self, names: Names) -> str:
        ending = announce(names[self.rolled_by], self.outcome, self.margin)
        return f"Entry {self.roll} is revealed. {told(self.opposing, names)} {ending}"


def is_secret(record: Record) -> bool:
    """Whether the Narrator's side of the contest in an entry is still kept from the table."""
    contest = record.entry.first(ContestResolved)
    return bool(contest and contest.secret and not record.last(ContestRevealed))


def reveal(play: Play, record: Record) -> Events:
    """A call, its roll and a later trump share one secret, so any of them opens it."""
    entry = record.entry
    if entry.sealed:
        return  # it has been told whole already
    if trumped := entry.first(ContestTrumped):
        yield from reveal(play, play.recall(trumped.roll))
    elif called := entry.first(ChallengeCalled):
        if answer := answer_to(play, record, ContestResolved):
            yield from reveal(play, answer)
        elif called.call.secret and called.call.against and not record.last(CallRevealed):
            yield from _show(play, called.call.against.opponent)
            yield CallRevealed(called.character, entry.number, called.call.against)
    elif (resolved := entry.first(ContestResolved)) and is_secret(record):
        yield from _reveal_contest(play, record.last(Contest) or resolved)
        yield from open_terms(play, resolved.roll, resolved.call)


def _reveal_contest(play: Play, contest: Contest) -> Events:
    assert contest.opposing is not None
    yield from _show(play, contest.opposing.character)
    yield ContestRevealed(
        contest.roll, contest.character, contest.opposing, contest.margin, contest.outcome
    )


def _show(play: Play, opponent: str | None) -> Events:
    """To reveal an opponent's hand is to reveal the opponent."""
    if opponent and play.is_hidden(opponent):
        yield from reveal_character(play, opponent)
