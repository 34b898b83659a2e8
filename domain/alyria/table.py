"""An Alyria table holds only the house rules: all else is on the characters' sheets."""

from ..core import play, state
from .state import Character


class Table(state.Table):
    pass


Play = play.Play[Character, Table]
