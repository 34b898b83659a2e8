"""The names that a line can use."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

from ...domain.core.commands import Nesting
from ...domain.core.entries import Place
from ...domain.core.names import Bearers, match_typed, nobody
from ...domain.core.refusals import Missing
from ...domain.core.values import Kind
from ..engine.bearers import bearers_in
from ..engine.mended import whole_before
from ..engine.seats import Seat


@dataclass(frozen=True)
class Known:
    """Names by id, for each kind. `own` is the character meant when a line names none."""

    names: Mapping[Kind, Mapping[str, str]] = field(default_factory=dict[Kind, Mapping[str, str]])
    own: str | None = None
    # The names of the time into which a command puts another.
    then: Callable[[Nesting], "Known"] | None = None
    bearers: Bearers = nobody
    party: tuple[str, ...] = ()  # the player characters who are still in play
    today: "Known | None" = None  # where these names are of the past, those to try next
    players: Mapping[str, str] = field(default_factory=dict[str, str])  # members, by character
    is_player: bool = False  # whether the line is a player's

    @classmethod
    def at(cls, seat: Seat, before: Place | None = None) -> Self:
        """All that this seat may see, and no more: now, or just before a place in play."""
        campaign, me = seat.campaign, seat.member
        if before:
            whole = whole_before(seat, before)
            campaign = whole if seat.sees_all else whole.conceal()
        cast = campaign.cast()
        played = [c.id for c in cast if c.player == me.id and not c.retired]
        members = {id: name for id, name in seat.members.items() if id in campaign.facts.members}
        return cls(
            {"character": campaign.names(), "thing": campaign.table.things(), "member": members},
            played[0] if me.role == "player" and len(played) == 1 else None,
            lambda command: cls.at(seat, command.goes_before(seat.past)),
            bearers_in(seat.loaded, sees_all=seat.sees_all),
            tuple(c.id for c in cast if not (c.npc or c.retired)),
            players={c.id: c.player for c in cast if c.player},
            is_player=me.role == "player",
        )

    def of(self, kind: Kind) -> Mapping[str, str]:
        if kind == "actor":
            return {**self.of("character"), **self.of("thing")}
        return self.names.get(kind, {})

    def all_of(self, kind: Kind) -> list[tuple[str, str]]:
        """Each id and name of this time, and of today."""
        return [*self.of(kind).items(), *(self.today.all_of(kind) if self.today else ())]

    def find(self, kind: Kind, text: str, noun: str) -> str:
        """The id that a typed name means."""
        try:
            return match_typed(
                text, self.of(kind), noun, nobody if kind == "member" else self.bearers
            )
        except Missing:
            with suppress(Missing):
                if self.today:
                    return self.today.find(kind, text, noun)
            raise
