"""An example campaign for each game, played from a script through the real service.

A script is `<system>.txt` in this folder, with one step on each line:

    # a comment
    > narration
    @campaign The Salt Road      first of all; `@rules {JSON}` may follow it
    @member Ana                  a player; or `@member Kit spectator`
    boost Mei fire => slip       the Storyteller's shorthand; later lines say `$slip` for its entry
    Ana> challenge fire          a member's shorthand
    @sheet Mei                   show something: also @table, @odds LINE, @show N, @trace N,
                                 @what-if without N and @what-if after N LINE
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, cast, get_args

from ...domain.core.refusals import Missing
from ...domain.core.state import Role
from ...domain.core.values import plain
from ...domain.games import game_of
from ...services.shorthand.labels import Labels
from ..api.gateway import Gateway
from ..library.campaign import Campaign
from ..library.ledger import Ledger

STORYTELLER = "Storyteller"


@dataclass
class Example:
    """`tokens` are by member's name, the Storyteller's first."""

    campaign: str = ""
    tokens: dict[str, str] = field(default_factory=dict[str, str])


@dataclass(frozen=True)
class Cue:
    """Something for an audience: a `narration`, a line that was `said`, or a script's `@kind`."""

    kind: str
    text: str
    entry: Any = None


def play_example(gateway: Gateway, system: str = "seln") -> Example:
    """Play a game's script into a new campaign, which is left in the middle of a Scene."""
    performance = Performance(gateway, system)
    for _ in performance.cues():
        pass
    return performance.example


class Performance:
    def __init__(self, gateway: Gateway, system: str) -> None:
        script = files(__name__) / f"{game_of(system).system}.txt"
        if not script.is_file():
            raise Missing("no_demo", f"There is no demo of {system}.")
        lines = map(str.strip, script.read_text(encoding="utf-8").splitlines())
        self._lines = [line for line in lines if line and not line.startswith("#")]
        self._ledger, self._system, self._labels = Ledger(gateway), system, Labels()
        self.example = Example()

    def cues(self) -> Iterator[Cue]:
        """Play on, stopping wherever there is something to show."""
        for line in self._lines:
            word, _, rest = self._labels.fill(line).partition(" ")
            match word:
                case ">":
                    yield Cue("narration", rest)
                case "@campaign":
                    self._open(rest)
                    yield Cue("campaign", rest)
                case "@member":
                    self._admit(rest)
                case "@rules":
                    pass  # read when the campaign was opened
                case _ if word.startswith("@"):
                    yield Cue(word[1:], rest)
                case _:
                    yield self._say(line)

    def _open(self, name: str) -> None:
        rules = [line.partition(" ")[2] for line in self._lines if line.startswith("@rules ")]
        house = json.loads(rules[0] if rules else "{}")
        campaign = self._ledger.create_campaign(name, system=self._system, rules=house)
        self.example = Example(campaign.id, {STORYTELLER: campaign.token or ""})

    def _admit(self, text: str) -> None:
        name, _, last = text.rpartition(" ")
        name, role = (name, cast("Role", last)) if last in get_args(Role) else (text, "player")
        self.example.tokens[name] = self._as(STORYTELLER).admit(name, role).token

    def _say(self, line: str) -> Cue:
        spoken = re.fullmatch(r"([\w ]+)> +(.*)", line)
        member, line = spoken.groups() if spoken else (STORYTELLER, line)
        campaign = self._as(member)
        text = self._labels.take(line, campaign.state().entry + 1)
        return Cue("said", text, plain(campaign.send(text)))

    def _as(self, member: str) -> Campaign:
        return self._ledger.campaign(self.example.campaign, member=member)
