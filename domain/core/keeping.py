"""Letting an entry stand on a past that it was not decided for."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from .decisions import Decision, effects
from .entries import Entry
from .events import Event, evolve
from .play import Play
from .refusals import Gone, Refusal
from .state import Campaign


def as_played(play: Play[Any, Any], entry: Entry) -> list[Event]:
    assert entry.played is not None
    for event in entry.played.keep(play, entry.played_events):
        play.record(event)
    return play.events


def disclosing(decision: Decision, again: Callable[[], Play[Any, Any]]) -> list[Event]:
    """The effects of a reveal that is decided again.

    It has none if it would disclose more than it really did.
    """
    events: Sequence[Event] = decision.events
    if decision.refusal:
        with suppress(Refusal):
            events = as_played(again(), decision.entry)
    return effects(events) if _disclosures(events) <= _disclosures(decision.entry.events) else []


def _disclosures(events: Iterable[Event]) -> set[tuple[str, int | None]]:
    return {
        (e.type(), number) for e in events if e.permanent and e.verdict() for number in e.concerns()
    }


def obstacle_to(campaign: Campaign[Any, Any], entry: Entry) -> Gone | None:
    """Why an entry could not even stand as it was played."""
    assert entry.played is not None
    try:
        entry.played.check_keepable(campaign, entry.played_events)
        for event in entry.played_events:
            event.check_keepable(campaign)
            campaign = evolve(campaign, entry.number, [event])
    except Gone as gone:
        return gone
    return None
