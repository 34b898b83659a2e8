"""Mistakes found too late to mend the roll, and the Dissonance that they earn."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from msgspec.structs import replace

from ..core.commands import Access, Command
from ..core.dice import DiceFrom, Faces, Pool, TypedDice, shown
from ..core.entries import Entry
from ..core.events import Events, Open, TableEvent
from ..core.names import Names
from ..core.refusals import Malformed, Refusal
from ..core.values import CharacterRef, Count, EntryRef, Reason, doc, spelt
from ..core.words import aside
from .bonus_ki import CompensationKiGranted
from .table import Play, Table

Fault = Literal["player", "storyteller"]
Size = Literal["small", "major"]


class Settlement(Open):
    """`settled` is null for a mistake that was never recorded."""

    settles = True

    settled: int | None
    fault: Fault | None
    size: Size | None
    reason: str | None

    def concerns(self) -> Iterable[int | None]:
        return (self.settled,)


class MistakeSettled(Settlement, tag="mistake_settled"):
    def narrate(self, names: Names) -> str:
        what = f"Entry {self.settled}" if self.settled else "Something that was never recorded"
        whose = "a player's" if self.fault == "player" else "the Storyteller's"
        size = "large" if self.size == "major" else self.size
        return f"{what} is settled as {whose} {size} mistake{aside(self.reason)}."


class MistakeShrugged(Settlement, tag="mistake_shrugged"):
    """A shrug needs no `fault` or `size`."""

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
    aliases = ("settle", "shrug")
    example = "settle 12 storyteller small because I forgot the Break"

    entry: Annotated[EntryRef | None, doc("The entry at fault, if it was recorded")] = None
    fault: Annotated[Fault | None, doc("Not needed for an earlier Session's")] = None
    size: Annotated[
        Size | Literal["large"] | None, doc("How much it mattered"), spelt({"major": "large"})
    ] = None
    dice: TypedDice = None
    character: Annotated[CharacterRef | None, doc("Whose Circle counts, if not the entry's")] = None
    reason: Reason = None

    def decide(self, play: Play) -> Events:
        record = play.recall(self.entry) if self.entry else None
        if record and record.settled_by():
            raise Refusal("already_settled", f"Entry {self.entry} has been settled already.")
        entry = record and record.entry
        # Every settlement is public, so the reason is left out if it is about a secret.
        hidden = self.character and play.is_hidden(self.character)
        secret = hidden or (entry and (entry.sealed or entry.unseen))
        size = "major" if self.size == "large" else self.size
        terms = self.entry, self.fault, size, None if secret else self.reason
        if self._is_too_old(play):
            yield MistakeShrugged(*terms)
            return
        if not (self.fault and size):
            ask = "Say whose mistake it was, player or storyteller, and whether small or large."
            raise Malformed(ask)
        yield MistakeSettled(*terms)
        if self.fault == "player":
            pool = (6,) * (self._circle(play, entry) if size == "major" else 1)
            dice = play.roll(pool, self.dice, secret=True)
            yield DissonanceGained(sum(dice), pool, dice, play.origin(self.dice))
        else:
            for character in play.party():
                ki = character.circle if size == "major" else 1
                yield CompensationKiGranted(character.id, ki, None)

    def worth_offering(self, play: Play) -> bool:
        return not (self.fault and self._is_too_old(play))

    def _is_too_old(self, play: Play) -> bool:
        return self.entry is not None and not play.in_this_session(self.entry)

    def _circle(self, play: Play, entry: Entry | None) -> int:
        subjects = (event.subject() for event in entry.events) if entry else ()
        if (id := self.character or next(filter(None, subjects), None)) is None:
            what = f"Entry {self.entry}" if entry else "That mistake"
            detail = f"{what} is about no character: name the one whose Circle counts."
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
    settlements = [SettleMistake(entry, fault, size) for fault in faults for size in sizes]
    return [*settlements, SettleMistake(entry)]
