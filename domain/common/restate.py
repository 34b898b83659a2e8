"""Stating values outright: by hand, or as what a void comes to."""

from collections.abc import Iterator
from typing import Annotated, Any, Self, cast

import msgspec
from msgspec import UNSET, Meta
from msgspec.structs import replace

from ..changes import Change, diff, patch
from ..commands import Access, Command
from ..events import Event, Events
from ..games import game_of
from ..names import Names, same
from ..play import Play
from ..refusals import Gone, Refusal, suggest
from ..state import Campaign, Clock, Identity
from ..values import CharacterRef, Reason, Text, doc, plain
from ..words import aside

NARRATED = 8


def _aggregate(campaign: Campaign[Any, Any], character: str | None) -> Any:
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
            document = patch(_aggregate(campaign, self.character), self.changes)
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

    def for_table(self) -> Self | None:
        if self.public is None:
            return self
        return replace(self, changes=self.public, public=None) if self.public else None

    def narrate(self, names: Names) -> str:
        whose = names[self.character] if self.character else "The table"
        if not self.changes[0].path:
            return f"{whose} is {'gone' if self.changes[0].after is UNSET else 'back'}."
        told = [_tell(change) for change in self.changes if "memo" not in change.path]
        if len(told) > NARRATED:
            told[NARRATED:] = [f"and {len(told) - NARRATED} more"]
        return f"{whose}: {', '.join(told)}{aside(self.reason)}." if told else ""


def _tell(change: Change) -> str:
    what = " ".join(key for key in change.path[-2:] if key not in ("table", "clock"))
    if change.before is UNSET or change.after is UNSET:
        how = "added" if change.before is UNSET else "removed"
    elif isinstance(change.before, list | dict) or isinstance(change.after, list | dict):
        how = "changed"
    else:
        how = f"{_spell(change.before)} → {_spell(change.after)}"
    return f"{what.replace('_', ' ')} {how}"


def _spell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


def restate(before: Campaign[Any, Any], after: Campaign[Any, Any]) -> Iterator[Restated]:
    """One event for each aggregate that differs."""
    seen_before, seen_after = before.conceal(), after.conceal()
    for id in (None, *(before.characters | after.characters)):
        if id is not None and before.characters.get(id) == after.characters.get(id):
            continue
        if changes := tuple(diff(_aggregate(before, id), _aggregate(after, id))):
            public = tuple(diff(_aggregate(seen_before, id), _aggregate(seen_after, id)))
            yield Restated(id, changes, None if public == changes else public)


class Adjust(Command, tag="adjust"):
    """Set a value by hand: on a character's sheet or, with none named, on the table."""

    access = Access.STORYTELLER
    positional = "character path value reason"
    example = "adjust Mei elements.fire.charge 1 because a potion"

    path: Annotated[Text, doc("Where it is, with dots between the keys; the end of one will do")]
    value: Annotated[Any, Meta(description="The new value")]
    character: CharacterRef | None = None
    reason: Reason = None

    def decide(self, play: Play[Any, Any]) -> Events:
        before = play.campaign
        if self.character:
            play.character(self.character, even_retired=True)
        path = self._find(_aggregate(before, self.character))
        try:
            if isinstance(self.value, str):
                msgspec.convert(self.value, Text)
            after = Restated(self.character, (Change(path, after=self.value),)).apply(before)
        except msgspec.ValidationError as error:
            cause = str(error).partition(" - at ")[0].replace("`", "")
            raise Refusal("bad_value", f"{self.path} cannot be that. {cause}.") from None
        try:
            if self.character:
                after.characters[self.character].check()
        except Refusal as refusal:  # as `Gone`, so that no void can keep a value out of bounds
            raise Gone(refusal.code, refusal.detail) from None
        for event in restate(before, after):
            yield replace(event, reason=self.reason)

    def _find(self, document: Any) -> tuple[str, ...]:
        paths = {".".join(path): path for path in _paths(document) if self._may_set(path)}
        found = [name for name, p in paths.items() if same(self.path, _endings(p))]
        if len(found) > 1 and self.path not in found:
            raise Refusal("ambiguous_name", f"{self.path} could be {' or '.join(found[:8])}.")
        if not found:
            detail = f"{self.path} is not a stored value that can be set by hand."
            raise Refusal("unknown_path", detail + suggest(self.path, paths))
        return paths[self.path if self.path in found else found[0]]

    def _may_set(self, path: tuple[str, ...]) -> bool:
        if self.character:
            return path[0] not in Identity.__struct_fields__ and "memo" not in path
        # What is kept under an entry's number, such as a call, is that entry's: void it instead.
        pending = any(key.isdecimal() for key in path[2:3])
        return path[0] == "table" and not pending and not {"memo", "id", "hidden"} & {*path}


def _paths(document: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    if isinstance(document, dict):
        for key, value in cast("dict[str, Any]", document).items():
            yield from _paths(value, (*path, key))
    elif path:
        yield path


def _endings(path: tuple[str, ...]) -> Iterator[str]:
    return (".".join(path[start:]) for start in range(len(path)))
