"""Blows: five ways for characters to wear down an Opposition."""

from ..common import COMMON
from ..core.game import Game
from . import challenges, characters, clock, oppositions, resistances, reveals, rolls, spills
from .outcomes import OUTCOMES
from .state import Character, Sheet
from .table import Table, TableSheet

GAME = Game(
    system="blows",
    title="Blows",
    modules=(characters, oppositions, reveals, resistances, rolls, challenges, spills, *COMMON),
    character=Character,
    sheet=Sheet,
    table=Table,
    table_sheet=TableSheet,
    outcomes=OUTCOMES,
    thing="Opposition",
    on_scene_end=clock.end_scene,
    on_reveal=reveals.reveal,
)
