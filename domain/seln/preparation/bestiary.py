"""The bestiary: foes that are stated once, and summoned as often as needed."""

from itertools import count, islice, product
from string import ascii_uppercase
from typing import Annotated

from msgspec.structs import asdict, replace

from ...core.commands import Access, Command
from ...core.events import Events
from ...core.names import Names, key, singular, slug, tidy
from ...core.refusals import Malformed
from ...core.values import Count, Name, doc
from ...core.words import counted
from ..foes import bring_in, check_plan, defenses_in_words
from ..table import Play
from .plans import PlanKept, plan_called
from .state import FoePlan


class FoePrepared(PlanKept, tag="foe_prepared"):
    kind = "foe"

    plan: FoePlan

    def narrate(self, names: Names) -> str:
        plan = self.plan
        told = f"The bestiary has {plan.name}, who takes {counted(plan.hits, 'hit')}."
        return f"{told} Defenses: {defenses_in_words(plan.defenses)}."


class PrepareFoe(FoePlan, Command, tag="prepare_foe"):
    """Keep a foe in the bestiary, in the place of any of that name. Only you see it."""

    access = Access.STORYTELLER
    positional = "name defenses"
    example = "prepare foe Bandit any 9 attack 2d6"

    def decide(self, play: Play) -> Events:
        plan = FoePlan(**asdict(self))
        check_plan(plan)
        yield FoePrepared(replace(plan, name=tidy(plan.name))).within_limit(play)


class SummonFoe(Command, tag="summon_foe"):
    """Bring in a foe from the bestiary. Copies are numbered, and hidden ones lettered."""

    access = Access.STORYTELLER
    positional = "foe count"
    aliases = ("summon",)
    example = "summon Bandit 3"

    foe: Annotated[Name, doc("Its name in the bestiary")]
    count: Count = 1
    hidden: Annotated[bool, doc("The table does not know that they are there")] = False

    def decide(self, play: Play) -> Events:
        bestiary = play.table.prepared.foe
        plan = bestiary[plan_called(play, "foe", singular(self.foe, bestiary))]
        if key(plan.name) == key(f"{self.foe} {self.count}") != key(self.foe) and self.count > 1:
            raise Malformed(
                f'{self.count} could be a count, or part of the name: write "{plan.name}".'
            )
        names = self._hidden_names if plan.hidden or self.hidden else self._names
        copies, plan = names(play, plan), replace(plan, hidden=plan.hidden or self.hidden)
        for copy, name in enumerate(copies, 1):
            # The id leaves out the name's number, since a void may change that.
            stem = "unseen" if plan.hidden else slug(plan.name)[:30]
            ids = (play.new_id(f"{stem} {n}" if self.count > 1 else stem) for n in count(copy))
            # An amendment may have kept one of them for an earlier copy.
            id = next(id for id in ids if copy == 1 or id not in play.table.foes)
            yield bring_in(play, replace(plan, name=name), id)

    def _names(self, play: Play, plan: FoePlan) -> list[str]:
        """Numbered names. Hidden foes are ignored, since a gap in the numbers would show them."""
        taken = {key(name) for name in play.table.conceal().things().values()}
        first = 2 if key(plan.name) in taken else 1
        numbered = (f"{plan.name} {number}" for number in count(first))
        names = list(islice((name for name in numbered if key(name) not in taken), self.count))
        return [plan.name] if names == [f"{plan.name} 1"] else names

    def _hidden_names(self, play: Play, plan: FoePlan) -> list[str]:
        """Lettered names, which cannot clash with numbered ones. A lone boss keeps its own."""
        taken = {key(name) for name in play.table.things().values()}
        if (
            self.count == 1
            and (plan.hidden or plan.boss or plan.hits > 1)
            and key(plan.name) not in taken
        ):
            return [plan.name]
        letters = (each for size in count(1) for each in product(ascii_uppercase, repeat=size))
        names = (f"{plan.name} {''.join(each)}" for each in letters)
        return list(islice((name for name in names if key(name) not in taken), self.count))
