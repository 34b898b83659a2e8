"""How long a Condition or a Boon lasts."""

from typing import Annotated, Literal

from msgspec.structs import replace

from ...core.events import CharacterEvent, Events, Open
from ...core.names import Names
from ...core.refusals import Malformed
from ...core.values import Count, doc, read, spelt
from ...core.words import counted
from ..state import Character, Timed, Until

Held = Literal["boons", "conditions"]

_WAYS = {
    **{f"{whose} next turn": "next_turn" for whose in ("his", "her", "their", "its", "my", "the")},
    **dict.fromkeys(
        ("the scene ends", "scene ends", "end of scene", "the end of the scene"), "scene_end"
    ),
}
Rounds = Annotated[
    Count | None, doc("How many Rounds it lasts, counting this"), read("after_a_name", "as_a_unit")
]
Lasts = Annotated[Until | None, doc("When it ends by itself"), spelt(_WAYS), read("after_a_name")]


_ENDS = {"next_turn": "until their next Turn", "scene_end": "until the Scene ends", None: ""}


def lasting(timed: Timed) -> str:
    """`for 2 Rounds`; nothing for what lasts until it is removed."""
    return f"for {counted(timed.rounds, 'Round')}" if timed.rounds else _ENDS[timed.until]


class DurationSet(CharacterEvent[Character], Open, tag="duration_set"):
    """How long a Boon or a Condition has left: when it begins, and after each Round."""

    among: Held
    name: str
    duration: Timed

    def evolve(self, character: Character) -> Character:
        held = getattr(character, self.among)
        if self.name not in held:
            return character
        timed = replace(held[self.name], rounds=self.duration.rounds, until=self.duration.until)
        return replace(character, **{self.among: {**held, self.name: timed}})

    def narrate(self, names: Names) -> str:
        counting = ", counting this one" if self.duration.rounds else ""
        return f"{names[self.character]}'s {self.name} lasts {lasting(self.duration)}{counting}."


def duration_in_name(name: str) -> str | None:
    """A warning for when `until ...` was read as part of a name, and not as a duration."""
    if " until " not in name:
        return None
    ways = "for 2 rounds, until next turn or until scene end"
    return f"All of “{name}” is its name, and it will not end by itself. For that, say {ways}."


def duration(rounds: int | None, until: Until | None) -> Timed:
    if rounds and until:
        raise Malformed("Give rounds or until, not both.")
    return Timed(rounds=rounds, until=until)


def set_duration(character: str, among: Held, name: str, timed: Timed) -> Events:
    if timed.expires:
        yield DurationSet(character, among, name, timed)
