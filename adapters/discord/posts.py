"""What a channel's message shows of an entry, as things stand now. It has only the table's view."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from ...services.playing.members import MemberSheet
from ..api.systems import System
from ..client import AuditEntry, Campaign, State
from . import wording
from .calls import Call, calls_in, odds_of
from .components import Button
from .markdown import LONGEST_MESSAGE, clipped, digest, escaped, size

LONGEST_ODDS = 1000


class Post(NamedTuple):
    content: str
    buttons: list[Button]

    @property
    def digest(self) -> str:
        return digest(self.content, self.buttons)


@dataclass(frozen=True)
class Posts:
    """Makes the posts of one moment, from one reading of the state."""

    bot_seat: Campaign
    state: State
    calls: dict[int, Call]
    members: list[MemberSheet]

    @classmethod
    async def now(cls, bot_seat: Campaign, state: State, system: System) -> Self:
        calls = calls_in(state, system)
        return cls(bot_seat, state, calls, await bot_seat.members() if calls else [])

    async def of(self, entry: AuditEntry) -> Post:
        number, buttons, below = entry.number, list[Button](), ""
        if call := self.calls.get(number):
            below = await self._odds(call)
            buttons.append(Button("Roll", "roll", number, primary=True))
            if call.decline:
                buttons.append(Button("Decline", "decline", number))
        if any(flag.flag == number for flag in self.state.flags):
            buttons.append(Button("Remedies", "remedies", number))
        room = LONGEST_MESSAGE - size(below)
        if entry.sealed:
            # On every sealed entry alike, so that the channel cannot tell a whisper from the rest.
            buttons.append(Button("Is it for me?", "open", number))
        elif size(wording.entry_line(entry)) > room:
            buttons.append(Button("Read it all", "open", number))
        return Post(wording.entry_line(entry, room) + below, buttons)

    async def _odds(self, call: Call) -> str:
        lines = (
            f"\n> {f'**{escaped(name)}**, ' if name else ''}{wording.chances(preview)}"
            for name, preview in await odds_of(call, self.bot_seat, self.members)
        )
        return clipped("".join(lines), LONGEST_ODDS)


def placeholder(entry: AuditEntry) -> Post:
    """For an entry whose words Discord refuses."""
    told = f"{wording.numbered(entry.number)}Discord would not take this entry's text."
    return Post(told, [Button("Read it all", "open", entry.number)])
