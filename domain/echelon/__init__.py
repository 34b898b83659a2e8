"""Echelon."""

from ..common import COMMON
from ..game import Game
from . import characters, contests, endings, reveals, rolls, sides, steps
from .state import Character, Sheet
from .table import Table, TableSheet
from .tiers import OUTCOMES

GAME = Game(
    system="echelon",
    title="Echelon",
    modules=(characters, steps, sides, contests, rolls, endings, reveals, *COMMON),
    character=Character,
    sheet=Sheet,
    table=Table,
    table_sheet=TableSheet,
    outcomes=OUTCOMES,
    on_scene_end=endings.end_scene,
    on_reveal=reveals.reveal,
)
