"""Open Tale."""

from ..common import COMMON
from ..common import calls as common_calls
from ..core.game import Game
from . import (
    attacks,
    badges,
    calls,
    challenges,
    characters,
    clock,
    harm,
    initiative,
    marks,
    recovery,
    reveals,
    rolls,
    skills,
    surprise,
    turns,
)
from .outcomes import OUTCOMES
from .state import Character, Sheet
from .table import Table, TableSheet

GAME = Game(
    system="open-tale",
    title="Open Tale",
    modules=(
        *(characters, badges, harm, marks, rolls, challenges, common_calls, calls, reveals),
        *(surprise, initiative, turns, attacks, recovery, skills, *COMMON),
    ),
    character=Character,
    sheet=Sheet,
    table=Table,
    table_sheet=TableSheet,
    outcomes=OUTCOMES,
    on_scene_end=clock.end_scene,
    on_reveal=reveals.reveal,
)
