"""Seeded random play, in any game."""

import random
from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from ..adapters.api.gateway import Gateway
from ..domain.core.refusals import Refusal
from . import common_moves as common
from .moment import NAMES, Moment, Move
from .table import Json, Table

MENDING = ("void", "undo", "redo", "amend", "insert")


class Moves(Protocol):
    """How to play a game at random. A module with these three names will do."""

    @property
    def RULES(self) -> Sequence[Json]:
        """The house rules to try."""
        ...

    @property
    def MOVES(self) -> Mapping[str, Move]:
        """A move for each of the game's own commands, by its tag."""
        ...

    def character(self, m: Moment, hidden: bool, /) -> Json:
        """The game's own fields of `create_character`."""
        ...


class Troupe:
    """A Storyteller and the player Ana, at a new campaign in Session. Ben only listens."""

    def __init__(
        self,
        gateway: Gateway,
        system: str,
        moves: Moves,
        seed: int,
        *,
        secrets: int = 0,
        without: Collection[str] = (),
    ) -> None:
        self.game = moves
        self.rng, self.secrets = random.Random(seed), random.Random(f"{seed}/{secrets}")
        self.table = Table.create(gateway, system, **self.game.RULES[seed % len(self.game.RULES)])
        self.ana = self.table.admit("Ana")
        self.table.admit("Ben")
        self.moves = {**common.MOVES, "create_character": (0.7, self._character), **self.game.MOVES}
        self.moves |= {"amend": (3, self._amend), "insert": (1.5, self._insert)}
        self.moves["import_character"] = 0.4, self._import
        self.weights = {type: w for type, (w, _) in self.moves.items() if type not in without}
        self.unseen, self.unseen_things, self._entries = list[str](), list[str](), list[Json]()
        for name, who in zip(NAMES, ({"player": "Ana"}, {}, {"npc": True}), strict=False):
            fields = self.game.character(self.moment(), False) | {"name": name} | who
            self.table.do("create_character", **fields)
        self.send(self.table, {"type": "create_character", **self._character(self.moment(), True)})
        self.table.do("start_session")

    def _character(self, m: Moment, hidden: bool | None = None) -> Json:
        hidden = m.chance(0.3) if hidden is None else hidden
        name = m.secretly("Shade", "Mei", "Whisper") if hidden else m.name()
        return self.game.character(m, hidden) | {"name": name, "hidden": hidden}

    def _import(self, m: Moment) -> Json:
        who = m.sheet().get("id")
        document = who and self.ana.call("export_character", path={"character": who})
        return {"document": document, "name": m.name(), **m.maybe(0.5, player="Ana")}

    def _amend(self, m: Moment) -> Json:
        entry = m.pick(*m.entries)
        return {"entry": entry["number"], **self._meant(m, entry["type"] if m.chance(0.7) else "")}

    def _insert(self, m: Moment) -> Json:
        return {"after": m.entry(), **self._meant(m, "")}

    def _meant(self, m: Moment, type: str) -> Json:
        """A command to put into the past: of this type if that is play, or else of any."""
        if type not in self.moves or type in MENDING:
            weights = [weight for weight, _ in self.game.MOVES.values()]
            (type,) = m.rng.choices(list(self.game.MOVES), weights)
        command = {"type": type, **self.moves[type][1](m)}
        return {"command": command, "dependents": m.pick(None, "void", "keep")}

    def moment(self) -> Moment:
        after = self._entries[-1]["number"] if self._entries else 0
        self._entries = (self._entries + self.ana.entries(after=after))[-12:]
        # A new generator for each move, so that how many secrets one draws affects no other.
        secrets = random.Random(self.secrets.random())
        known = self.ana.state(), self._entries, self.unseen, self.unseen_things
        return Moment(random.Random(self.rng.random()), secrets, *known)

    def choose(self) -> tuple[Table, Json]:
        """Who sends the next command, and the command."""
        m = self.moment()
        (type,) = m.rng.choices(list(self.weights), list(self.weights.values()))
        if not m.seen["running"] and m.chance(0.6):
            type = "start_session"
        hers = m.chance(0.3) and type in self.ana.call("who_am_i")["commands"]
        return self.ana if hers else self.table, {"type": type, **self.moves[type][1](m)}

    def send(self, sender: Table, command: Json) -> Json | Refusal:
        """The entry that a command makes, or the refusal."""
        try:
            entry = sender.call("send_command", command)
        except Refusal as refusal:
            return refusal
        if command.get("hidden") is True and entry["sealed"]:
            ids = self.unseen if command["type"] == "create_character" else self.unseen_things
            ids.append(f"unseen_{entry['number']}")
        return entry

    def step(self) -> Json:
        """Play until a command is accepted, and give its entry."""
        while isinstance(entry := self.send(*self.choose()), Refusal):
            pass
        return entry

    def play(self, entries: int) -> list[Json]:
        return [self.step() for _ in range(entries)]
