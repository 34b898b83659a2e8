"""Commands as a person types them in the middle of play, such as `boost Mei fire`.

The grammar is derived from the commands' declarations, and holds no game's rules. Where a line
could be read in two ways it is refused, with a hint, and never guessed at.
"""

from .grammar import Grammar, Help, grammar_of
from .known import Known

__all__ = ["Grammar", "Help", "Known", "grammar_of"]
