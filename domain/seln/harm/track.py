"""Remarks on where a character stands between Healthy and Downed."""

from ...core.events import CharacterEvent, Events, Open
from ...core.names import Names
from ..state import Character, Harm, Vital
from ..table import Play

WOUNDING = ("wounded", "downed")  # damage that leaves a character so calls for a Wound


class Remark(CharacterEvent[Character], Open):
    remarks = True


class HarmChanged(Remark, tag="harm_changed"):
    harm: Harm
    calls_for_wound: bool

    def narrate(self, names: Names) -> str:
        wound = ", which calls for a Wound" if self.calls_for_wound else ""
        return f"{names[self.character]} is now {self.harm.title()}{wound}."


class RolledDowned(Remark, tag="rolled_downed"):
    def narrate(self, names: Names) -> str:
        return f"{names[self.character]} is Downed."


class LimitPassed(Remark, tag="limit_passed"):
    counter: Vital
    limit: int

    def narrate(self, names: Names) -> str:
        return f"That is over their full {self.counter.title()} of {self.limit}."

    def notice(self) -> str:
        return "To stop at the limit, use heal. To raise it, use raise limit."


def harm_changed(play: Play, was: Character, *, by_damage: bool = False) -> Events:
    now = play.character(was.id, even_retired=True)
    if now.harm() != was.harm():
        worse = now.counters["health"] < was.counters["health"]
        wounding = by_damage and worse and now.harm() in WOUNDING
        yield HarmChanged(now.id, now.harm(), wounding)
