"""Given, when, then: one rule at a time, through the real API and with no store."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from typing import Any, Self

from ..adapters.api.calling import Order
from ..adapters.api.problems import Problem
from ..adapters.library.campaign import Campaign, join
from ..adapters.library.local import OPERATOR
from ..domain.core.events import Event
from ..projections.audit import AuditEntry
from .memory import MemoryLedger
from .world import SeededWorld

Expected = Event | type[Event]  # a class stands for any event of that class


def given(
    system: str,
    *commands: Order,
    rules: Mapping[str, Any] | None = None,
    players: Iterable[str] = (),
) -> "Given":
    """A new campaign, whose Storyteller has admitted these players and sent these commands."""
    ledger = MemoryLedger(SeededWorld())
    new = {"name": "Test", "system": system, "rules": dict(rules or {})}
    story = Given(ledger, ledger.connect().call(OPERATOR, "create_campaign", {}, new)["id"])
    for player in players:
        story.campaign.admit(player)
    for command in commands:
        story.campaign.send(command)
    return story


class Given:
    """A campaign to test from. `when` works on a copy, so any number of tests can share one."""

    def __init__(self, ledger: MemoryLedger, id: str) -> None:
        self._ledger, self._id = ledger, id
        self.campaign = self._as(None)  # the library's, as the Storyteller

    def when(self, command: Order, *, by: str | None = None) -> "When":
        """Send a command, as a player or else as the Storyteller."""
        ledger = MemoryLedger(deepcopy(self._ledger.world), self._ledger.campaigns)
        return When(ledger, self._id, command, by)

    def _as(self, member: str | None) -> Campaign[Any]:
        return join(self._ledger.connect(), self._id, member=member)


class When(Given):
    """The result of a command. Each `then` method asserts and returns it, so calls can chain."""

    def __init__(self, ledger: MemoryLedger, id: str, command: Order, by: str | None) -> None:
        super().__init__(ledger, id)
        sender = self._as(by)
        self._refusal_expected = False
        self._result: AuditEntry | Problem
        try:
            self._result = self.campaign.entry(sender.send(command).number)
        except Problem as problem:
            self._result = problem

    @property
    def entry(self) -> AuditEntry:
        """The entry that it made, in the Storyteller's view."""
        if isinstance(refusal := self._result, Problem):
            raise AssertionError(f"It was refused ({refusal.code}): {refusal.detail}")
        return self._result

    def when(self, command: Order, *, by: str | None = None) -> "When":
        self._require_no_surprise()
        return super().when(command, by=by)

    def then(self, *events: Expected) -> Self:
        """It caused just these events, in this order."""
        assert _as_expected(self.entry.events, events) == list(events)
        return self

    def then_table_sees(self, *events: Expected) -> Self:
        """The table sees just these events. Of an entry that is wholly secret it sees `Sealed`."""
        seen = self.campaign.table_view().entry(self.entry.number)
        assert _as_expected(seen.events, events) == list(events)
        return self

    def then_says(self, text: str) -> Self:
        assert self.entry.text == text
        return self

    def then_sheet(self, character: str, /, **values: object) -> Self:
        """A character's sheet now has these values, among others."""
        self._require_no_surprise()
        sheet = self.campaign.sheet(character)
        assert {name: getattr(sheet, name) for name in values} == values
        return self

    def then_refused(self, code: str) -> Self:
        if not isinstance(self._result, Problem):
            raise AssertionError(f"It was accepted: {self._result.text}")
        assert self._result.code == code, self._result.detail
        self._refusal_expected = True
        return self

    def _require_no_surprise(self) -> None:
        """A refusal that no test asked for must not pass for a command that changed nothing."""
        assert self._refusal_expected or self.entry


def _as_expected(events: Sequence[Event], expected: Sequence[Expected]) -> list[Expected]:
    """The events, each as just its class where no more than that is expected."""
    by_class = {place for place, wanted in enumerate(expected) if isinstance(wanted, type)}
    return [type(event) if place in by_class else event for place, event in enumerate(events)]
