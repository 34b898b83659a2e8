"""Whispers: words between the Storytellers and some players, which are sealed to the table."""

from typing import Annotated, Any

from msgspec import Meta

from ..core.commands import Access, Command
from ..core.events import Event, Events
from ..core.names import Names
from ..core.play import Play
from ..core.refusals import Forbidden, Malformed, Refusal
from ..core.values import MemberRef, Text, doc
from ..core.words import listed

Recipients = Annotated[
    tuple[MemberRef, ...],
    Meta(max_length=100),
    doc("Who may read it. A player's whisper is for the Storytellers"),
]


def told(sender: str, to: tuple[str, ...], words: str, names: Names) -> str:
    whom = listed(names[member] for member in to) if to else "the Storyteller"
    return f"{names[sender]} whispers to {whom}: {words}"


class Whispered(Event, tag="whispered"):
    """Every Storyteller can read it, as can its `sender` and the members that it is `to`."""

    sender: str
    to: tuple[str, ...]
    whisper: str

    def for_table(self) -> None:
        return None

    def narrate(self, names: Names) -> str:
        return told(self.sender, self.to, self.whisper, names)


class Whisper(Command, tag="whisper"):
    """Tell some players a secret or, as a player, tell the Storyteller one."""

    access = Access.PLAYER
    positional = "to text"
    example = "whisper Ana: The ferryman is lying"

    text: Text
    to: Recipients = ()

    def decide(self, play: Play[Any, Any]) -> Events:
        roles = {play.campaign.facts.members[id].role for id in self._present(play)}
        if play.sender.role != "storyteller":
            if roles - {"storyteller"}:
                raise Forbidden("A player whispers only to the Storyteller.")
            yield Whispered(play.sender.id, (), self.text)
            return
        if not self.to:
            raise Malformed(f"Say who it is for, as in: {self.example}")
        if roles - {"player", "storyteller"}:  # a spectator's link may be a whole audience's
            raise Refusal("not_a_player", "Only a player or a Storyteller can be whispered to.")
        yield Whispered(play.sender.id, tuple(dict.fromkeys(self.to)), self.text)

    def _present(self, play: Play[Any, Any]) -> tuple[str, ...]:
        if not {*self.to} <= play.campaign.facts.members.keys():
            raise Refusal("not_a_player", "Someone that it is for had not joined by then.")
        return self.to
