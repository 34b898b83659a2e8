"""Foes, and their Defenses."""

from collections.abc import Iterable
from typing import Literal, Self

from msgspec.structs import asdict, replace

from ..common.things import Introduced, new_thing
from ..core.commands import Access, Command
from ..core.events import Events, TableEvent
from ..core.names import Names
from ..core.refusals import Malformed, Refusal
from ..core.values import MOST, Signed
from ..core.words import counted, listed, moved
from .notation import parse
from .preparation.state import FoePlan
from .state import Defenses, Element
from .table import Foe, FoeRef, Play, Table

MOST_FOES = 100


def defenses_in_words(defenses: Defenses | None) -> str:
    return listed(f"{element.title()} {value}" for element, value in (defenses or {}).items())


class FoeCreated(Introduced[Foe], tag="foe_created"):
    def narrate(self, names: Names) -> str:
        foe = self.sheet
        told = f"A foe {'lurks' if foe.hidden else 'appears'}: {foe.name}"
        told += f", who takes {counted(foe.hits, 'hit')}."
        if foe.defenses is None:
            return f"{told} Its Defenses are hidden."
        heading = "Hidden Defenses" if foe.hidden_defenses else "Defenses"
        return f"{told} {heading}: {defenses_in_words(foe.defenses)}."

    def notice(self) -> str | None:
        named = "“boss” is part of its name. To make a boss, put that word after its Defenses."
        return named if self.sheet.name.endswith(" boss") and not self.sheet.is_boss else None


class FoeEvent(TableEvent[Table]):
    foe: str

    def amend(self, foe: Foe) -> Foe:
        raise NotImplementedError

    def evolve(self, table: Table) -> Table:
        if self.permanent and self.foe not in table.foes:
            return table
        return table.with_foe(self.amend(table.foe(self.foe)))

    def for_table(self) -> Self | None:
        return self

    def involves(self) -> Iterable[str]:
        return (self.foe,)


class SecretFoeEvent(FoeEvent, kw_only=True):
    secret: bool

    def for_table(self) -> Self | None:
        return None if self.secret else self


class FoeHit(SecretFoeEvent, tag="foe_hit"):
    """`amount` is -1 when a correction takes a hit back."""

    amount: int
    defeated: bool

    def amend(self, foe: Foe) -> Foe:
        return replace(foe, taken=max(0, min(foe.hits, foe.taken + self.amount)))

    def upshot(self, names: Names) -> str | None:
        return f"the fall of {names[self.foe]}" if self.defeated else None

    def as_played(self, foe: Foe) -> Self:
        """For a hit that a void keeps: it fells the foe only if it did so when it was played."""
        left = foe.hits - foe.taken
        return replace(self, amount=left if self.defeated else min(self.amount, max(0, left - 1)))

    def narrate(self, names: Names) -> str:
        if self.amount < 0:
            return f"{names[self.foe]} was not hit after all."
        return f"{names[self.foe]} {'falls' if self.defeated else 'takes a hit'}."


class FoeEnraged(SecretFoeEvent, tag="foe_enraged"):
    amount: int

    def amend(self, foe: Foe) -> Foe:
        return replace(foe, fury=foe.fury + self.amount)

    def narrate(self, names: Names) -> str:
        return f"The wrong element feeds {names[self.foe]}: its attacks gain +{self.amount}."


class DefenseChanged(SecretFoeEvent, tag="defense_changed"):
    """A change to a foe's Defenses. `floored` says that one of them stopped at 1."""

    element: Element | Literal["any"] | None
    amount: int
    floored: bool = False

    def amend(self, foe: Foe) -> Foe:
        swaps = tuple(self._changed(swap) for swap in foe.swaps)
        return replace(foe, defenses=self._changed(foe.defenses or {}), swaps=swaps)

    def _changed(self, defenses: Defenses) -> Defenses:
        changed = defenses.copy()
        for element, value in defenses.items():
            if self.element in (None, element):
                changed[element] = max(1, min(MOST, value + self.amount))
        return changed

    def narrate(self, names: Names) -> str:
        which = f"{self.element.title()} Defense goes" if self.element else "Defenses go"
        floor = ", but no lower than 1" if self.floored else ""
        return f"{names[self.foe]}'s {which} {moved(self.amount)}{floor}."


class FoeDismissed(SecretFoeEvent, tag="foe_dismissed"):
    def evolve(self, table: Table) -> Table:
        return table.without_thing(self.foe)

    def narrate(self, names: Names) -> str:
        return f"{names[self.foe]} leaves the table."


class FoeAssessed(FoeEvent, tag="foe_assessed"):
    permanent = True

    defenses: Defenses | None
    needs: Element | None

    def amend(self, foe: Foe) -> Foe:
        return replace(foe, hidden_defenses=False)

    def narrate(self, names: Names) -> str:
        needs = f" It must be hit with {self.needs.title()} next." if self.needs else ""
        return f"{names[self.foe]}'s Defenses are known: {defenses_in_words(self.defenses)}.{needs}"


def _foe(plan: FoePlan, id: str) -> Foe:
    return Foe(id=id, **asdict(plan))


def check_plan(plan: FoePlan) -> None:
    if plan.attack:
        parse(plan.attack, plan.circle, plan.circle)
    for taken in range(plan.hits):
        stage = replace(_foe(plan, ""), taken=taken)
        if not stage.stance() or ((needs := stage.needs()) and not stage.defense(needs)):
            raise Malformed(f"No element could land hit {taken + 1}: check order and swaps.")


def bring_in(play: Play, plan: FoePlan, id: str | None = None) -> FoeCreated:
    id, name = new_thing(play, plan.name, hidden=plan.hidden, most=MOST_FOES, id=id)
    check_plan(plan)
    return FoeCreated(replace(_foe(plan, id), name=name))


class CreateFoe(FoePlan, Command, tag="create_foe"):
    """Bring in a foe. An element with no Defense, and no `any` to cover it, cannot hurt it."""

    access = Access.STORYTELLER
    positional = "name defenses"
    aliases = ("foe",)
    example = "foe Warden earth 12 air 15 hits 3 attack 2d8+3 hidden defenses"

    def decide(self, play: Play) -> Events:
        yield bring_in(play, self)


class OnFoe(Command):
    access = Access.STORYTELLER
    positional = "foe"

    foe: FoeRef


class ChangeDefense(OnFoe, tag="change_defense"):
    """Raise or lower one of a foe's Defenses, or all of them."""

    positional = "foe element amount"
    example = "change defense Warden earth -2"

    amount: Signed
    element: Element | Literal["any"] | None = None

    def decide(self, play: Play) -> Events:
        foe = play.table.foe(self.foe)
        stances = filter(None, (foe.defenses, *foe.swaps))
        values = [n for each in stances for key, n in each.items() if self.element in (None, key)]
        if self.element and not values:
            raise Refusal("no_defense", f"{foe.name} has no {self.element.title()} Defense.")
        floored = any(value + self.amount < 1 for value in values)
        yield DefenseChanged(foe.id, self.element, self.amount, floored, secret=foe.secretive)


class DismissFoe(OnFoe, tag="dismiss_foe"):
    """Take a foe off the table. The fallen leave by themselves when the Scene ends."""

    aliases = ("dismiss",)
    example = "dismiss Warden"

    def decide(self, play: Play) -> Events:
        yield FoeDismissed(self.foe, secret=play.table.foe(self.foe).hidden)
