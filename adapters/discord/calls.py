"""The called Challenges that wait in any game, found from its state and its commands' schemas.

A game keeps them in its table's `calls`, in a sheet's `call`, or as unrolled `challenges`.
A game that does none of these has no calls, and is played with `/do`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, cast

from ...domain.core.odds import Preview
from ...domain.core.state import Identity
from ...domain.core.values import plain
from ...services.playing.members import MemberSheet
from ..api.systems import CommandHelp, System
from ..cli.views.text import Json
from ..client import Campaign, Problem, State

MOST_ODDS = 8  # characters of one call
_DONE = ("declined", "answers", "answered")  # the fields of a call that list who has had their go


@dataclass(frozen=True)
class Call:
    """An open call. Each of `awaited` answers it alone; if `joint`, one press rolls for all."""

    entry: int
    awaited: list[Identity]
    roll: Json
    decline: Json | None = None
    joint: bool = False

    def answer(self, command: Json, character: Identity) -> Json:
        return command if self.joint else command | {"character": character.id}


def calls_in(state: State, system: System) -> dict[int, Call]:
    table: Json = plain(state.table)
    found = (
        *_on_the_table(table, state, system),
        *_on_sheets(state, system),
        *_declared(table, state, system),
    )
    return {call.entry: call for call in found}


def _on_the_table(table: Json, state: State, system: System) -> Iterator[Call]:
    roll = _rolling(system, {"call", "character"})
    decline = next((c for c in system.commands if c.type == "decline_challenge"), None)
    if roll is None:
        return
    for call in _records(table.get("calls"), "call"):
        named = call.get("characters") or [s.id for s in state.characters if not s.npc]
        done = {id for field in _DONE for id in call.get(field) or ()}
        awaited = [s for s in state.characters if s.id in {*named} - done and not s.retired]
        which = {"call": call["call"]}
        refusal = {"type": decline.type, **which} if decline and not call.get("mandatory") else None
        yield Call(call["call"], awaited, {"type": roll.type, **which}, refusal)


def _on_sheets(state: State, system: System) -> Iterator[Call]:
    roll = _rolling(system, {"character"})
    for sheet in state.characters:
        for call in _records([plain(getattr(sheet, "call", None))], "call"):
            if roll:
                yield Call(call["call"], [sheet], {"type": roll.type})


def _declared(table: Json, state: State, system: System) -> Iterator[Call]:
    roll = _rolling(system, {"challenge"})
    for challenge in _records(table.get("challenges"), "challenge"):
        if roll and not challenge.get("roll"):
            parts = {part["character"] for part in _records(challenge.get("parts"), "character")}
            number, cast = challenge["challenge"], [s for s in state.characters if s.id in parts]
            yield Call(number, cast, {"type": roll.type, "challenge": number}, joint=True)


def _records(value: object, key: str) -> list[Json]:
    items = cast("list[Any]", value if isinstance(value, list) else [])
    return [item for item in items if type(item) is dict and key in item]


def _rolling(system: System, fields: set[str]) -> CommandHelp | None:
    """The first rolling command that takes these fields, and needs no other."""
    for command in system.commands:
        takes, needs = {*command.schema["properties"]}, {*command.schema.get("required", ())}
        if command.rolls and needs - {"type"} <= fields <= takes:
            return command
    return None


async def odds_of(
    call: Call, bot_seat: Campaign, members: list[MemberSheet]
) -> list[tuple[str | None, Preview]]:
    """Each awaited character's chances, as the table may know them.

    A bot cannot preview as itself. So it asks as the character's player or else a Storyteller,
    and always for the table's view.
    """
    players = {m.name: m.id for m in members if m.active and m.role == "player"}
    linked = (m.id for m in members if m.active and m.role == "storyteller" and m.external_id)
    storyteller, found = next(linked, None), list[tuple[str | None, Preview]]()
    for sheet in call.awaited[:MOST_ODDS]:
        member = players.get(sheet.player or "", storyteller)
        roll = call.answer(call.roll, sheet)
        if member and (preview := await _preview(bot_seat.on_behalf_of(member), roll)):
            if call.joint:
                return [(None, preview)]
            found.append((sheet.name, preview))
    return found


async def _preview(seat: Campaign, command: Json) -> Preview | None:
    """None if the roll could not be made as things stand."""
    try:
        return await seat.table_view().preview(command)
    except Problem as problem:
        if problem.status in (401, 429, 502, 503):
            raise
        return None
