"""Sheets, and how they differ between two moments."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import UNSET
from msgspec.structs import asdict, replace

from ..domain.core.changes import diff
from ..domain.core.state import Campaign, Character, Identity, Table
from ..domain.core.values import Value, plain, without
from .patches import Operation, patch
from .sheet_values import at


class OpenFlag(Value):
    flag: int
    flagged: int
    by: str
    reason: str | None


class Overview(Value):
    """What every game's campaign shows. The fields of its table's sheet go beside these."""

    id: str
    name: str
    system: str
    entry: int
    hash: str
    session: int
    scene: int
    running: bool
    session_title: str | None
    scene_title: str | None
    archived: bool
    characters: list[Identity]
    flags: list[OpenFlag]


class SheetChange(Value):
    """One value on a character's sheet or, where `character` is null, on the table."""

    character: str | None
    path: str
    before: Any
    after: Any


def sheet(character: Character, members: Mapping[str, str]) -> Identity:
    shown = character.sheet()
    return replace(shown, player=members[shown.player]) if shown.player else shown


def overview(
    id: str, campaign: Campaign[Any, Any], hash: str, members: Mapping[str, str]
) -> dict[str, Any]:
    clock, facts = campaign.clock, campaign.facts
    shared = Overview(
        id=id,
        name=facts.name,
        system=campaign.system,
        entry=campaign.entry,
        hash=hash,
        session=clock.session,
        scene=clock.scene,
        running=clock.running,
        session_title=clock.session_title,
        scene_title=clock.scene_title,
        archived=facts.archived,
        characters=[sheet(character, members) for character in campaign.cast()],
        flags=[
            OpenFlag(f.flag, f.flagged, members[f.member], f.reason) for f in facts.flags.values()
        ],
    )
    return asdict(shared) | asdict(campaign.table.sheet())


def overview_patch(
    id: str,
    states: tuple[Campaign[Any, Any], Campaign[Any, Any]],
    hash: str,
    members: Mapping[str, str],
    renamed: Iterable[str],
) -> list[Operation]:
    """What turns the overview before an entry into the one after, which has this `hash`.

    Members' old names are not kept, so a `renamed` member's name is rewritten wherever it appears.
    """
    before, after = states
    if not before.entry:
        return [{"op": "replace", "path": "", "value": plain(overview(id, after, hash, members))}]
    old_names = {**members, **dict.fromkeys(renamed, "")}
    shown = overview(id, before, "", old_names), overview(id, after, hash, members)
    return list(patch(*map(plain, shown)))


def changes(
    before: Campaign[Any, Any], after: Campaign[Any, Any], members: Mapping[str, str]
) -> list[SheetChange]:
    """Every shown value that differs. A character who comes or goes is one change, of path ""."""
    found: list[SheetChange] = []
    for id in before.characters | after.characters:
        old, new = before.characters.get(id), after.characters.get(id)
        if old != new:
            found += _changes(id, *(plain(c and sheet(c, members)) for c in (old, new)))
    if (before.table, before.clock) != (after.table, after.clock):
        found += _changes(None, _table(before), _table(after))
    return found


def _table(campaign: Campaign[Any, Any]) -> dict[str, Any]:
    return without(plain(campaign.clock), "memo") | on_table(campaign.table)


def on_table(table: Table) -> dict[str, Any]:
    """The table's sheet as JSON, with each foe or call under its id."""
    return {key: _keyed(value) for key, value in plain(table.sheet()).items() if key != "memo"}


def thing(table: Table, id: str) -> Any:
    """One thing on the table's sheet, such as a foe; None if it is not there."""
    groups: Iterable[Any] = on_table(table).values() if id in table.things() else ()
    return next((found for group in groups if (found := at(group, (id,)))), None)


def _keyed(value: Any) -> Any:
    """A list of foes or calls as a mapping by first field, so that a diff pairs them up."""
    items: list[Any] = value
    if isinstance(value, list) and all(isinstance(item, dict) for item in items):
        return {str(next(iter(item.values()))): item for item in items}
    return items


def _changes(character: str | None, before: Any, after: Any) -> list[SheetChange]:
    return [
        SheetChange(
            character, ".".join(c.path), *(None if v is UNSET else v for v in (c.before, c.after))
        )
        for c in diff(before, after)
    ]
