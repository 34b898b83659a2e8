from kiledger.game import COMMON, Game, Table

from . import challenges, characters, rolls
from .outcomes import OUTCOMES
from .state import Character

GAME = Game(
    system="nerve",
    title="Nerve",
    modules=(characters, rolls, challenges, *COMMON),
    character=Character,
    sheet=Character,
    table=Table,
    table_sheet=Table,
    outcomes=OUTCOMES,
)
