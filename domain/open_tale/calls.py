"""Called challenges: the Storyteller sets the DC, and each who is called has one try."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from ..common.calls import CallClosed, Called, CallEvent, CallRef, OwnCallRef, call_meant
from ..core.commands import Access, Command
from ..core.events import Events
from ..core.names import Names
from ..core.refusals import Refusal
from ..core.values import CharacterRef, Label, doc
from ..core.words import aside, listed
from .challenges import AgainstDc, Dc, HiddenDc, RollFor, attribute_for
from .outcomes import written_dc
from .rolls import ChallengeRolled
from .table import Call, Play


class ChallengeCalled(Called[Call], tag="challenge_called"):
    def involves(self) -> Iterable[str]:
        return self.call.characters

    def narrate(self, names: Names) -> str:
        call = self.call
        who = listed(names[id] for id in call.characters) or "Everyone"
        what = f"{call.attribute.title()}{aside(call.label)}"
        return f"{who}: roll for {what}, against {written_dc(call.dc)}."


class CallAnswered(CallEvent, tag="call_answered"):
    rolled_by: str

    def amend(self, call: Call) -> Call:
        return replace(call, answered=(*call.answered, self.rolled_by))

    def narrate(self, names: Names) -> str:
        return ""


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
        play.table.check_room_for_a_call()
        ids = tuple(play.in_view(id).id for id in dict.fromkeys(self.characters))
        attribute = attribute_for(self.attribute, self.label)
        if self.hidden_dc:
            play.commit_to("dc", self.dc)
        yield ChallengeCalled(Call(play.entry, attribute, self.dc, self.hidden_dc, self.label, ids))


class AnswerChallenge(AgainstDc, tag="answer_challenge", kw_only=True):
    """Roll a challenge that the Storyteller called."""

    positional = "call character"
    aliases = ("answer",)
    example = "answer 12 Bram badge"

    call: OwnCallRef = None

    def _call(self, play: Play) -> Call:
        return play.table.call(call_meant(play, self.call, self.character))

    def assemble(self, play: Play) -> ChallengeRolled:
        call, name = self._call(play), play.in_view(self.character).name
        if self.character in call.answered:
            raise Refusal("already_attempted", f"{name} has rolled that challenge already.")
        if call.characters and self.character not in call.characters:
            raise Refusal("not_called", f"That challenge is not for {name}.")
        terms = {name: getattr(call, name) for name in ("call", "dc", "hidden_dc", "label")}
        return ChallengeRolled(**self.figures(play, call.attribute), **terms)

    def conclude(self, play: Play, roll: ChallengeRolled) -> Events:
        number = self._call(play).call
        yield CallAnswered(number, self.character)
        call = play.table.call(number)
        if set(call.characters) == set(call.answered):
            yield CallClosed(number, "answered")


class WithdrawChallenge(Command, tag="withdraw_challenge"):
    """Close a called challenge to those who have not rolled it."""

    access = Access.STORYTELLER
    positional = "call"
    aliases = ("withdraw",)
    example = "withdraw 12"

    call: CallRef

    def decide(self, play: Play) -> Events:
        yield CallClosed(play.table.call(self.call).call, "withdrawn")
