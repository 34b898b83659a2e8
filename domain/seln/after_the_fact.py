"""Mistakes found too late to mend the roll, and the Dissonance that they earn."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from msgspec.structs import replace

from ..core.commands import Access, Command
from ..core.dice import DiceFrom, Faces, Pool, TypedDice, origin, shown
from ..core.entries import Entry
from ..core.events import Events, Open, TableEvent
from ..core.names import Names
from ..core.refusals import Refusal
from ..core.values import CharacterRef, Count, EntryRef, Reason, doc
from ..core.words import aside
from .bonus_ki import CompensationKiGranted
from .table import Play, Table

Fault = Literal["player", "storyteller"]
Size = Literal["small", "major"]


class Settlement(Open):
    settled: int
    fault: Fault
    size: Size
    reason: str | None

    def concerns(self) -> Iterable[int]:
        return (self.settled,)


class MistakeSettled(Settlement, tag="mistake_settled"):
    def narrate(self, names: Names) -> str:
        whose = "a player's" if self.fault == "player" else "the Storyteller's"
        return (
            f"Entry {self.settled} is settled as {whose} {self.size} mistake{aside(self.reason)}."
        )


class MistakeShrugged(Settlement, tag="mistake_shrugged"):
    def narrate(self, names: Names) -> str:
        return f"Entry {self.settled} is from an earlier Session{aside(self.reason)}: a shrug."


class DissonanceGained(TableEvent[Table], tag="dissonance_gained"):
    amount: int
    pool: Pool
    dice: Faces
    dice_from: DiceFrom

    def evolve(self, table: Table) -> Table:
        return replace(table, dissonance=(table.dissonance or 0) + self.amount)

    def for_table(self) -> Self | None:
        return None

    def narrate(self, names: Names) -> str:
        return f"The Storyteller gains {shown(self.pool, self.dice)} = {self.amount} Dissonance."


class DissonanceSpent(TableEvent[Table], Open, tag="dissonance_spent"):
    amount: int
    reason: str | None

    def evolve(self, table: Table) -> Table:
        return replace(table, dissonance=max(0, (table.dissonance or 0) - self.amount))

    def narrate(self, names: Names) -> str:
        return f"The Storyteller spends {self.amount} Dissonance{aside(self.reason)}."


class SettleMistake(Command, tag="settle_mistake"):
    """Make amends: Dissonance for a player's mistake, Compensation Ki for the Storyteller's."""

    access = Access.STORYTELLER
    positional = "entry fault size"
    aliases = ("settle",)
    example = "settle 12 storyteller small because I forgot the Break"

    entry: EntryRef
    fault: Fault
    size: Size
    dice: TypedDice = None
    character: Annotated[CharacterRef | None, doc("Whose Circle counts, if not the entry's")] = None
    reason: Reason = None

    def decide(self, play: Play) -> Events:
        record = play.recall(self.entry)
        if any(event.settled == self.entry for event in record.events(Settlement)):
            raise Refusal("already_settled", f"Entry {self.entry} has been settled already.")
        # The table hears of any settlement, so what is said of a secret stays in the command.
        hidden = self.character and play.is_hidden(self.character)
        secret = record.entry.sealed or record.entry.unseen or hidden
        terms = self.entry, self.fault, self.size, None if secret else self.reason
        if not play.clock.in_this_session(self.entry):
            yield MistakeShrugged(*terms)
            return
        yield MistakeSettled(*terms)
        if self.fault == "player":
            pool = (6,) * (self._circle(play, record.entry) if self.size == "major" else 1)
            dice = play.roll(pool, self.dice, secret=True)
            yield DissonanceGained(sum(dice), pool, dice, origin(self.dice))
        else:
            for character in play.party():
                ki = character.circle if self.size == "major" else 1
                yield CompensationKiGranted(character.id, ki, None)

    def _circle(self, play: Play, entry: Entry) -> int:
        id = self.character or next(filter(None, (e.subject() for e in entry.events)), None)
        if id is None:
            detail = f"Entry {self.entry} is about no character: name the one whose Circle counts."
            raise Refusal("which_character", detail)
        return play.character(id, even_retired=True).circle


class SpendDissonance(Command, tag="spend_dissonance"):
    """Spend some of the Storyteller's Dissonance."""

    access = Access.STORYTELLER
    positional = "amount reason"
    example = "spend dissonance 3 because the bridge gives way"

    amount: Count
    reason: Reason = None

    def decide(self, play: Play) -> Events:
        if self.amount > (held := play.table.dissonance or 0):
            raise Refusal("no_dissonance", f"The Storyteller has only {held} Dissonance.")
        yield DissonanceSpent(self.amount, self.reason)


def amends(entry: int) -> Iterable[Command]:
    faults: tuple[Fault, ...] = ("storyteller", "player")
    sizes: tuple[Size, ...] = ("small", "major")
    return [SettleMistake(entry, fault, size) for fault in faults for size in sizes]
