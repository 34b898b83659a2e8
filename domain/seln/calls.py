"""Called Challenges: the Storyteller posts one, and a player takes it up. One try."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from ..common.calls import CallClosed, Called, CallEvent, CallRef, OwnCallRef, call_meant
from ..core.commands import Access, Command
from ..core.events import Event, Events
from ..core.names import Names
from ..core.refusals import Malformed, Refusal
from ..core.values import CharacterRef, Label, doc
from ..core.words import aside, listed
from .attempts import Hint, Penalty, SetDifficulty, SetSecrecy, SoloChallenge, Terms
from .consequences import follow
from .group_rolls import GroupChallengeResolved
from .rolls import ChallengeRolled, roll_in
from .state import Element
from .table import Call, FoeRef, Play


class ChallengeCalled(Called[Call], tag="challenge_called"):
    def involves(self) -> Iterable[str | None]:
        return (*self.call.characters, self.call.assess)

    def narrate(self, names: Names) -> str:
        call = self.call
        kind = "Group Challenge" if call.group else "Challenge"
        kind = f"mandatory {kind}" if call.mandatory else kind
        joined = "and" if call.group else "or"  # only the first to answer rolls
        who = listed((names[id] for id in call.characters), joined) or "anyone"
        hidden = "" if call.secrecy == "open" else ", which is hidden"
        at = f"Difficulty {call.difficulty}{hidden}" if call.difficulty else "a hidden Difficulty"
        what = aside(call.label or (call.assess and f"Assess {names[call.assess]}"))
        return f"A {kind} in {call.elements[0].title()}{what} for {who}, at {at}{aside(call.hint)}."

    def notice(self) -> str | None:
        if self.call.group or len(self.call.characters) < 2:
            return None
        return "Only the first to answer will roll. For each of them to roll, add group."


class PartRolled(CallEvent, tag="part_rolled"):
    rolled_by: str
    roll: int

    def amend(self, call: Call) -> Call:
        return replace(call, answers={**call.answers, self.rolled_by: self.roll})

    def narrate(self, names: Names) -> str:
        return ""


class CallDeclined(CallEvent, tag="call_declined"):
    declined_by: str

    def amend(self, call: Call) -> Call:
        return replace(call, declined=(*call.declined, self.declined_by))

    def involves(self) -> Iterable[str]:
        return (self.declined_by,)

    def narrate(self, names: Names) -> str:
        return f"{names[self.declined_by]} declines the Challenge called in entry {self.call}."


class ElementAllowed(CallEvent, tag="element_allowed"):
    element: Element

    def amend(self, call: Call) -> Call:
        return replace(call, elements=tuple(dict.fromkeys((*call.elements, self.element))))

    def narrate(self, names: Names) -> str:
        return f"The Challenge called in entry {self.call} may be met with {self.element.title()}."


def _open_call(play: Play, number: int, character: str | None = None) -> Call:
    """The call, if it still waits, and waits for this character."""
    record = play.recall(number)
    called = record.entry.first(ChallengeCalled)
    if called is None:
        raise Refusal("not_a_call", f"Entry {number} calls no Challenge.")
    for roll in record.events(ChallengeRolled):
        if not called.call.group or roll.character == character:
            detail = f"That Challenge was attempted in entry {roll.roll}, and there is no retry."
            raise Refusal("already_attempted", detail)
    call = play.table.call(number)
    if character:
        name = play.in_view(character).name
        if character in call.declined:
            raise Refusal("declined", f"{name} has declined that Challenge.")
        if call.characters and character not in call.characters:
            raise Refusal("not_called", f"That Challenge is not for {name}.")
    return call


def _close(play: Play, call: Call) -> Events:
    """Close a call that waits for nobody more, and grade the group's parts if there are any."""
    yield CallClosed(call.call, "answered" if call.answers else "declined")
    if call.answers:
        group = GroupChallengeResolved(
            roll=play.entry,
            element=call.elements[0],
            parts=call.answers,
            results={id: _result(play, id, entry) for id, entry in call.answers.items()},
            difficulty=call.difficulty,
            secrecy=call.secrecy,
            hint=call.hint,
            label=call.label,
            call=call.call,
        ).judged()
        yield group
        yield from group.follow(play)


def _result(play: Play, character: str, entry: int) -> int:
    return roll_in(play.so_far() if entry == play.entry else play.recall(entry), character).result


