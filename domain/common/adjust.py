"""Setting a value by hand."""

from collections.abc import Iterator
from functools import reduce
from operator import getitem
from typing import Annotated, Any, cast

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from ..core.changes import Change
from ..core.commands import Access, Command
from ..core.events import Events
from ..core.names import pick, same
from ..core.play import Play
from ..core.refusals import Gone, Refusal, suggest
from ..core.spellings import respelt
from ..core.state import Campaign, Identity
from ..core.validation_messages import find_fault
from ..core.values import CharacterRef, Reason, Text, doc
from .restate import Restated, aggregate, restate


def _paths(document: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    if isinstance(document, dict):
        for key, value in cast("dict[str, Any]", document).items():
            yield from _paths(value, (*path, key))
    elif path:
        yield path


def _endings(path: tuple[str, ...]) -> Iterator[str]:
    return (".".join(path[start:]) for start in range(len(path)))


def _branch(document: Any, path: tuple[str, ...], value: Any) -> Any:
    """Only the part of `document` that leads to a new value, with any text that may be a tag."""
    if not path:
        return value
    tags = {key: item for key, item in document.items() if isinstance(item, str)}
    return tags | {path[0]: _branch(document[path[0]], path[1:], value)}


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
        if self.character:
            play.character(self.character, even_retired=True)
        for event in restate(play.campaign, self.applied(play.campaign)):
            yield replace(event, reason=self.reason)

    def applied(self, before: Campaign[Any, Any]) -> Campaign[Any, Any]:
        """The campaign with the value set."""
        path = self._find(aggregate(before, self.character))
        try:
            if isinstance(self.value, str):
                msgspec.convert(self.value, Text)
        except msgspec.ValidationError:
            fault = replace(find_fault(self.value, Text), path=(self.path,))
            raise Refusal("bad_value", fault.sentence()) from None
        document, kind, within = self._branch(before, path)
        value = reduce(getitem, within, respelt(document, kind))
        try:
            after = Restated(self.character, (Change(path, after=value),)).apply(before)
        except msgspec.ValidationError:
            fault = find_fault(document, kind, str_keys=True)
            fault = replace(fault, path=(self.path, *fault.path[len(within) :]))
            raise Refusal("bad_value", fault.sentence()) from None
        try:
            if self.character:
                after.characters[self.character].check()
        except Refusal as refusal:  # as `Gone`, so that no void can keep a value out of bounds
            raise Gone(refusal.code, refusal.detail) from None
        return after

    def _branch(
        self, campaign: Campaign[Any, Any], path: tuple[str, ...]
    ) -> tuple[Any, type, tuple[str, ...]]:
        """The new value within its sheet or the table, the type of that, and the way to it."""
        document = _branch(aggregate(campaign, self.character), path, self.value)
        if self.character:
            return document, campaign.characters[self.character].__class__, path
        return document["table"], campaign.table.__class__, path[1:]

    def _find(self, document: Any) -> tuple[str, ...]:
        paths = {".".join(path): path for path in _paths(document) if self._may_set(path)}
        found = [name for name, p in paths.items() if same(self.path, _endings(p))]
        if len(found) > 1 and self.path not in found:
            raise Refusal("ambiguous_name", f"{self.path} could be {' or '.join(found[:8])}.")
        if not found:
            detail = f"{self.path} is not a stored value that can be set by hand."
            raise Refusal("unknown_path", detail + suggest(self.path, paths))
        return paths[pick(self.path if self.path in found else found[0], found, "value")]

    def _may_set(self, path: tuple[str, ...]) -> bool:
        # A call is its entry's, which may have committed to its secret: withdraw it instead.
        if self.character:
            return path[0] not in (*Identity.__struct_fields__, "call") and "memo" not in path
        pending = any(key.isdecimal() for key in path[2:3])
        return path[0] == "table" and not pending and not {"memo", "id", "hidden"} & {*path}
