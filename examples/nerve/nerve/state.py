from typing import Annotated

from kiledger import game

Nerve = Annotated[int, game.Meta(ge=0, le=6)]


class Character(game.Character):
    nerve: Nerve
