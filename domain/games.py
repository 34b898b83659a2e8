"""The installed games, found by entry point. Each is imported when it is first needed.

Reading the packages' metadata, once, is the domain's only I/O besides importing.
"""

import re
from collections import defaultdict
from functools import cache
from importlib import import_module
from operator import attrgetter

from .core.commands import Command
from .core.entry_points import EntryPoint, entry_points
from .core.game import Game
from .core.refusals import Malformed, Refusal, suggest

GROUP = "kiledger.games"

_LISTED_FIRST = ("seln", "blows", "echelon", "open-tale", "alyria")
_NAME = re.compile(r"[a-z][a-z0-9-]{0,39}")


class BrokenGame(Refusal):
    """A game is installed, and cannot be used. No other game is affected."""

    def __init__(self, system: str, why: str | BaseException) -> None:
        why = why if isinstance(why, str) else f"{type(why).__name__}: {why}"
        super().__init__("broken_game", f"The game {system} cannot be loaded. {why}")


def _find() -> dict[str, list[EntryPoint]]:
    found = defaultdict[str, list[EntryPoint]](list)
    for point in entry_points(GROUP):
        found[point.name].append(point)
    first = [system for system in _LISTED_FIRST if system in found]
    return {system: found[system] for system in (*first, *sorted(found.keys() - first))}


_POINTS = _find()

# Each game's module, followed by `:NAME` unless the game is its `GAME`. Those that come with
# kiledger are relative to this package.
SYSTEMS = {
    system: point.value.removeprefix(__name__.rpartition(".")[0]).removesuffix(":GAME")
    for system, (point, *_) in _POINTS.items()
}


def game_of(system: str) -> Game:
    if system not in SYSTEMS:
        raise Malformed(no_such(system))
    return _load(system, SYSTEMS[system])


def no_such(system: str) -> str:
    """What to tell someone who asks for a game that is not installed."""
    if not SYSTEMS:
        return "No games are installed, not even kiledger's own: reinstall the kiledger package."
    choices = f" The systems are {', '.join(SYSTEMS)}."
    return f"There is no system {system[:80]}.{suggest(system, SYSTEMS) or choices}"


@cache
def _load(system: str, target: str) -> Game:
    if len(rivals := _POINTS.get(system, ())) > 1:
        packages = " and ".join(sorted(point.package for point in rivals))
        raise BrokenGame(system, f"The packages {packages} each give a game that name: keep one.")
    if not _NAME.fullmatch(system):
        raise BrokenGame(system, "A name is a small letter, then up to 39 of a-z, 0-9 and -.")
    module, _, attribute = target.partition(":")
    try:
        game = attrgetter(attribute.strip() or "GAME")(import_module(module.strip(), __package__))
        if isinstance(game, Game):
            game.declared(Command)  # which checks the tags of its events too
    except (Exception, SystemExit) as error:
        raise BrokenGame(system, error) from error
    if not isinstance(game, Game):
        raise BrokenGame(system, f"Its entry point, {target}, is not a Game.")
    if game.system != system:
        raise BrokenGame(system, f"Its Game.system is {game.system}: the two names must match.")
    return game
