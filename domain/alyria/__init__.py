"""Alyria, in its early draft with pools of d10s."""

from ..common import COMMON
from ..core.game import Game
from . import calls, challenges, characters, clock, reveals, rolls, trumps
from .outcomes import OUTCOMES
from .state import Character, Sheet
from .table import Table

GAME = Game(
    system="alyria",
    title="Alyria",
    modules=(characters, calls, rolls, challenges, trumps, clock, reveals, *COMMON),
    character=Character,
    sheet=Sheet,
    table=Table,
    table_sheet=Table,
    outcomes=OUTCOMES,
    on_scene_end=clock.end_scene,
    on_session_start=clock.start_session,
    on_reveal=reveals.reveal,
)
