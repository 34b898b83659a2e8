"""Called Challenges. Who may answer is each game's own rule.

`CallTable` and its events are for a game that keeps calls on its table, and the rest for any.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from msgspec.structs import replace

from ..core.entries import Entry, Placed, Record, recall
from ..core.events import Event, Events, Open, TableEvent
from ..core.names import Names
from ..core.play import Play
from ..core.refusals import Gone, Refusal, check_limit
from ..core.state import Character, Table
from ..core.values import EntryRef, Value, doc, without
from ..core.words import listed
from .reveal import open_secrets

MOST_CALLS = 50

CallRef = Annotated[EntryRef, doc("The entry that called the Challenge")]
OwnCallRef = Annotated[CallRef | None, doc("Its entry; not needed if only one call waits for them")]


class BaseCall(Value):
    """A Challenge that was called in entry `call`, and waits for its dice."""

    call: int

    def awaits(self, character: str) -> bool:
        raise NotImplementedError

    def conceal(self) -> Self:
        raise NotImplementedError


K = TypeVar("K", bound=BaseCall)


def not_called(character: Character, advice: str = "") -> Gone:
    return Gone(
        "no_call", f"{character.name} has not been called to roll{advice and ': '}{advice}."
    )


def versions_of(play: Play[Any, Any], call: int) -> list[Record]:
    """A call as it was made and amended, voided or not, wherever it fixes the same secret.

    An answer outlasts an amendment that leaves its figures alone, and still names the old entry.
    """
    history, versions = play.history, list[Entry]()
    with suppress(Gone):  # a rerun has no voided entries
        versions.append(history.entry(call))
    numbers = [entry.place[-1] for entry in versions]
    for number in numbers:
        placed = ((later.number, later.first(Placed)) for later in history.about(number))
        numbers += [later for later, placing in placed if placing and placing.replaces == number]
        with suppress(Gone):
            if number != call and _fixed(other := history.entry(number)) == _fixed(versions[0]):
                versions.append(other)
    return [recall(history, entry) for entry in versions]


def _fixed(entry: Entry) -> list[tuple[str, int]]:
    return [(secret.label, secret.value) for secret in entry.secrets]


def answer_to(play: Play[Any, Any], call: Record, roll: type[Event]) -> Record | None:
    """The standing entry that answered a call with this kind of roll. The two share one secret."""
    versions = versions_of(play, call.entry.number)
    answers = (entry for each in versions for entry in reversed(each.sequels) if entry.first(roll))
    return next((play.recall(entry.number) for entry in answers), None)


def terms_of(play: Play[Any, Any], roll: int, call: int | None) -> Record:
    """The entry that set a roll's terms, and so committed to its secret: its call, or its own.

    The call may have been voided or amended since.
    """
    return recall(play.history, play.history.entry(call)) if call else play.recall(roll)


def open_terms(play: Play[Any, Any], roll: int, call: int | None) -> Events:
    """Open the secret that a roll was made against, in each entry that committed to it."""
    for record in versions_of(play, call) if call else [play.recall(roll)]:
        yield from open_secrets(play, record)


def call_meant(play: Play[Any, Any], call: int | None, character: str) -> int:
    """The call that was named or else, on a `CallTable`, the only one that awaits a character."""
    return call or play.table.only_call(play.in_view(character))


class CallTable(Table, Generic[K], kw_only=True):
    calls: dict[int, K] = {}

    def call(self, number: int) -> K:
        if number not in self.calls:
            raise Gone("call_closed", f"Entry {number} has no called Challenge that is still open.")
        return self.calls[number]

    def open_calls(self) -> tuple[K, ...]:
        return tuple(self.calls[number] for number in sorted(self.calls))

    def only_call(self, character: Character) -> int:
        """The call that a character means when they name none."""
        numbers = [call.call for call in self.open_calls() if call.awaits(character.id)]
        if not numbers:
            raise not_called(character)
        if len(numbers) > 1:
            detail = f"The calls in entries {listed(numbers)} wait for {character.name}: say which."
            raise Refusal("which_call", detail)
        return numbers[0]

    def check_room_for_a_call(self) -> None:
        check_limit(len(self.calls) + 1, MOST_CALLS, "calls", "The table", "withdraw some")

    def with_call(self, call: K) -> Self:
        return replace(self, calls={**self.calls, call.call: call})

    def conceal(self) -> Self:
        return replace(self, calls={number: call.conceal() for number, call in self.calls.items()})


class Called(TableEvent[CallTable[Any]], Generic[K]):
    """Each such game's `challenge_called`."""

    call: K

    def evolve(self, table: CallTable[K]) -> CallTable[K]:
        return table.with_call(self.call)

    def for_table(self) -> Self:
        return replace(self, call=self.call.conceal())

    def attempted(self) -> str | None:
        return getattr(self.call, "label", None)


class CallEvent(TableEvent[CallTable[Any]], Open):
    call: int

    def amend(self, call: Any) -> BaseCall:
        raise NotImplementedError

    def evolve(self, table: CallTable[Any]) -> CallTable[Any]:
        if self.permanent and self.call not in table.calls:
            return table
        return table.with_call(self.amend(table.call(self.call)))

    def concerns(self) -> Iterable[int]:
        return (self.call,)


class CallClosed(CallEvent, tag="call_closed"):
    why: Literal["answered", "declined", "withdrawn", "lapsed"]

    def evolve(self, table: CallTable[Any]) -> CallTable[Any]:
        return replace(table, calls=without(table.calls, self.call))

    def narrate(self, names: Names) -> str:
        if self.why == "declined":
            return "Nobody takes it up."
        told = {"withdrawn": "is withdrawn", "lapsed": "lapses"}.get(self.why)
        return f"The Challenge called in entry {self.call} {told}." if told else ""
