"""Open Tale."""

from ..common import COMMON
from ..game import Game
from . import (
    attacks,
    badges,
    calls,
    challenges,
    characters,
    harm,
    initiative,
    recovery,
    rolls,
    skills,
    turns,
)
from .state import Character, Sheet
from .table import Table, TableSheet

GAME = Game(
    system="open-tale",
    title="Open Tale",
    modules=(
        *(characters, badges, harm, rolls, challenges, calls),
        *(initiative, turns, attacks, recovery, skills, *COMMON),
    ),
    character=Character,
    sheet=Sheet,
    table=Table,
    table_sheet=TableSheet,
    outcomes=(*rolls.PASS_OR_FAIL, *attacks.OUTCOMES),
    on_scene_end=turns.end_scene,
    on_reveal=calls.reveal,
)