class CallChallenge(Command, tag="call_challenge"):
    """Post a Challenge for a player to roll: for anyone, for those named, or for a group."""

    access = Access.STORYTELLER
    positional = "character element difficulty"
    aliases = ("call",)
    example = 'call earth vs 11 hidden difficulty hint likely to "shift the boulder"'

    element: Element
    difficulty: SetDifficulty
    character: CharacterRef | None = None
    characters: Annotated[tuple[CharacterRef, ...], Meta(max_length=20), doc("Who may answer")] = ()
    group: Annotated[bool, doc("Each rolls a part; the whole party if none are named")] = False
    mandatory: Annotated[bool, doc("It cannot be declined, and outlasts the Scene")] = False
    assess: Annotated[FoeRef | None, doc("A foe whose Defenses a success shows")] = None
    penalty: Penalty = 0
    secrecy: SetSecrecy = "open"
    hint: Hint = None
    label: Label = None

    def named(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, (self.character, *self.characters))))

    def check_assess(self) -> None:
        if self.assess and (self.group or self.element != "water"):
            raise Malformed("An Assess is one character's Water Challenge.")

    def decide(self, play: Play) -> Events:
        play.require_session()
        play.table.check_room_for_a_call()
        self.check_assess()
        ids = self.named()
        if self.group and not ids:
            ids = [character.id for character in play.party()]
        for id in ids:
            play.in_view(id)
        if self.assess:
            play.table.foe(self.assess).check_in_view()
        if self.secrecy != "open":
            play.commit_to("difficulty", self.difficulty + self.penalty)
        call = Call(
            call=play.entry,
            elements=(self.element,),
            difficulty=self.difficulty + self.penalty,
            penalty=self.penalty,
            secrecy=self.secrecy,
            hint=self.hint,
            label=self.label,
            mandatory=self.mandatory,
            group=self.group,
            characters=tuple(ids),
            assess=self.assess,
        )
        yield ChallengeCalled(call)


class AnswerChallenge(SoloChallenge, tag="answer_challenge", kw_only=True):
    """Roll a Challenge that the Storyteller called."""

    positional = "call character element"
    aliases = ("answer",)
    example = "answer 12 Mei bonus ki"

    call: OwnCallRef = None
    element: Annotated[Element | None, doc("Another that the Storyteller has allowed")] = None

    def _call(self, play: Play) -> Call:
        return _open_call(play, call_meant(play, self.call, self.character), self.character)

    def terms(self, play: Play) -> tuple[Element, Terms]:
        call = self._call(play)
        element = self.element or call.elements[0]
        if element not in call.elements and play.sender.role != "storyteller":
            allowed = " or ".join(map(str.title, call.elements))
            raise Refusal("wrong_element", f"That Challenge takes {allowed}.")
        if call.group:
            return element, {"call": call.call, "group": True, "label": call.label}
        names = ("call", "difficulty", "penalty", "secrecy", "hint", "label", "assess")
        return element, {name: getattr(call, name) for name in names}

    def is_an_action(self, play: Play) -> bool:
        call = self._call(play)
        return not (call.mandatory or call.group)

    def keep(self, play: Play, played: Iterable[Event]) -> Events:
        """If its call has been amended, it answers the one that has taken that place."""
        played = list(played)
        gone = (e for e in played if isinstance(e, CallClosed) and e.call not in play.table.calls)
        with suppress(Refusal):  # there is none
            if (closed := next(gone, None)) and not (call := self._call(play)).group:
                played[played.index(closed)] = CallClosed(call.call, "answered")
        return super().keep(play, played)

    def conclude(self, play: Play, roll: ChallengeRolled) -> Events:
        number = call_meant(play, self.call, self.character)
        if not roll.group:
            yield CallClosed(number, "answered")
            yield from follow(play, roll)
            return
        yield PartRolled(number, self.character, play.entry)
        if (call := play.table.call(number)).is_complete():
            yield from _close(play, call)


class DeclineChallenge(Command, tag="decline_challenge", kw_only=True):
    """Pass up a voluntary Challenge."""

    access = Access.OWNER
    positional = "call character"
    aliases = ("decline",)
    example = "decline 12 Mei"

    call: OwnCallRef = None
    character: CharacterRef

    def decide(self, play: Play) -> Events:
        number = call_meant(play, self.call, self.character)
        if _open_call(play, number, self.character).mandatory:
            raise Refusal("mandatory", "That Challenge is mandatory.")
        yield CallDeclined(number, self.character)
        if (call := play.table.call(number)).is_complete():
            yield from _close(play, call)


class OnCall(Command):
    access = Access.STORYTELLER
    positional = "call"

    call: CallRef


class WithdrawChallenge(OnCall, tag="withdraw_challenge"):
    """Take back a called Challenge."""

    aliases = ("withdraw",)
    example = "withdraw 12"

    def decide(self, play: Play) -> Events:
        yield CallClosed(_open_call(play, self.call).call, "withdrawn")


class AllowElement(OnCall, tag="allow_element"):
    """Let a called Challenge be met with another element too."""

    positional = "call element"
    aliases = ("allow",)
    example = "allow 12 fire"

    element: Element

    def decide(self, play: Play) -> Events:
        yield ElementAllowed(_open_call(play, self.call).call, self.element)


class CloseGroup(OnCall, tag="close_group"):
    """Grade a called Group Challenge without those who have not rolled."""

    example = "close group 12"

    def decide(self, play: Play) -> Events:
        call = _open_call(play, self.call)
        if not call.answers:
            raise Refusal("no_parts", "No part of a group has been rolled: withdraw it instead.")
        yield from _close(play, call)
