"""Sheets and the table, laid out as the command line does it, in blocks of a fixed width."""

from collections.abc import Iterator
from io import StringIO

from rich.console import Console, RenderableType

from ...domain.core.state import Identity
from ...domain.core.values import plain, without
from ...projections.sheets import Overview
from ..cli.views import any_game, seln
from ..cli.views.entries import when
from ..cli.views.sheets import names_in
from ..cli.views.text import Json, facts
from ..client import Campaign, State
from .markdown import escaped, fenced

NARROW = 46  # for Seln Alora, whose layout can fit a phone
WIDE = 72  # for any other game, whose columns would break inside words


async def in_full(character: Identity, view: Campaign) -> Json:
    """A whole sheet. If the game is not installed here, only an export has all its fields."""
    if type(character) is Identity:
        return (await view.export_character(character.id)).sheet
    return plain(character)


def sheet(character: Json, system: str) -> Iterator[str]:
    player = character["player"]
    marks = [f"played by {player}" if player else "NPC" * character["npc"]]
    marks += [mark for mark in ("hidden", "retired") if character[mark]]
    yield " · ".join([f"**{escaped(character['name'])}**", *map(escaped, filter(None, marks))])
    own = _own(character)
    drawn = seln.sheet(own, NARROW) if system == "seln" else facts(any_game.rows(own, {}))
    yield from _block(drawn, system)


def table(state: State, others: list[Json]) -> Iterator[str]:
    """The time, a line for each of these characters, and what the game keeps beside them."""
    clock = when({"session": state.session, "scene": state.scene * state.running})
    titles = filter(None, (state.session_title, state.scene_title) * state.running)
    yield " · ".join([f"**{escaped(state.name)}**", clock, *map(escaped, titles)])
    briefly = seln.briefly if state.system == "seln" else any_game.briefly
    for character in others:
        name = escaped(character["name"] + " (hidden)" * character["hidden"])
        yield f"- **{name}**: {escaped(' · '.join(filter(None, briefly(_own(character)))))}"
    own = without(plain(state.table), *Overview.__struct_fields__, "rules")
    rows_of = seln.table_rows if state.system == "seln" else any_game.rows
    rows = list(rows_of(own, names(state)))
    if state.flags:
        rows.append(("Open flags", ", ".join(str(flag.flagged) for flag in state.flags)))
    yield from _block(facts(rows), state.system)


def names(state: State) -> dict[str, str]:
    """By id, those of the characters and of whatever else lies on the table."""
    return names_in(plain(state.table) | {"characters": plain(state.characters)})


def _own(character: Json) -> Json:
    return without(character, *Identity.__struct_fields__)


def _block(drawn: RenderableType, system: str) -> Iterator[str]:
    page, width = StringIO(), NARROW if system == "seln" else WIDE
    Console(file=page, width=width, color_system=None, markup=False, emoji=False).print(drawn)
    if text := "\n".join(map(str.rstrip, page.getvalue().split("\n"))).strip("\n"):
        yield fenced(text)
