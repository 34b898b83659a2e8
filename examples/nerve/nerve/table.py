from kiledger import game

from .state import Character

Play = game.Play[Character, game.Table]
