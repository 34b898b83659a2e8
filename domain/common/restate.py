"""The `restated` event, which sets values outright.

Voids, amendments and adjustments record their effect with it.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Self

import msgspec
from msgspec import UNSET
from msgspec.structs import replace

from ..core.changes import Change, diff, patch, value_at
from ..core.events import Event
from ..core.names import Names
from ..core.refusals import Gone
from ..core.state import Campaign, Clock
from ..core.values import plain
from ..core.words import aside
from ..games import game_of

NARRATED = 8
_HEADINGS = ("table", "clock", "counters", "rules")  # keys that add nothing to a value's name


def aggregate(campaign: Campaign[Any, Any], character: str | None) -> Any:
    """A character's aggregate, or the campaign's own, as the JSON that paths point into."""
    if character is None:
        return plain({"clock": campaign.clock, "table": campaign.table})
    return plain(campaign.characters[character]) if character in campaign.characters else UNSET


class Restated(Event, tag="restated"):
    """One aggregate's values, before and after. `public` is set where the table sees fewer."""

    character: str | None
    changes: tuple[Change, ...]
    public: tuple[Change, ...] | None = None
    reason: str | None = None

    def apply(self, campaign: Campaign[Any, Any]) -> Campaign[Any, Any]:
        try:
            document = patch(aggregate(campaign, self.character), self.changes)
        except (KeyError, TypeError):
            raise Gone("gone", "What it restates is not there.") from None
        if self.character is None:
            table = msgspec.convert(document["table"], campaign.table.__class__, str_keys=True)
            return replace(campaign, clock=msgspec.convert(document["clock"], Clock), table=table)
        if document is UNSET:
            return campaign.with_character(self.character, None)
        kind = game_of(campaign.system).character
        return campaign.with_character(
            self.character, msgspec.convert(document, kind, str_keys=True)
        )

    def subject(self) -> str | None:
        return self.character

    def involves(self) -> Iterable[str | None]:
        return map(_thing, self.changes)

    def for_table(self) -> Self | None:
        if self.public is None:
            return self
        return replace(self, changes=self.public, public=None) if self.public else None

    def narrate(self, names: Names) -> str:
        whose = names[self.character] if self.character else "The table"
        news = [c for c in self.changes if c.before != c.after and "memo" not in c.path]
        if news and not news[0].path:
            return f"{whose} is {'gone' if news[0].after is UNSET else 'back'}."
        told = [_tell(change, names) for change in news]
        if len(told) > NARRATED:
            told[NARRATED:] = [f"and {len(told) - NARRATED} more"]
        return f"{whose}: {', '.join(told)}{aside(self.reason)}." if told else ""


def _thing(change: Change) -> str | None:
    """The id of the foe, or the like, that a change is to: `table.foes.imp_12.taken`."""
    match change.path:
        case "table", _, id, *_ if re.search(r"_\d+$", id):
            return id
        case _:
            return None


def _tell(change: Change, names: Names) -> str:
    if len(change.path) == 3 and change.path[0] == "table" and change.path[2].isdecimal():
        # What is kept under an entry's number is a called or declared Challenge.
        where = "off the table" if change.after is UNSET else "back"
        return f"the Challenge of entry {change.path[2]} is {where}"
    if change.path == ("player",):
        return f"now played by {names[change.after] if change.after else 'the Storyteller'}"
    name = names.get(_thing(change) or "")
    path = change.path[3:] if name else change.path
    keys = [key.replace("_", " ") for key in path[-2:] if key not in _HEADINGS]
    what = " ".join([name, *keys] if name else keys)
    if change.before is UNSET or change.after is UNSET:
        how = "added" if change.before is UNSET else "removed"
    elif isinstance(change.before, list | dict) or isinstance(change.after, list | dict):
        how = "changed"
    else:
        how = f"{_spell(change.before)} → {_spell(change.after)}"
    return f"{what} {how}"


def _spell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


def restate(
    before: Campaign[Any, Any], after: Campaign[Any, Any], shown: Campaign[Any, Any] | None = None
) -> Iterator[Restated]:
    """One event for each aggregate that differs.

    Midway through an entry, `before` is a state that no sheet ever showed. The changes then
    start from `shown`, the state before the entry.
    """
    whole = before, after, shown or before
    seen = [state.conceal() for state in whole]
    for id in (None, *(before.characters | after.characters)):
        if id is not None and before.characters.get(id) == after.characters.get(id):
            continue
        if changes := _changes(*(aggregate(state, id) for state in whole)):
            public = _changes(*(aggregate(state, id) for state in seen))
            # A key that was there only midway may be a secret, such as a hidden foe's Condition.
            public = tuple(c for c in public if (c.before, c.after) != (UNSET, UNSET))
            yield Restated(id, changes, None if public == changes else public)


def _changes(before: Any, after: Any, shown: Any) -> tuple[Change, ...]:
    return tuple(replace(c, before=value_at(shown, c.path)) for c in diff(before, after))
