"""Echelon."""

from ..common import COMMON
from ..core.game import Game
from . import challenges, characters, clock, declarations, endings, reveals, rolls, sides, stakes
from .outcomes import OUTCOMES
from .state import Character, Sheet
from .table import Table, TableSheet

GAME = Game(
    system="echelon",
    title="Echelon",
    modules=(
        *(characters, declarations, sides, stakes),
        *(rolls, challenges, endings, reveals, *COMMON),
    ),
    character=Character,
    sheet=Sheet,
    table=Table,
    table_sheet=TableSheet,
    outcomes=OUTCOMES,
    on_scene_end=clock.end_scene,
    on_reveal=reveals.reveal,
)
