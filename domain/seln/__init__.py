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
from .earlier_rulings import RULINGS
from .outcomes import OUTCOMES
from .state import ATTRIBUTES, Character, Sheet
from .table import Table, TableSheet

GAME = Game(
    system="seln",
    title="Seln Alora",
    modules=(
        *(characters, boosts, bonus_ki, locks, charge, aid, chakra),
        *(conditions, complications, counters, clock),
        *(rolls, challenges, common_calls, calls, group_rolls, group_challenges),
        *(
            foes,
            foe_rolls,
            reveals,
            attacks,
            free_rolls,
            consequences,
            ki_mistakes,
            after_the_fact,
            *COMMON,
        ),
    ),
    character=Character,
    sheet=Sheet,
    table=Table,
    table_sheet=TableSheet,
    outcomes=(*OUTCOMES, "hit", "miss"),
    thing="foe",
    synonyms={name.lower(): f"elements.{each}.attribute" for each, name in ATTRIBUTES.items()},
    on_scene_end=clock.end_scene,
    on_session_end=clock.end_session,
    on_reveal=reveals.reveal,
    on_void=reveals.reveal_again,
    amends=after_the_fact.amends,
    whole_of=group_rolls.whole_of,
    measured_by=knock_on.measured_by,
    earlier_rulings=RULINGS,
)
