"""Splitting an entry, once, into what the Storyteller sees and what the table sees."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from ..domain.core.entries import Entry, Sealed
from ..domain.core.events import Event
from ..domain.core.state import Campaign, Member


def split(
    entry: Entry, before: Campaign[Any, Any], after: Campaign[Any, Any]
) -> tuple[Entry, Entry]:
    """An entry in the Storyteller's view and in the table's, each with the names it may show."""
    characters = before.characters | after.characters
    hidden = {id for id, character in characters.items() if character.hidden}
    seen = (event.for_table() for event in entry.events if event.subject() not in hidden)
    events = tuple(event for event in seen if event)
    names = _names(entry.events, characters, before, after)
    if entry.events and not events:
        # Whatever is sealed, the table must see the very same thing.
        header = entry.number, "sealed", entry.time, entry.by, entry.session, entry.scene
        by_a_player = Member(entry.by, "player") in after.facts.members.values()
        sealed = Entry(*header, (Sealed(entry.by) if by_a_player else Sealed(),), sealed=True)
        whole = replace(entry, names=names, unseen=tuple(names), sealed=True)
        return replace(whole, commitments=(), secrets=()), sealed
    mentioned = set(_mentions(events))
    known = {id: name for id, name in names.items() if id in characters and id not in hidden}
    if mentioned - characters.keys():  # a thing in view may have given its id to a hidden one
        known |= {**before.table.conceal().things(), **after.table.conceal().things()}
    public = replace(
        entry,
        events=events,
        names={id: known[id] for id in names if id in mentioned and id in known},
        throws=tuple(throw for throw in entry.throws if not throw.secret),
        command=None,
        secrets=(),
    )
    unseen = tuple(id for id in names if id not in public.names)
    return replace(entry, names=names, unseen=unseen), public


def _mentions(events: Iterable[Event]) -> Iterable[str]:
    return (id for event in events for id in (event.subject(), *event.involves()) if id)


def _names(
    events: Iterable[Event],
    characters: Mapping[str, Any],
    before: Campaign[Any, Any],
    after: Campaign[Any, Any],
) -> dict[str, str]:
    names: dict[str, str] = {}
    for id in _mentions(events):
        if id in characters:
            names[id] = characters[id].name
        elif name := after.table.things().get(id) or before.table.things().get(id):
            names[id] = name
    return names
