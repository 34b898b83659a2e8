"""The names that a line can use."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Self

from ...domain.core.commands import Nesting
from ...domain.core.values import Kind
from ..engine.seats import Seat


@dataclass(frozen=True)
class Known:
    """Names by id, for each kind. `own` is the character meant when a line names none."""

    names: Mapping[Kind, Mapping[str, str]] = field(default_factory=dict[Kind, Mapping[str, str]])
    own: str | None = None
    # The names of the time into which a command puts another.
    then: Callable[[Nesting], "Known"] | None = None

    @classmethod
    def at(cls, seat: Seat, entry: int | None = None) -> Self:
        """All that this seat may see, and no more: now, or just after an entry."""
        campaign, me = seat.campaign if entry is None else seat.past.campaign_at(entry), seat.member
        played = [c.id for c in campaign.cast() if c.player == me.id and not c.retired]
        members = {id: name for id, name in seat.members.items() if id in campaign.facts.members}
        return cls(
            {"character": campaign.names(), "thing": campaign.table.things(), "member": members},
            played[0] if me.role == "player" and len(played) == 1 else None,
            lambda command: cls.at(seat, command.follows(seat.past)),
        )

    def of(self, kind: Kind) -> Mapping[str, str]:
        return self.names.get(kind, {})
