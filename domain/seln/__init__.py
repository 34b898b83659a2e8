"""Seln Alora. To check it against the book's chapter on Challenges:

Basics                    challenges, attempts, calls, rolls
Result                    outcomes, consequences, charge, complications
Circle                    characters, notation, free_rolls
Ki, Standard Results      state, attempts
Bonuses and penalties     bonus_ki, boosts, state, clock
Locks                     locks, chakra, conditions
Foes                      table, foes, attacks, foe_rolls, counters
Group Challenges, Aid     group_challenges, groups, group_rolls, aid
Meta-knowledge            outcomes, reveals
Mistakes in play          ki_mistakes, remedies, foe_mistakes, recounts, measured, knock_on,
                          after_the_fact, earlier_rulings

What that chapter leans on has a folder each:

Encounters                encounters/    rounds, turns, durations, expiry
Chains                    chains/        building, taking, links
Equipment and Arts        belongings/    items, arts
Wounds, Restraints        harm/          track, healing, wounds, restraints, aftermath,
  and Downtime                           foe_conditions
Advancing                 growth/        advancing, backgrounds
(ours)                    preparation/   bestiary, challenges, plans
"""

from ..common import COMMON
from ..common import calls as common_calls
from ..core.game import Game
from . import (
    after_the_fact,
    aid,
    attacks,
    bonus_ki,
    boosts,
    calls,
    chakra,
    challenges,
    characters,
    charge,
    clock,
    complications,
    conditions,
    consequences,
    counters,
    foe_mistakes,
    foe_rolls,
    foes,
    free_rolls,
    group_challenges,
    group_rolls,
    ki_mistakes,
    knock_on,
    locks,
    reveals,
    rolls,
)
from .belongings import arts, items
from .chains import building, links, taking
from .earlier_rulings import RULINGS
from .encounters import durations, rounds, turns
from .growth import advancing, backgrounds
from .harm import aftermath, foe_conditions, healing, restraints, track, wounds
from .outcomes import OUTCOMES
from .preparation import bestiary, plans
from .preparation import challenges as prepared_challenges
from .state import ATTRIBUTES, Character, Sheet
from .table import Table, TableSheet

GAME = Game(
    system="seln",
    title="Seln Alora",
    modules=(
        *(characters, boosts, bonus_ki, locks, charge, aid, chakra),
        *(conditions, complications, counters, clock),
        *(rolls, challenges, common_calls, calls, group_rolls, group_challenges),
        *(foes, foe_rolls, foe_mistakes, reveals, attacks, free_rolls),
        *(rounds, turns, durations, building, taking, links, items, arts, advancing, backgrounds),
        *(track, healing, wounds, restraints, aftermath, foe_conditions),
        *(bestiary, prepared_challenges, plans),
        *(consequences, ki_mistakes, after_the_fact, *COMMON),
    ),
    character=Character,
    sheet=Sheet,
    table=Table,
    table_sheet=TableSheet,
    outcomes=(*OUTCOMES, "hit", "miss"),
    thing="foe",
    synonyms={name.lower(): f"elements.{each}.attribute" for each, name in ATTRIBUTES.items()},
    on_scene_end=clock.end_scene,
    on_scene_end_kept=clock.keep_scene_end,
    on_session_end=clock.end_session,
    on_reveal=reveals.reveal,
    on_void=reveals.reveal_again,
    amends=after_the_fact.amends,
    whole_of=group_rolls.whole_of,
    measured_by=knock_on.measured_by,
    shape=2,
    earlier_rulings=RULINGS,
)
