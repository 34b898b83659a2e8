"""Called challenges: the Storyteller sets the DC, and the players roll. Hidden DCs open here."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from ..commands import Access, Command
from ..common.reveal import open_secrets
from ..entries import Record
from ..events import Events, Open, TableEvent
from ..names import Names
from ..refusals import Refusal
from ..values import CharacterRef, EntryRef, doc, without
from ..words import aside, listed
from .challenges import (
    AgainstDc,
    ChallengeRolled,
    Dc,
    HiddenDc,
    Label,
    RollFor,
    attribute_for,
    written,
)
from .table import Call, Play, Table, in_view

MOST_CALLS = 50

CallRef = Annotated[EntryRef, doc("The entry that called the challenge")]


class ChallengeCalled(TableEvent[Table], tag="challenge_called"):
    call: Call

    def evolve(self, table: Table) -> Table:
        return table.with_call(self.call)

    def for_table(self) -> Self:
        return replace(self, call=self.call.conceal())

    def involves(self) -> Iterable[str]:
        return self.call.characters

    def narrate(self, names: Names) -> str:
        call = self.call
        who = listed(names[id] for id in call.characters) or "Everyone"
        what = f"{call.attribute.title()}{aside(call.label)}"
        return f"{who}: roll for {what}, against {written(call.dc)}."


class CallEvent(TableEvent[Table], Open):
    call: int

    def concerns(self) -> Iterable[int]:
        return (self.call,)


class CallAnswered(CallEvent, tag="call_answered"):
    rolled_by: str

    def evolve(self, table: Table) -> Table:
        call = table.call(self.call)
        return table.with_call(replace(call, answered=(*call.answered, self.rolled_by)))

    def narrate(self, names: Names) -> str:
        return ""


class CallClosed(CallEvent, tag="call_closed"):
    why: Literal["answered", "withdrawn", "lapsed"]

    def evolve(self, table: Table) -> Table:
        return replace(table, calls=without(table.calls, self.call))

    def narrate(self, names: Names) -> str:
        told = {"withdrawn": "is withdrawn", "lapsed": "lapses"}.get(self.why)
        return f"The challenge called in entry {self.call} {told}." if told else ""


class DcRevealed(TableEvent[Table], Open, tag="dc_revealed"):
    """`of` is the entry that set the DC: a call, or a challenge rolled at once."""

    permanent = True

    of: int
    dc: int

    def evolve(self, table: Table) -> Table:
        call = table.calls.get(self.of)
        return table.with_call(replace(call, hidden_dc=False)) if call else table

    def concerns(self) -> Iterable[int]:
        return (self.of,)

    def narrate(self, names: Names) -> str:
        return f"Revealed: entry {self.of} set {written(self.dc)}."


def reveal(play: Play, record: Record) -> Events:
    """A call and its answers share one DC, so any of them opens it."""
    roll = record.entry.first(ChallengeRolled)
    if roll and roll.call:
        yield from reveal(play, play.recall(roll.call))
        return
    called = record.entry.first(ChallengeCalled)
    terms = called.call if called else roll
    if terms and terms.hidden_dc and terms.dc and not record.last(DcRevealed):
        yield DcRevealed(record.entry.number, terms.dc)
        yield from open_secrets(play, record)


class CallChallenge(Command, tag="call_challenge", kw_only=True):
    """Ask for a roll: from those named or, with none, from anyone. Each has one try."""

    access = Access.STORYTELLER
    positional = "characters attribute dc"
    aliases = ("call",)
    example = 'call perception vs 12 hidden dc to "spot the wire"'

    characters: Annotated[tuple[CharacterRef, ...], Meta(max_length=20), doc("Who rolls")] = ()
    attribute: RollFor = None
    dc: Dc
    hidden_dc: HiddenDc = False
    label: Label = None

    def decide(self, play: Play) -> Events:
        play.require_session()
        if len(play.table.calls) >= MOST_CALLS:
            raise Refusal("too_many_calls", f"{MOST_CALLS} challenges are waiting already.")
        ids = tuple(in_view(play, id).id for id in dict.fromkeys(self.characters))
        attribute = attribute_for(self.attribute, self.label)
        if self.hidden_dc:
            play.commit_to("dc", self.dc)
        yield ChallengeCalled(Call(play.entry, attribute, self.dc, self.hidden_dc, self.label, ids))


class AnswerChallenge(AgainstDc, tag="answer_challenge", kw_only=True):
    """Roll a challenge that the Storyteller called."""

    positional = "call character"
    aliases = ("answer",)
    example = "answer 12 Bram badge"

    call: CallRef

    def assemble(self, play: Play) -> ChallengeRolled:
        call, name = play.table.call(self.call), in_view(play, self.character).name
        if self.character in call.answered:
            raise Refusal("already_attempted", f"{name} has rolled that challenge already.")
        if call.characters and self.character not in call.characters:
            raise Refusal("not_called", f"That challenge is not for {name}.")
        terms = {name: getattr(call, name) for name in ("call", "dc", "hidden_dc", "label")}
        return ChallengeRolled(**self.figures(play, call.attribute), **terms)

    def conclude(self, play: Play, roll: ChallengeRolled) -> Events:
        yield CallAnswered(self.call, self.character)
        call = play.table.call(self.call)
        if set(call.characters) == set(call.answered):
            yield CallClosed(self.call, "answered")


class WithdrawChallenge(Command, tag="withdraw_challenge"):
    """Close a called challenge to those who have not rolled it."""

    access = Access.STORYTELLER
    positional = "call"
    aliases = ("withdraw",)
    example = "withdraw 12"

    call: CallRef

    def decide(self, play: Play) -> Events:
        yield CallClosed(play.table.call(self.call).call, "withdrawn")
