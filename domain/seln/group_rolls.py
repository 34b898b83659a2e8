"""The record of a Group Challenge, and what follows when it is resolved or graded again."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from ..core.commands import Supposed, WouldBe
from ..core.entries import Record
from ..core.events import Event, Events
from ..core.names import Names
from ..core.refusals import Gone
from ..core.words import aside
from .consequences import follow, follow_charge
from .groups import GroupFigures
from .outcomes import Outcome, between, grade
from .rolls import ChallengeRolled, Regraded, RollRevealed, roll_in
from .table import Play


class Group(GroupFigures):
    def follow(self, play: Play, was: Outcome | None = None, *, in_time: bool = True) -> Events:
        """Only the group's outcome counts: on a Flourish each of them gains Charge."""
        if self.secrecy != "hidden_outcome":
            parts = list(self.parts.items())
            yield from follow_charge(play, parts, self.element, was, self.outcome, in_time=in_time)


class GroupChallengeResolved(Group, tag="group_challenge_resolved"):
    def upshot(self, names: Names) -> str | None:
        return "a hidden outcome" if self.call and self.secrecy == "hidden_outcome" else None

    def narrate(self, names: Names) -> str:
        return f"Together{aside(self.label)}: {self.arithmetic()}"


class GroupRegraded(Group, tag="group_regraded"):
    mends = True

    def narrate(self, names: Names) -> str:
        return f"The group of entry {self.roll} now has {self.arithmetic()}"


def regrade(play: Play, group: Group, **changes: Any) -> Events:
    regraded = GroupRegraded(**group.judged(**changes).shared_with(Group))
    yield regraded
    yield from regraded.follow(play, group.outcome, in_time=play.in_this_scene(group.roll))


def follow_again(play: Play, played: Iterable[Event]) -> Events:
    """Replay the grades and corrections that a void keeps, and work out their effects anew."""
    for event in played:
        if isinstance(event, Regraded):
            was = roll_in(play.recall(event.roll), event.character)
            in_time = play.in_this_scene(event.roll)
            yield event
            yield from follow(play, was.judged(**event.figures()), was.outcome, in_time=in_time)
        elif isinstance(event, GroupRegraded):
            yield event
            with suppress(Gone):  # the group may never have been closed
                if group := group_in(play, play.recall(event.roll)):
                    in_time = play.in_this_scene(event.roll)
                    yield from event.follow(play, group.outcome, in_time=in_time)


def group_in(play: Play, record: Record, part: ChallengeRolled | None = None) -> Group | None:
    """The resolved group that an entry called, closed, mended or took part in, as it stands now."""
    group = record.last(Group) if part is None or part.group else None
    if group is None:
        return None
    record = play.recall(group.roll)
    group = record.last(Group) or group
    return replace(group, secrecy="open") if record.last(RollRevealed) else group


def whole_of(past: Supposed, number: int) -> Iterator[tuple[int, WouldBe]]:
    """How the group that an entry took part in, or closed, would have come out."""
    group = past.record(number).last(Group)
    if group is None or number not in (group.roll, *group.parts.values()):
        return
    difficulty = (past.record(group.roll).last(Group) or group).difficulty
    spans = [span for id, entry in group.parts.items() if (span := past.span(entry, id))]
    if difficulty and spans:
        low, high = (Fraction(sum(ends), len(spans)) for ends in zip(*spans, strict=True))
        possible = between(grade(low, difficulty), grade(high, difficulty))
        certain = len(possible) == 1
        yield group.roll, WouldBe(outcome=possible[0]) if certain else WouldBe(outcomes=possible)
