"""The bases of every step that a declared Challenge goes through."""

from collections.abc import Iterable
from typing import Annotated, Self

from ..core.commands import Command
from ..core.events import TableEvent
from ..core.values import EntryRef, doc
from .table import Challenge, Table

ChallengeRef = Annotated[EntryRef, doc("The entry that declared the Challenge")]


class ChallengeEvent(TableEvent[Table]):
    challenge: int

    def amend(self, challenge: Challenge) -> Challenge:
        raise NotImplementedError

    def evolve(self, table: Table) -> Table:
        return table.with_challenge(self.amend(table.challenge(self.challenge)))

    def for_table(self) -> Self:
        return self

    def concerns(self) -> Iterable[int | None]:
        return (self.challenge,)


class Step(ChallengeEvent):
    """Something settled before the dice fall."""


class OnChallenge(Command):
    challenge: ChallengeRef
