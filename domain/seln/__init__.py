"""Seln Alora."""

from ..common import COMMON
from ..game import Game
from . import (
    after_the_fact,
    attacks,
    calls,
    chakra,
    challenges,
    characters,
    charge,
    conditions,
    consequences,
    corrections,
    counters,
    expressions,
    foes,
    group_results,
    groups,
    ki,
    rest,
    reveals,
    rolls,
)
from .grades import OUTCOMES
from .state import Character, Sheet
from .table import Table, TableSheet

GAME = Game(
    system="seln",
    title="Seln Alora",
    modules=(
        *(characters, ki, charge, chakra, conditions, counters, rest),
        *(rolls, challenges, calls, groups, group_results, foes, attacks, expressions),
        *(consequences, corrections, after_the_fact, *COMMON),
    ),
    character=Character,
    sheet=Sheet,
    table=Table,
    table_sheet=TableSheet,
    outcomes=(*OUTCOMES, "hit", "miss"),
    thing="foe",
    on_scene_end=rest.end_scene,
    on_session_end=rest.end_session,
    on_reveal=reveals.reveal,
    amends=after_the_fact.amends,
)
