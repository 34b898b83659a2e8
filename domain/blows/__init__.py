"""Blows: five ways for characters to wear down an Opposition."""

from ..common import COMMON
from ..game import Game
from . import characters, oppositions, resistances, strikes, suffering
from .methods import OUTCOMES
from .state import Character, Sheet
from .table import Table, TableSheet

GAME = Game(
    system="blows",
    title="Blows",
    modules=(characters, oppositions, resistances, strikes, suffering, *COMMON),
    character=Character,
    sheet=Sheet,
    table=Table,
    table_sheet=TableSheet,
    outcomes=(*OUTCOMES, *suffering.OUTCOMES),
    thing="Opposition",
    on_scene_end=oppositions.end_scene,
    on_reveal=oppositions.reveal,
)
