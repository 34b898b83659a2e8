"""Alyria, in its early draft with pools of d10s."""

from ..common import COMMON
from ..game import Game
from . import calls, challenges, characters, contests, reveals, trumps
from .hands import OUTCOMES
from .state import Character, Sheet
from .table import Table

GAME = Game(
    system="alyria",
    title="Alyria",
    modules=(characters, calls, contests, challenges, trumps, reveals, *COMMON),
    character=Character,
    sheet=Sheet,
    table=Table,
    table_sheet=Table,
    outcomes=OUTCOMES,
    on_scene_end=calls.end_scene,
    on_session_start=trumps.start_session,
    on_reveal=reveals.reveal,
)
