"""Whatever is mended into a place takes over its id, and would inherit a reveal of that id."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ..core.entries import Entry
from ..core.events import Event
from ..core.refusals import Refusal


def check_no_new_secret(
    entries: Sequence[Entry],
    events: Iterable[Event],
    names: Mapping[str, str],
    hidden: Iterable[str],
) -> None:
    """Refuse `events` that make a secret in the place of another that the `entries` reveal."""
    unseen = set(hidden)
    for event in events:
        id = _made_by(event)
        if id not in names or (event.for_table() == event and id not in unseen):
            continue
        name = names[id]
        made = (e.names.get(id, name) for e in entries if id in map(_made_by, e.events))
        revealed = list(_revealed_as(entries, id))
        was_another = any(_kind(other) != _kind(name) for other in made)
        if was_another and revealed and _kind(name) not in map(_kind, revealed):
            detail = f"{revealed[-1]} has been revealed since, so {name} would be too."
            raise Refusal("not_placeable", f"{detail} Bring in {name} anew.")


def _made_by(event: Event) -> str:
    return made[1] if (made := event.creates()) else ""


def _revealed_as(entries: Iterable[Entry], id: str) -> Iterator[str]:
    for entry in entries:
        reveals = (e for e in entry.events if e.permanent and not e.verdict())  # not of a roll
        if id in entry.names and any(id in (e.subject(), *e.involves()) for e in reveals):
            yield entry.names[id]


def _kind(name: str) -> str:
    """`Ogre`, for the copies `Ogre 2` and `Ogre B`."""
    return re.sub(r" ([0-9]+|[A-Z])$", "", name)
